package slack

import (
	"encoding/json"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

// replyWith asks q, has Ann send m in its thread, and returns the wait once that has closed it.
func (r *fixture) replyWith(q bridge.Question, m slacktest.Message) bridge.Wait {
	r.t.Helper()
	q.Text = "Well?"
	id, card := r.ask(q)
	m.User, m.Channel, m.Thread = ann, card.Channel, card.TS
	r.slack.Post(m, "")
	return r.Closed(id)
}

func richBlocks(elements string) slacktest.Message {
	return slacktest.Message{Text: "fallback", Blocks: json.RawMessage(`[{"type": "rich_text", "elements": ` + elements + `}]`)}
}

func TestWhatWasTypedReachesTheAgentAsMarkdown(t *testing.T) {
	r := start(t, direct())
	for typed, want := range map[string]string{
		`rm -rf build/*/cache/* && a_b <c> &amp; \d at 10:100:20`:   "",
		"see [the guide](https://example.com/?a=1&b=2), `a :+1: b`": "",
		"*bold* _italic_ https://example.com/a_b":                   "",
		"run\n```\nif a < b {\n}\n```\nand tell me":                 "",
		"~old~ new":                     "~~old~~ new",
		"> this part\nis wrong":         "> this part\n\nis wrong",
		"do\n- one\n- `two`\nthen stop": "do\n- one\n- `two`\n\nthen stop",
		":+1: ask @U02 in #C01 @here":   "👍 ask @Person U02 in #C01 @here",
		":+1::skin-tone-4: :v::skin-tone-2: :rocket: :our-logo:": "👍🏽 ✌🏻 🚀 :our-logo:",
		"@UBOT: use v2": "use v2",
	} {
		if want == "" {
			want = typed
		}
		equal(t, typed, r.replyWith(bridge.Question{}, slacktest.Typed(typed)).Answer.Text, want)
	}
}

func TestEachKindOfElementThatIsPassedOn(t *testing.T) {
	const item = `[{"type": "rich_text_section", "elements": [{"type": "text", "text": "a"}]}]`
	table := []any{map[string]any{"blocks": json.RawMessage(`[{"type": "table", "rows": [[{"type": "raw_text", "text": "a"}], [{"type": "raw_text", "text": "1"}]]}]`)}}
	r := start(t, direct())
	for want, m := range map[string]slacktest.Message{
		"3. a\n    - a": richBlocks(`[{"type": "rich_text_list", "style": "ordered", "offset": 2, "elements": ` + item + `},
			{"type": "rich_text_list", "style": "bullet", "indent": 1, "elements": ` + item + `}]`),
		"```go\nx\n```": richBlocks(`[{"type": "rich_text_preformatted", "language": "go", "elements": [{"type": "text", "text": "x"}]}]`),
		"main.py #FF0000 2027-01-15T08:00:00Z https://example.com/long": richBlocks(`[{"type": "rich_text_section", "elements": [
			{"type": "link", "url": "http://main.py", "text": "main.py"}, {"type": "text", "text": " "},
			{"type": "color", "value": "#FF0000"}, {"type": "text", "text": " "},
			{"type": "date", "timestamp": 1800000000}, {"type": "text", "text": " "},
			{"type": "link", "url": "https://example.com/long", "text": "example.com/…", "truncated": true}]}]`),
		"see\n\nForwarded from Person U02:\n> a < b 👍": {Text: "see", Fields: slacktest.Forwarded(bob, "a < b :+1:")},
		"| a |\n| --- |\n| 1 |":                        {Fields: map[string]any{"attachments": table}},
		"no preview":                                   {Text: "no preview", Fields: map[string]any{"attachments": []any{map[string]any{"from_url": "https://example.com", "text": "A page"}}}},
		// A message sent through the API has no blocks.
		"&lt; <@U01> [the docs](https://example.com/?a=1&b=2) a@example.com": {
			Text: "&amp;lt; &lt;@U01&gt; <https://example.com/?a=1&amp;b=2|the docs> <mailto:a@example.com|a@example.com>",
		},
		"@Person U02 #general @oncall 👍🏿 `:+1: main.py` 10:100:20": {
			Text: "<@U02> <#C01|general> <!subteam^S01|@oncall> :thumbsup::skin-tone-6: `:+1: <http://main.py|main.py>` 10:100:20",
		},
	} {
		equal(t, "answer", r.replyWith(bridge.Question{}, m).Answer.Text, want)
	}
}

func TestThePersonIsToldOfWhatIsNotPassedOn(t *testing.T) {
	r := start(t, direct())
	w := r.replyWith(bridge.Question{}, richBlocks(`[{"type": "rich_text_section", "elements": [{"type": "text", "text": "see"}, {"type": "canvas", "file_id": "F1"}]}]`))
	equal(t, "answer", w.Answer.Text, "see")
	r.slack.WaitEphemeral(ann, "canvas")

	r.slack.Grant("chat:write", "im:history")
	equal(t, "answer", r.replyWith(bridge.Question{}, slacktest.Typed("ask @U02")).Answer.Text, "ask @U02")
	r.slack.WaitEphemeral(ann, "the name of U02", "users:read")
}

func TestAFormattedYesIsAYesUnlessItIsStruckOut(t *testing.T) {
	r := start(t, direct())
	for typed, approves := range map[string]bool{"*Yes*.": true, "`ok`": true, ":+1::skin-tone-3:": true, "@UBOT yes": true, "~yes~": false, ":-1:": false} {
		equal(t, "approved by "+typed, r.replyWith(yesNo(""), slacktest.Typed(typed)).Approved(), approves)
	}
}

func TestReplyFoundByCatchingUpIsReadAlike(t *testing.T) {
	r := start(t, direct())
	id, card := r.ask(bridge.Question{Text: "Well?"})
	r.stop()
	m := slacktest.Typed("- :+1: @U02")
	m.User, m.Channel, m.Thread, m.Fields = ann, card.Channel, card.TS, slacktest.Forwarded(bob, "go")
	r.slack.Post(m, "")
	r.Restart(r.route())
	equal(t, "answer", r.Closed(id).Answer.Text, "- 👍 @Person U02\n\nForwarded from Person U02:\n> go")
}
