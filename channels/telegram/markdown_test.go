package telegram_test

import (
	"fmt"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	tg "github.com/askbridge/askbridge/channels/telegram/telegramtest"
)

// replyWith asks q under a name of its own, and has Ada send p in reply.
func (f *fixture) replyWith(q bridge.Question, p tg.Post) (waitID string, sent tg.Message) {
	f.t.Helper()
	q.Text = fmt.Sprintf("Question %d?", len(f.tg.Messages()))
	id, card := f.ask(q)
	p.From, p.ReplyTo = tg.Ada, &card
	return id, f.tg.Send(p)
}

func TestWhatWasTypedReachesTheAgentThoughTheAppStripsItsMarks(t *testing.T) {
	f := start(t, nil)
	for _, typed := range []string{
		`rm -rf build/*/cache/* && a_b <c> \d #e @someone https://example.com/a_b`,
		"🚀 see [the 部署 guide](https://example.com/a?b=1) and `make test`",
		"edit __init__.py, then a || b || c",
		"**do ~~not~~ ship**",
		"run\n```go\nif a < b {\n  x := `y`\n}\n```\nand tell me",
	} {
		id, _ := f.replyWith(bridge.Question{}, tg.Post{Text: typed})
		equal(t, "answer", f.Closed(id).Answer.Text, typed)
	}
}

func TestEachKindOfMessageThatIsPassedOn(t *testing.T) {
	const rich = `[
		{"type": "heading", "size": 2, "text": "Plan"},
		{"type": "paragraph", "text": ["See ", {"type": "url", "url": "https://example.com", "text": {"type": "bold", "text": "this"}},
			" ", {"type": "custom_emoji", "alternative_text": "🚀"}]},
		{"type": "list", "items": [
			{"label": "1.", "value": 1, "type": "1", "blocks": [{"type": "paragraph", "text": "build"}, {"type": "pre", "language": "sh", "text": "make"}]},
			{"label": "•", "has_checkbox": true, "is_checked": true, "blocks": [{"type": "paragraph", "text": "test"}]}]},
		{"type": "blockquote", "blocks": [{"type": "paragraph", "text": "slowly"}], "credit": "Bob"},
		{"type": "table", "cells": [[{"text": "a"}, {"text": "b"}], [{"text": "1"}, {}]]},
		{"type": "details", "summary": "More", "blocks": [{"type": "mathematical_expression", "expression": "x^2"}]}]`
	checklist := tg.Fields{"title": "Today", "tasks": []tg.Fields{{"id": 1, "text": "build", "completion_date": 1}, {"id": 2, "text": "ship"}}}
	date := []tg.Fields{{"type": "date_time", "offset": 0, "length": 8, "unix_time": 1_800_000_000}}

	f := start(t, nil)
	for want, post := range map[string]tg.Post{
		"> this part\n\nis wrong":                  {Text: "is wrong", Fields: tg.Quote("this part")},
		"> old\n\nnew":                             {Text: "old\nnew", Entities: []tg.Entity{{Type: "expandable_blockquote", Length: 3}}},
		"ask Bob":                                  {Text: "ask Bob", Entities: []tg.Entity{{Type: "text_mention", Offset: 4, Length: 3, User: &tg.User{ID: tg.Bob}}}},
		"tomorrow (2027-01-15T08:00:00Z)":          {Text: "tomorrow", Fields: tg.Fields{"entities": date}},
		"Forwarded from Bob:\n> use `v2`":          {Text: "use `v2`", Fields: tg.Forwarded(tg.Bob)},
		"like `this`":                              {Text: "like `this`", Photo: []byte(png)},
		"Location: 51.5, -0.12":                    {Fields: tg.Location(51.5, -0.12)},
		"Location: 51.5, -0.12 (Depot, 1 Quay St)": {Fields: tg.Venue("Depot", "1 Quay St", 51.5, -0.12)},
		"Contact: Bob, +15550100":                  {Fields: tg.Contact("Bob", "+15550100")},
		"Today\n- [x] build\n- [ ] ship":           {Fields: tg.Fields{"checklist": checklist}},
		"## Plan\n\nSee [**this**](https://example.com) 🚀\n\n1. build\n   \n   ```sh\n   make\n   ```\n- [x] test\n\n> slowly\n\n— Bob\n\n" +
			"| a | b |\n| --- | --- |\n| 1 |  |\n\nMore\n\n$$x^2$$": {Fields: tg.Rich(rich)},
	} {
		id, _ := f.replyWith(bridge.Question{}, post)
		equal(t, "answer", f.Closed(id).Answer.Text, want)
	}
}

func TestThePersonIsToldOfWhatIsNotPassedOn(t *testing.T) {
	f := start(t, nil)
	for told, post := range map[string]tg.Post{
		"a sticker": {Fields: tg.Sticker("👍")},
		"animation.mp4: it could not be downloaded": {Fields: tg.Fields{"animation": tg.Fields{"file_id": "gone"}}},
		"a poll":               {Fields: tg.Poll("Ship it?")},
		"cannot read":          {Fields: tg.Fields{"hologram": tg.Fields{}}},
		"rich message (video)": {Fields: tg.Rich(`[{"type": "video", "video": {}}]`)},
	} {
		id, sent := f.replyWith(bridge.Question{}, post)
		contains(t, f.replyTo(sent).Text, told)
		f.stillOpen(id)
	}

	id, sent := f.replyWith(bridge.Question{}, tg.Post{Fields: tg.Rich(`[{"type": "photo", "photo": [], "caption": {"text": "this one"}}, {"type": 7}]`)})
	equal(t, "answer", f.Closed(id).Answer.Text, "this one")
	contains(t, f.replyTo(sent).Text, "a photo inside a rich message", "unreadable")
}

func TestAFormattedYesIsAYesUnlessItIsStruckOutOrSomeoneElses(t *testing.T) {
	f := start(t, nil)
	for _, test := range []struct {
		post     tg.Post
		approves bool
	}{
		{tg.Post{Text: "**Yes**."}, true},
		{tg.Post{Text: "`ok`"}, true},
		{tg.Post{Text: "👍🏽"}, true},
		{tg.Post{Fields: tg.Rich(`[{"type": "paragraph", "text": {"type": "italic", "text": "yes"}}]`)}, true},
		{tg.Post{Text: "~~yes~~"}, false},
		{tg.Post{Text: "yes", Fields: tg.Forwarded(tg.Bob)}, false},
	} {
		id, _ := f.replyWith(bridge.Question{YesNo: true}, test.post)
		equal(t, fmt.Sprintf("approved by %+v", test.post), f.Closed(id).Approved(), test.approves)
	}
}
