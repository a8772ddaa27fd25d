package telegram_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
	tg "github.com/askbridge/askbridge/channels/telegram/telegramtest"
)

func TestTapAnswersAndTheCardSettles(t *testing.T) {
	f := start(t, nil)
	id, card := f.ask(bridge.Question{Text: "Which database?", Options: []string{"Postgres", "SQLite"}, Recommended: []string{"SQLite"}})
	equal(t, "buttons", strings.Join(card.Buttons(), "|"), "Postgres|★ SQLite")

	contains(t, f.tg.Tap(tg.Ada, card, "SQLite").Answer(), "Saved")
	w, err := f.Get(t.Context(), id)
	if err != nil || w.Chosen() != "SQLite" {
		t.Fatalf("once confirmed, the stored answer is %q, error %v", w.Chosen(), err)
	}
	equal(t, "actor", w.ClosedBy, bridge.Actor{By: "Ada", User: "1001", Via: "phone"})
	settled := f.tg.WaitText("Answered by Ada via phone · saved\nSQLite")
	equal(t, "buttons left", len(settled.Buttons()), 0)

	f.Collect(id)
	equal(t, "message", f.tg.WaitText("received by the agent").ID, card.ID)
	equal(t, "messages", len(f.tg.Messages()), 1)
}

func TestTicksAreNoAnswerUntilDone(t *testing.T) {
	f := start(t, nil)
	id, card := f.ask(bridge.Question{Text: "Which checks?", Options: []string{"lint", "unit", "e2e"}, Multiple: true, Recommended: []string{"unit"}})
	equal(t, "buttons", strings.Join(card.Buttons(), "|"), "☐ lint|☐ ★ unit|☐ e2e|✔ Done")
	contains(t, f.tg.Tap(tg.Ada, card, "Done").Answer(), "Tick at least one")

	// The second tap on lint comes from a screen that has yet to show the first.
	for _, label := range []string{"e2e", "lint", "lint", "unit"} {
		f.tg.Tap(tg.Ada, card, label)
	}
	card = f.tg.WaitMessage(func(m tg.Message) bool { return strings.Count(fmt.Sprint(m.Buttons()), "☑") == 3 })
	f.tg.Tap(tg.Ada, card, "unit")
	f.stillOpen(id)

	f.Restart(f.route())
	f.tg.Tap(tg.Ada, card, "Done")
	equal(t, "answer", f.Closed(id).Chosen(), "lint, e2e")
}

func TestTenMoreMinutesAreOfferedOnlyNearTheDeadline(t *testing.T) {
	f := start(t, nil)
	f.Timeout(card.NearDeadline + time.Second)
	id, _ := f.askYesNo("Ship it?")
	near := f.tg.WaitMessage(func(m tg.Message) bool { return len(m.Buttons()) == 3 })
	before := f.Synced(id, "phone").Deadline
	contains(t, f.tg.Tap(tg.Ada, near, "+10 min").Answer(), "10 minutes")
	equal(t, "time added", f.Synced(id, "phone").Deadline.Sub(before), 10*time.Minute)
	equal(t, "buttons", len(f.tg.WaitMessage(func(m tg.Message) bool { return m.Edits > near.Edits }).Buttons()), 2)
}

func TestTapDuringAnOutageCountsThoughTooOldToAcknowledge(t *testing.T) {
	f := start(t, nil)
	id, card := f.askYesNo("Ship it?")
	f.Synced(id, "phone")
	f.Stop()
	f.tg.Tap(tg.Ada, card, "Yes")
	f.tg.Advance(time.Minute)

	f.Restart(f.route())
	equal(t, "approved", f.Closed(id).Approved(), true)
	f.tg.WaitText("Answered by Ada")
	equal(t, "messages", len(f.tg.Messages()), 1)
}

func TestEachOfAHundredOptionsCanBeTickedAndSent(t *testing.T) {
	f := start(t, nil)
	q := bridge.Question{Text: "Which?", Multiple: true}
	for i := range bridge.MaxOptions {
		q.Options = append(q.Options, fmt.Sprint("n", i+1))
	}
	id, card := f.ask(q)
	contains(t, card.Text, "reply “done”")
	contains(t, f.replyTo(f.tg.Reply(tg.Ada, card, "done")).Text, "Not sent")
	f.tg.Tap(tg.Ada, card, "☐ n1")
	f.tg.Tap(tg.Ada, card, "☐ n100")
	f.tg.Reply(tg.Ada, card, "Done")
	equal(t, "answer", f.Closed(id).Message(), "n1, n100")
}

func TestTapOnADeletedCardStillAnswers(t *testing.T) {
	f := start(t, nil)
	id, card := f.askYesNo("Ship it?")
	f.tg.Delete(card)
	contains(t, f.tg.Tap(tg.Ada, card, "No").Answer(), "Saved")
	equal(t, "delivery error", f.Synced(id, "phone").Deliveries["phone"].Error, "")
	equal(t, "messages", len(f.tg.Messages()), 0)
}

func TestDataThatMatchesNoButtonAnswersNothing(t *testing.T) {
	f := start(t, nil)
	id, card := f.askYesNo("Ship it?")
	other, _ := f.askYesNo("Drop the table?")
	f.Synced(id, "phone")
	for _, data := range []string{"x", "c:2:" + id, "c:-1:" + id, "t:0:" + id, "d:0:" + id, "a:0:" + id, "z:0:" + id, "c:0:wait_none", "c:0:" + other} {
		if got := f.tg.TapData(tg.Ada, card, data).Answer(); got == "" || strings.Contains(got, "Saved") {
			t.Errorf("data %q is told %q", data, got)
		}
	}
	f.stillOpen(id)
	f.stillOpen(other)
}

func TestStrangersAndAnonymousAdminsAreTurnedAwayAndLogged(t *testing.T) {
	f := start(t, inGroup(tg.Group))
	id, card := f.askYesNo("Ship it?")
	contains(t, f.tg.Tap(tg.Eve, card, "No").Answer(), "may not answer")
	contains(t, f.replyTo(f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &card, Text: "yes", Anonymous: true})).Text, "cannot tell who")
	f.tg.Say(tg.Eve, "yes")
	f.stillOpen(id)
	equal(t, "refusals", len(f.Refusals()), 3)
}
