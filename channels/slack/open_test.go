package slack

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

func TestBadSettingsNameTheirKey(t *testing.T) {
	for name, test := range map[string]struct {
		overrides keys
		want      string
	}{
		"a channel with no allow list": {keys{"allow": nil}, "allow must list"},
		"a name in allow":              {keys{"allow": []string{ann, "@bob"}}, "allow[1]"},
		"a channel's name":             {keys{"channel": "#general"}, "channel must be an id"},
		"a token as the channel":       {keys{"channel": slacktest.BotToken}, "channel must be an id"},
		"no bot token":                 {keys{"bot_token": nil}, "bot_token"},
		"the app token twice":          {keys{"bot_token": slacktest.AppToken}, "bot_token"},
		"the bot token twice":          {keys{"app_token": slacktest.BotToken}, "app_token"},
		"an address with no scheme":    {keys{"api_url": "127.0.0.1/api"}, "api_url"},
		"a negative rate":              {keys{"messages_per_minute": -1}, "messages_per_minute"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := NewOpener()(channeltest.Spec(team, validKeys("http://127.0.0.1/api/", test.overrides)))
			if err == nil || !strings.HasPrefix(err.Error(), test.want) || strings.Contains(err.Error(), "fake") {
				t.Errorf("got %v, want an error that starts with %q and quotes no token", err, test.want)
			}
		})
	}
}

func TestSettingsAsPeoplePasteThem(t *testing.T) {
	r := newRig(t, nil)
	r.spec = channeltest.Spec(team, validKeys(strings.TrimSuffix(r.slack.URL(), "/"), keys{"bot_token": slacktest.BotToken + "\n"}))
	_, card := r.run().ask(yesNo("Ship it?"))
	shows(t, card, "Ship it?")
}

func TestRoutesOfOneAppShareOneSocket(t *testing.T) {
	r, open := newRig(t, keys{"allow": []string{ann}}), NewOpener()
	route := func(name string, overrides keys) bridge.Route {
		return channeltest.Open(t, open, channeltest.Spec(name, validKeys(r.slack.URL(), overrides)))
	}
	first, second := channeltest.Open(t, open, r.spec), route("bob", keys{"channel": bob, "allow": nil})
	equal(t, "the second route's listener", second.Listener, first.Listener)
	if other := route("other", keys{"app_token": "xapp-other"}); other.Listener.Name() == first.Listener.Name() {
		t.Error("two apps have one listener name")
	}

	r.Service = channeltest.Start(t, first, second)
	id, inChannel := r.ask(yesNo("Ship it?"))
	private := r.slack.WaitMessage(func(m slacktest.Message) bool { return m.Channel == slacktest.DirectChannel(bob) })
	r.slack.Tap(bob, inChannel, "Yes")
	r.slack.WaitEphemeral(bob, "may not answer")
	r.slack.Tap(bob, private, "No")

	equal(t, "route", r.Closed(id).ClosedBy.Via, "bob")
	shows(t, r.card(id), "via bob")
	_, sockets := r.slack.Sockets()
	equal(t, "sockets", sockets, 1)
}

func TestNoSecretLeaks(t *testing.T) {
	channeltest.NoLeaks(t, NewOpener(), func(serviceURL string) keys { return validKeys(serviceURL, direct()) },
		slacktest.BotToken, slacktest.AppToken)
}

func TestManifestHasExactlyTheScopesInUse(t *testing.T) {
	manifest, err := os.ReadFile("slack-manifest.yaml")
	if err != nil {
		t.Fatal(err)
	}
	items := func(pattern string) (found []string) {
		for _, match := range regexp.MustCompile(`(?m)^ +- (`+pattern+`)`).FindAllSubmatch(manifest, -1) {
			found = append(found, string(match[1]))
		}
		slices.Sort(found)
		return found
	}
	scopes := items(`\w+:\S+`)

	var used []string
	for _, target := range []string{slacktest.Channel, slacktest.PrivateChannel, ann} {
		r := newRig(t, keys{"channel": target})
		r.slack.Grant(scopes...)
		id, card := r.run().ask(bridge.Question{Text: "Read this", Context: strings.Repeat("word ", 3000)})
		r.slack.Tap(ann, card, "Reply")
		r.slack.WaitDialog(ann)
		r.slack.Reply(ann, card, "", png("a.png"))
		equal(t, "images", len(r.Closed(id).Answer.Attachments), 1)
		r.card(id)
		same(t, "refused calls", r.slack.Refusals())
		used = append(used, r.slack.ScopesUsed()...)
	}
	slices.Sort(used)
	same(t, "scopes", scopes, slices.Compact(used)...)
	same(t, "events", items(`message\.\w+`), "message.channels", "message.groups", "message.im")
}
