package slacktest_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

type reply struct{ Error, TS string }

// call sends a method the bot's token and the channel, unless pairs replace them.
func call(t *testing.T, s *slacktest.Server, method string, pairs ...string) (r reply) {
	t.Helper()
	args := url.Values{"token": {slacktest.BotToken}, "channel": {slacktest.Channel}}
	for i := 0; i < len(pairs); i += 2 {
		args.Set(pairs[i], pairs[i+1])
	}
	resp, err := http.PostForm(s.URL()+method, args)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return reply{Error: resp.Status}
	}
	if err := json.NewDecoder(resp.Body).Decode(&r); err != nil {
		t.Fatal(err)
	}
	return r
}

func list(n int, item string) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

func section(text string) string {
	return fmt.Sprintf(`{"type": "section", "text": {"type": "mrkdwn", "text": %q}}`, text)
}

func actions(n int, element string) string {
	return `[{"type": "actions", "elements": ` + list(n, element) + `}]`
}

func button(label string) string {
	return fmt.Sprintf(`{"type": "button", "text": {"type": "plain_text", "text": %q}}`, label)
}

func checkboxes(n int) string {
	return `{"type": "checkboxes", "options": ` + list(n, `{"value": "v", "text": {"type": "plain_text", "text": "a"}}`) + `}`
}

func TestBlocksAreTakenUpToEachLimitAndNoFurther(t *testing.T) {
	s := slacktest.NewServer(t)
	for name, test := range map[string]struct {
		limit  int
		blocks func(n int) string
	}{
		"blocks":       {50, func(n int) string { return list(n, section("a")) }},
		"section text": {1500, func(n int) string { return list(1, section(strings.Repeat("🚀", n))) }},
		"whole text":   {3, func(n int) string { return list(n, section(strings.Repeat("a", 3000))) }},
		"buttons":      {25, func(n int) string { return actions(n, button("a")) }},
		"button label": {75, func(n int) string { return actions(1, button(strings.Repeat("a", n))) }},
		"checkboxes":   {10, func(n int) string { return actions(1, checkboxes(n)) }},
		"one block id": {1, func(n int) string { return list(n, `{"type": "divider", "block_id": "a"}`) }},
	} {
		if got := call(t, s, "chat.postMessage", "blocks", test.blocks(test.limit)); got.Error != "" {
			t.Errorf("%s at the limit: %s", name, got.Error)
		}
		if got := call(t, s, "chat.postMessage", "blocks", test.blocks(test.limit+1)); !strings.Contains(got.Error, "blocks") {
			t.Errorf("%s past the limit: got %q", name, got.Error)
		}
	}
}

func TestRefusesWhatSlackRefuses(t *testing.T) {
	s := slacktest.NewServer(t)
	ts := call(t, s, "chat.postMessage", "channel", "U01", "text", "a").TS
	for want, args := range map[string][]string{
		"not_authed":             {"apps.connections.open", "token", slacktest.AppToken},
		"not_allowed_token_type": {"auth.test", "token", slacktest.AppToken},
		"unknown_method":         {"files.upload"},
		"no_text":                {"chat.postMessage"},
		"invalid_blocks":         {"chat.postMessage", "blocks", list(1, section(""))},
		"channel_not_found":      {"chat.update", "channel", "U01", "ts", ts, "text", "a"},
		"msg_too_long":           {"chat.update", "channel", "D01", "ts", ts, "text", strings.Repeat("a", 4001)},
		"invalid_arguments":      {"views.open", "view", `{"type": "modal"}`},
	} {
		if got := call(t, s, args[0], args[1:]...).Error; got != want {
			t.Errorf("%s: got %q, want %q", args[0], got, want)
		}
	}
	green := strings.Replace(button("a"), "{", `{"style": "success", `, 1)
	if got := call(t, s, "chat.postMessage", "blocks", actions(1, green)).Error; got != "invalid_blocks" {
		t.Errorf("a style of Telegram's: got %q", got)
	}
	s.LimitRates(1)
	for range 3 {
		if strings.HasPrefix(call(t, s, "chat.postMessage", "text", "a").Error, "429") {
			return
		}
	}
	t.Error("posts beyond the rate were taken")
}

func TestNoticesEveryKindOfPing(t *testing.T) {
	for name, args := range map[string][]string{
		"explicit":          {"chat.postMessage", "text", "<!channel>"},
		"bare, in a block":  {"chat.postMessage", "blocks", list(1, section("@here"))},
		"bare, in an edit":  {"chat.update", "text", "@here"},
		"in a private note": {"chat.postEphemeral", "user", "U01", "text", "<@U02>"},
		"in rich text":      {"chat.postMessage", "blocks", `[{"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": [{"type": "broadcast"}]}]}]`},
	} {
		s := slacktest.NewServer(t)
		ts := call(t, s, "chat.postMessage", "text", "&lt;!channel&gt; @here").TS
		call(t, s, args[0], append(args[1:], "ts", ts)...)
		if got := s.Pings(); len(got) != 1 {
			t.Errorf("%s: got %q, want one ping", name, got)
		}
	}
}
