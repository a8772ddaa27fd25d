package card_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/internal/i18n"
)

func TestAllowIsOfferedOnlyOnAWholeCard(t *testing.T) {
	short, withheld := pending(channeltest.Permission("ls")), pending(channeltest.Permission("ls"))
	withheld.Deliveries = map[string]bridge.Delivery{"phone": {Detail: bridge.DetailQuestion}}
	for name, c := range map[string]struct {
		view     bridge.View
		language i18n.Language
		page     channels.Page
		buttons  []string
		says     string
	}{
		"whole":            {short.View("phone"), i18n.English, channels.Page{}, []string{"Allow", "Deny"}, "or reply why not"},
		"whole, Chinese":   {short.View("phone"), i18n.Chinese, channels.Page{}, []string{"允许", "拒绝"}, "拒绝理由"},
		"cut":              {pending(channeltest.Permission(channeltest.LongCommand())).View("phone"), i18n.English, channels.Page{}, []string{"", "Deny"}, "allow it in the askbridge console"},
		"withheld":         {withheld.View("phone"), i18n.English, channels.Page{}, []string{"", "Deny"}, "Open the askbridge console to read it"},
		"withheld, linked": {withheld.View("phone"), i18n.Chinese, channels.Page{URL: "https://a.example/r/1", Answers: true}, []string{"", "拒绝"}, "https://a.example/r/1"},
	} {
		card := card.Layout{Language: c.language, Limit: 4096, LabelLimit: 20, Replies: true, Page: c.page}.Card(c.view)
		if !slices.Equal(card.Buttons, c.buttons) || card.Partial != (c.buttons[0] == "") || !strings.Contains(card.Text().Plain(), c.says) {
			t.Errorf("%s: buttons %q, partial %v, text:\n%s", name, card.Buttons, card.Partial, card.Text().Plain())
		}
	}
}

func TestWayToWithheldTextOutlastsACut(t *testing.T) {
	w := pending(bridge.Question{Text: strings.Repeat("long ", 500)}).View("")
	w.Withheld = bridge.DetailQuestion
	card := card.Layout{Limit: 600, Page: channels.Page{URL: "https://a.example/r/1"}}.Card(w)
	if text := card.Body.Plain(); !card.Cut || !strings.HasSuffix(text, "kept off this service. Read it here (https://a.example/r/1)") {
		t.Errorf("got:\n%s", text)
	}
}

func TestRuleAndItsRefusalAreSaidInChinese(t *testing.T) {
	w := pending(bridge.Question{Text: "Ship it?", YesNo: true})
	w.Quorum = bridge.Quorum{Approvers: []string{"ada", "bob"}, Needed: 2, Votes: []bridge.Vote{{Actor: bridge.Actor{Person: "bob"}}}}
	if got := (card.Layout{Language: i18n.Chinese}).Card(w.View("")).Status.Plain(); !strings.HasPrefix(got, "👥 仅 ada、bob 可回答。已同意：1/2（bob）。") {
		t.Errorf("status = %q", got)
	}
	if got, _ := (card.Layout{Language: i18n.Chinese}).Refusal(w.View(""), &bridge.ForbiddenError{Reason: "only ada, bob"}); got != "未发送。仅 ada、bob 可回答，每人只计一次。" {
		t.Errorf("refusal = %q", got)
	}
}

func TestNotificationIsMarkdown(t *testing.T) {
	for _, title := range []string{"", "Build"} {
		w := pending(bridge.Question{Header: title, Text: "All **green**"})
		w.Status = bridge.Notified
		if body := (card.Layout{}).Card(w.View("")).Body; !slices.Contains(body, card.Span{Text: "green", Style: card.Bold}) {
			t.Errorf("with title %q: %+v", title, body)
		}
	}
}

func TestANoNeverWearsATick(t *testing.T) {
	flag, options := bridge.Question{Text: "Ship it?", YesNo: true}, bridge.Question{Text: "Ship it?", Options: []string{"YES", "no"}}
	threeWays := bridge.Question{Text: "Ship it?", Options: []string{"Approve", "Deny", "Later"}}
	for _, c := range []struct {
		question bridge.Question
		answer   bridge.Answer
		detail   bridge.Detail
		want     string
	}{
		{flag, bridge.Answer{Selected: []string{bridge.Yes}}, bridge.DetailFull, "✅ Answered · saved\n> Yes"},
		{flag, bridge.Answer{Selected: []string{bridge.No}}, bridge.DetailFull, "❌ No · Answered · saved\n> No"},
		{options, bridge.Answer{Selected: []string{"YES"}}, bridge.DetailFull, "✅ Answered · saved\n> YES"},
		{options, bridge.Answer{Selected: []string{"no"}}, bridge.DetailFull, "❌ No · Answered · saved\n> no"},
		{options, bridge.Answer{Text: "later"}, bridge.DetailFull, "❌ No · Answered · saved\nThis counts as no.\n> later"},
		{channeltest.Permission("ls"), bridge.Answer{Selected: []string{bridge.No}}, bridge.DetailFull, "❌ Denied · Answered · saved\n> Deny"},
		{flag, bridge.Answer{Selected: []string{bridge.No}}, bridge.DetailLink, "📨 Answered · saved"},
		{flag, bridge.Answer{Selected: []string{bridge.Yes}}, bridge.DetailLink, "📨 Answered · saved"},
		{threeWays, bridge.Answer{Selected: []string{"Deny"}}, bridge.DetailFull, "❌ Answered · saved\n> Deny"},
		{threeWays, bridge.Answer{Selected: []string{"Later"}}, bridge.DetailFull, "✅ Answered · saved\n> Later"},
		{bridge.Question{Text: "Any news?"}, bridge.Answer{Text: "no"}, bridge.DetailFull, "✅ Answered · saved\n> no"},
	} {
		w := pending(c.question)
		w.Status, w.Answer, w.Deliveries = bridge.Answered, c.answer, map[string]bridge.Delivery{"phone": {Detail: c.detail}}
		if got := (card.Layout{}).Card(w.View("phone")).Status.Plain(); got != c.want {
			t.Errorf("status = %q, want %q", got, c.want)
		}
	}
}
