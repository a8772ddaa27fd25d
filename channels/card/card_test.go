package card_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/internal/i18n"
)

func pending(q bridge.Question) bridge.Wait {
	return bridge.Wait{
		ID: "wait_1", Secret: "s", Status: bridge.Pending, Question: q,
		Asker: bridge.Asker{Project: "shop", Branch: "main", Agent: "claude", Host: "laptop"},
	}
}

func TestCardGivesQuestionAskerContextAndDeadlineInOrder(t *testing.T) {
	card := card.Layout{LabelLimit: 20, Hint: "Tap one."}.Card(pending(bridge.Question{
		Text: "Ship *it*?", Header: "Release", Context: "All **tests** pass.", Options: []string{"Now", "Later"}, Recommended: []string{"Later"},
	}).View(""))
	want := "shop · main: Ship *it*?\nRelease · claude · laptop\n\nAll tests pass.\n\n" +
		"★ recommended · Tap one."
	if got := card.Text().Plain(); got != want {
		t.Errorf("text:\n%s\nwant:\n%s", got, want)
	}
	if !slices.Equal(card.Buttons, []string{"Now", "★ Later"}) {
		t.Errorf("buttons = %q", card.Buttons)
	}
}

func TestFirstSixtyCharactersTellWorktreesApart(t *testing.T) {
	for _, q := range []bridge.Question{{Text: "Run the migration on production?"}, {Context: "# Run the migration on production?"}} {
		var titles []string
		for _, branch := range []string{"feature/checkout-redesign-cart", "feature/checkout-redesign-login"} {
			w := pending(q)
			w.Asker.Project, w.Asker.Branch = "a-very-long-name-for-the-shop", branch
			card := card.Layout{}.Card(w.View(""))
			for _, start := range []string{card.Title, string([]rune(card.Text().Plain())[:60])} {
				if len([]rune(start)) > 60 || !strings.Contains(start, "shop") || !strings.Contains(start, "Run the migration on") {
					t.Errorf("card starts %q", start)
				}
			}
			titles = append(titles, card.Title)
		}
		if titles[0] == titles[1] {
			t.Errorf("both cards start %q", titles[0])
		}
	}
}

func TestLongLabelsAreNumberedAndListedInFull(t *testing.T) {
	long := "Rewrite the whole module and keep the old API"
	card := card.Layout{LabelLimit: 16}.Card(pending(bridge.Question{Text: "How?", Options: []string{"Patch", long}, Recommended: []string{long}}).View(""))
	if text := card.Body.Plain(); !strings.HasSuffix(text, "1. Patch\n2. "+long+" ★ recommended") {
		t.Errorf("body = %q", text)
	}
	if !slices.Equal(card.Buttons, []string{"1. Patch", "2. ★ Rewrite th…"}) {
		t.Errorf("buttons = %q", card.Buttons)
	}
}

func TestStatusSaysWhereTheWaitStandsInBothLanguages(t *testing.T) {
	noon := time.Date(2030, 1, 2, 12, 0, 0, 0, time.Local)
	answer := func(w *bridge.Wait) {
		w.Status, w.ClosedBy, w.Answer.Selected = bridge.Answered, bridge.Actor{By: "Ada", Via: "phone"}, []string{bridge.Yes}
	}
	for _, c := range []struct {
		change           func(*bridge.Wait)
		english, chinese string
	}{
		{func(w *bridge.Wait) { w.Deadline = noon }, "⏳ until Jan 2, 12:00", "⏳ 截至 1月2日 12:00"},
		{func(w *bridge.Wait) { w.Frozen = 90 * time.Minute }, "frozen, with 1 h 30 min left", "剩余 1 小时 30 分钟"},
		{func(w *bridge.Wait) { w.Presence.GraceEnds = noon }, "The agent has gone", "智能体已离开"},
		{answer, "Answered by Ada via phone · saved\n> Yes", "（Ada，通过 phone） · 已保存\n> 是"},
		{func(w *bridge.Wait) { answer(w); w.CollectedAt = noon }, "received by the agent", "智能体已收到"},
		{func(w *bridge.Wait) { answer(w); w.Answer = bridge.Answer{Text: "yes but"} }, "counts as no.\n> yes but", "视为“否”"},
		{func(w *bridge.Wait) {
			answer(w)
			w.Answer.Attachments = []bridge.Attachment{{Image: true}, {Image: true}, {}}
		}, "2 images, 📎 1 file", "2 张图片、📎 1 个文件"},
		{func(w *bridge.Wait) { w.Status = bridge.Expired }, "Expired with no answer", "已过期"},
		{func(w *bridge.Wait) { w.Status, w.ClosedBy.Via = bridge.Canceled, "api" }, "Canceled via api", "已取消"},
		{func(w *bridge.Wait) { w.Status = bridge.Interrupted }, "Interrupted", "已中断"},
	} {
		w := pending(bridge.Question{Text: "Ship it?", YesNo: true})
		c.change(&w)
		for language, want := range map[i18n.Language]string{i18n.English: c.english, i18n.Chinese: c.chinese} {
			card := card.Layout{Language: language, LabelLimit: 20}.Card(w.View(""))
			if got := card.Status.Plain(); !strings.Contains(got, want) {
				t.Errorf("status = %q, want %q in it", got, want)
			}
			if w.Open() != (len(card.Buttons) == 2) {
				t.Errorf("a card that is %s has buttons %q", w.Status, card.Buttons)
			}
		}
	}
}

func TestNotificationLeadsWithItsTitleAndHasNoStatus(t *testing.T) {
	w := pending(bridge.Question{Header: "Deployed", Text: "v2 is live."})
	w.Status = bridge.Notified
	if got := (card.Layout{}).Card(w.View("")).Text().Plain(); got != "shop · main: Deployed\nclaude · laptop\n\nv2 is live." {
		t.Errorf("text = %q", got)
	}
}

func TestCardNamesItsThreadAndStaysTheSameFromRoundToRound(t *testing.T) {
	w := pending(bridge.Question{Text: "Next?", Thread: bridge.Thread{ID: "loop", Title: "Fix the build"}})
	w.Deadline, w.Overtime.Length = time.Now(), time.Minute
	first := card.Layout{}.Card(w.View("")).Text().Plain()
	w.Deadline, w.Overtime.Running = w.Deadline.Add(time.Hour), true
	if later := (card.Layout{}).Card(w.View("")).Text().Plain(); later != first || !strings.Contains(first, "Fix the build") {
		t.Errorf("first:\n%s\nlater:\n%s", first, later)
	}
}
