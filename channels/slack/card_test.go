package slack

import (
	"fmt"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

func TestNotificationNamesProjectBranchAndQuestion(t *testing.T) {
	r := start(t, nil)
	for _, branch := range []string{"fix-cart", "fix-login"} {
		ticket, err := r.Ask(t.Context(), bridge.Request{Question: yesNo("Continue?"), Asker: bridge.Asker{Project: "shop", Branch: branch}})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "notification", r.card(ticket.WaitID).Text, "shop · "+branch+": Continue?")
	}
}

func TestAgentAndAnswerTextIsReadableAndPingsNobody(t *testing.T) {
	const nasty = "user_id in a.b-c (v1.2)! Vec<T> && <!channel> <@U09> @here"
	for name, refusals := range map[string]int{"rich": 0, "short": 1, "bare": 2} {
		t.Run(name, func(t *testing.T) {
			r := start(t, nil)
			for range refusals {
				r.slack.Fail("chat.postMessage", slacktest.Fault{Code: "invalid_blocks"})
			}
			id, card := r.ask(bridge.Question{
				Text: "<!here> @everyone", Header: "<!channel>", Options: []string{"<!everyone>", "a_b_c"},
				Context: "**Rename** " + nasty + " [all](!channel)\n\n```go\nif a < b {",
			})
			shows(t, card, "<!here> @everyone", "Rename "+nasty, "if a < b {")
			r.slack.Post(slacktest.Message{Channel: card.Channel, Thread: card.TS, User: ann, Text: channels.Escape(nasty)}, "")
			r.slack.Tap(ann, r.slack.WaitEphemeralMatch(ann, func(slacktest.Message) bool { return true }), "1. ")
			equal(t, "answer", r.Closed(id).Answer.Text, nasty)
			equal(t, "copies on the settled card", strings.Count(r.card(id).Body(), nasty), 2)
			same(t, "pings", r.slack.Pings(), "<@U01>", "<@U02>")
			same(t, "refused calls", r.slack.Refusals())
		})
	}
}

func TestMarkdownBecomesRichText(t *testing.T) {
	_, card := start(t, nil).ask(bridge.Question{Text: "Look", Context: "**bold** `code` [docs](https://example.com/a)\n\n> quoted\n\n```\nx := 1\n```"})
	for _, want := range []string{
		`"text":"bold","style":{"bold":true}`, `"text":"code","style":{"code":true}`,
		`"rich_text_quote","elements":[{"type":"text","text":"quoted"}]`, `"rich_text_preformatted","elements":[{"type":"text","text":"x := 1"}]`,
	} {
		if !strings.Contains(string(card.Blocks), want) {
			t.Errorf("the blocks lack %s:\n%s", want, card.Blocks)
		}
	}
	same(t, "links", card.Links(), "https://example.com/a")
}

func TestLongTextIsCutAndAttachedOnce(t *testing.T) {
	r := start(t, nil)
	long := strings.Repeat("部署🚀<&> ", 1715) + "THE END"
	id, card := r.ask(bridge.Question{Text: "Deploy?", Context: long, YesNo: true})
	shows(t, card, "Deploy?", "✂", "file in this thread")
	same(t, "buttons", card.Buttons(), "Yes", "No", "Reply…")

	r.answerInConsole(id, long)
	shows(t, r.card(id), "Deploy?", "Answered by Olga")
	messages := r.slack.Messages()
	if len(messages) != 2 || messages[1].Thread != card.TS || !strings.Contains(string(messages[1].Files[0].Data), long) {
		t.Errorf("want the card, and the full text in its thread; got %v", messages)
	}
	same(t, "refused calls", r.slack.Refusals())
}

func TestAHundredLongOptionsFitAndAnswerInFull(t *testing.T) {
	var options []string
	for i := range bridge.MaxOptions {
		options = append(options, fmt.Sprintf("option %d %s", i+1, strings.Repeat("🚀长", 50)))
	}
	r := start(t, nil)
	q := bridge.Question{Text: "Which?", Context: strings.Repeat("why ", 3000), Options: options}

	id, card := r.ask(q)
	r.slack.Tap(ann, card, "100. ")
	same(t, "single choice", r.Closed(id).Answer.Selected, options[99])

	q.Multiple = true
	id, card = r.ask(q)
	r.slack.Tick(ann, card, "1. ")
	r.slack.Tick(ann, card, "100. ")
	r.slack.Tap(ann, card, "Done")
	same(t, "multiple choice", r.Closed(id).Answer.Selected, options[0], options[99])
	r.card(id)
	same(t, "refused calls", r.slack.Refusals())
}

func TestLabelTooLongForAButtonIsListedInFull(t *testing.T) {
	long := strings.Repeat("very ", 20) + "long"
	_, card := start(t, nil).ask(bridge.Question{Text: "Which?", Options: []string{"short", long}})
	shows(t, card, "1. short", "2. "+long)
	equal(t, "first button", card.Buttons()[0], "1. short")
}

func TestRecommendedOptionIsMarkedAndNotTicked(t *testing.T) {
	_, card := start(t, nil).ask(bridge.Question{Text: "Which?", Options: []string{"a", "b"}, Multiple: true, Recommended: []string{"b"}})
	labels, ticked := card.Checkboxes()
	same(t, "labels", labels, "a", "★ b")
	same(t, "ticked", ticked)
}

func TestOnlyADirectMessageToAnAllowedPersonGetsTheAnsweringLink(t *testing.T) {
	for name, test := range map[string]struct {
		overrides keys
		readOnly  bool
	}{
		"channel":                {nil, true},
		"direct":                 {direct(), false},
		"direct, to an onlooker": {keys{"channel": stranger}, true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, test.overrides)
			r.spec.PublicURL = "https://askbridge.example"
			id, card := r.run().ask(yesNo("Ship it?"))
			_, link, err := r.OpenLink(t.Context(), strings.TrimPrefix(card.Links()[0], r.spec.PublicURL+"/r/"))
			equal(t, "error", err, nil)
			equal(t, "link", link, bridge.Link{Channel: team, ReadOnly: test.readOnly})
			r.slack.Tap(ann, card, "Open in browser")
			r.Stop()
			r.stillOpen(id)
		})
	}
}

func TestOpenCardFollowsItsRouteAndLeavesNoAnsweringLinkBehind(t *testing.T) {
	r := start(t, nil)
	id, old := r.ask(yesNo("Ship it?"))
	r.spec = channeltest.Spec(team, validKeys(r.slack.URL(), direct()))
	r.spec.PublicURL = "https://askbridge.example"
	r.Restart(r.route())
	equal(t, "error", r.Redraw(t.Context(), team), nil)
	moved := r.card(id)
	equal(t, "conversation", moved.Channel, slacktest.DirectChannel(ann))
	equal(t, "links on the new card", len(moved.Links()), 1)
	same(t, "links on the old card", r.slack.Messages()[0].Links())

	r.slack.Tap(ann, old, "Yes")
	equal(t, "approved from the old card", r.Closed(id).Approved(), true)
	shows(t, r.card(id), "Answered")
}

func TestRedrawShowsNewSettingsAndSendsNothingOtherwise(t *testing.T) {
	r := start(t, nil)
	id, _ := r.ask(yesNo("Ship it?"))
	equal(t, "error", r.Redraw(t.Context(), team), nil)
	equal(t, "edits with nothing changed", r.card(id).Edits, 0)

	r.spec.Language = "zh"
	r.Restart(r.route())
	equal(t, "error", r.Redraw(t.Context(), team), nil)
	same(t, "buttons", r.card(id).Buttons(), "是", "否", "回复…")
}

func TestOptionsThatDifferLateCanBeToldApart(t *testing.T) {
	r := start(t, nil)
	for _, stem := range []string{"Deploy the payments service to ", "把支付服务和订单服务一起部署到集群"} {
		id, m := r.ask(bridge.Question{Text: "Where?", Options: []string{stem + "staging", stem + "production"}})
		shows(t, m, "1. "+stem+"staging", "2. "+stem+"production")
		for _, label := range m.Buttons() {
			if card.Width(label) > buttonWidth {
				t.Errorf("Slack would cut the label %q", label)
			}
		}
		r.slack.Tap(ann, m, "2. ")
		same(t, "selected", r.Closed(id).Answer.Selected, stem+"production")
	}
}

func TestCardMentionsThoseWhoseAnswerItAwaits(t *testing.T) {
	open := bridge.Wait{ID: "wait_1", Status: bridge.Pending, Question: yesNo("Ship it?")}
	with := func(change func(*bridge.Wait)) bridge.Wait {
		w := open
		change(&w)
		return w
	}
	for name, test := range map[string]struct {
		overrides keys
		wait      bridge.Wait
		want      []string
	}{
		"shared channel": {nil, open, []string{"<@U01>", "<@U02>"}},
		"direct message": {direct(), open, nil},
		"notification":   {nil, with(func(w *bridge.Wait) { w.Status = bridge.Notified }), nil},
		"quiet":          {nil, with(func(w *bridge.Wait) { w.Quiet = true }), nil},
		"rule":           {nil, with(func(w *bridge.Wait) { w.Quorum = bridge.Quorum{Approvers: []string{"bob"}, Needed: 1} }), []string{"<@U02>"}},
		"owned":          {nil, with(func(w *bridge.Wait) { w.Asker.Owner = "bob" }), []string{"<@U02>"}},
		"handed over":    {nil, with(func(w *bridge.Wait) { w.Asker.Owner, w.Shares = "carol", []bridge.Share{{Person: "ann"}} }), []string{"<@U01>"}},
		"one has said yes": {nil, with(func(w *bridge.Wait) {
			w.Quorum = bridge.Quorum{Approvers: []string{"ann", "bob"}, Needed: 2, Votes: []bridge.Vote{{Actor: bridge.Actor{Person: "bob"}}}}
		}), []string{"<@U01>"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, test.overrides)
			r.spec.People, r.spec.Names = []string{ann, bob}, map[string]string{ann: "ann", bob: "bob"}
			_, err := r.route().Channel.Sync(t.Context(), test.wait.View(""), bridge.Receipt{})
			equal(t, "error", err, nil)
			equal(t, "cards", len(r.slack.Messages()), 1)
			same(t, "pings", r.slack.Pings(), test.want...)
		})
	}
}

func TestCardsAndNotesInChinese(t *testing.T) {
	r := newRig(t, nil)
	r.spec.Language = "zh"
	id, card := r.run().ask(yesNo("部署吗？"))
	same(t, "buttons", card.Buttons(), "是", "否", "回复…")
	r.slack.Tap(stranger, card, "是")
	r.slack.WaitEphemeral(stranger, "无权")
	r.slack.Tap(ann, card, "是")
	equal(t, "approved", r.Closed(id).Approved(), true)
	shows(t, r.card(id), "已回答")
}
