package slack

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

func colors() bridge.Question {
	return bridge.Question{Text: "Which colors?", Options: []string{"red", "green", "blue"}, Multiple: true}
}

func TestTapAnswersAndSettlesTheCard(t *testing.T) {
	r := start(t, nil)
	id := r.Post(yesNo("Ship it?"))
	r.slack.Tap(ann, r.slack.WaitText("Ship it?"), "Yes")

	w := r.Closed(id)
	equal(t, "approved", w.Approved(), true)
	equal(t, "actor", w.ClosedBy, bridge.Actor{By: slacktest.Name(ann), User: ann, Via: team})
	card := r.card(id)
	shows(t, card, "Answered by Person U01 via team", "saved")
	same(t, "buttons", card.Buttons())
	r.Stop()
	equal(t, "updates", r.slack.Calls("chat.update"), 1)
}

func TestAnswerDoesNotWaitLongForAName(t *testing.T) {
	t.Parallel()
	r := start(t, nil)
	r.slack.Hang("users.info")
	id, card := r.ask(yesNo("Ship it?"))
	r.slack.Tap(ann, card, "No")
	equal(t, "name", r.Closed(id).ClosedBy.By, "u01")
}

func TestUnlistedPersonIsRefusedLoggedAndTold(t *testing.T) {
	for name, act := range map[string]func(*slacktest.Server, slacktest.Message){
		"button":   func(s *slacktest.Server, card slacktest.Message) { s.Tap(stranger, card, "Done") },
		"checkbox": func(s *slacktest.Server, card slacktest.Message) { s.Tick(stranger, card, "red") },
		"dialog":   func(s *slacktest.Server, card slacktest.Message) { s.Tap(stranger, card, "Reply") },
		"thread":   func(s *slacktest.Server, card slacktest.Message) { s.Reply(stranger, card, "red", png("a.png")) },
		"direct": func(s *slacktest.Server, _ slacktest.Message) {
			s.Say(stranger, slacktest.DirectChannel(stranger), "red")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, nil)
			id, card := r.ask(colors())
			act(r.slack, card)
			r.slack.WaitEphemeral(stranger, "may not answer", stranger)
			r.stillOpen(id)
			if log := r.Refusals(); len(log) != 1 || log[0].Data["user"] != stranger {
				t.Errorf("the log has %+v", log)
			}
			equal(t, "stored ticks", len(r.Synced(id, team).Deliveries[team].Picked), 0)
			equal(t, "dialogs and downloads", r.slack.Calls("views.open")+r.slack.Calls(slacktest.Download), 0)
		})
	}
}

func TestCardOfARemovedRouteAnswersNothing(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(yesNo("Ship it?"))
	r.stop()
	r.spec.Name = "other"
	r.Restart(r.route())
	r.slack.Tap(ann, card, "Yes")
	r.slack.WaitEphemeral(ann, "channel was removed")
	r.stillOpen(id)
}

func TestTapConfirmsNothingWhileTheStoreIsDown(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(colors())
	r.FailWrites(true)
	r.slack.Tick(ann, card, "red")
	r.slack.Tap(ann, card, "Done")
	r.slack.WaitEphemeral(ann, "Not confirmed")
	r.stillOpen(id)

	r.FailWrites(false)
	r.slack.Tap(ann, card, "Done")
	same(t, "selected", r.Closed(id).Answer.Selected, "red")
}

func TestRedrawKeepsTicks(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(colors())
	for _, label := range []string{"red", "green", "blue", "green"} {
		r.slack.Tick(ann, card, label)
	}
	r.Wait(id, func(w bridge.Wait) bool { return slices.Equal(w.Deliveries[team].Picked, []int{0, 2}) })
	equal(t, "redraws for ticks alone", r.card(id).Edits, 0)

	_, err := r.Extend(t.Context(), id, time.Hour, bridge.Actor{})
	equal(t, "error", err, nil)
	card = r.card(id)
	_, ticked := card.Checkboxes()
	same(t, "ticked", ticked, "red", "blue")
	r.slack.Tap(ann, card, "Done")
	same(t, "selected", r.Closed(id).Answer.Selected, "red", "blue")
}

func TestDoneSendsOnlyWhatThatPersonSeesTicked(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(colors())
	r.slack.Tick(ann, card, "red")
	r.slack.Tap(bob, card, "Done")
	r.slack.WaitEphemeral(bob, "Tick at least one")
	r.slack.Tick(bob, card, "blue")
	r.slack.Tap(bob, card, "Done")
	same(t, "selected", r.Closed(id).Answer.Selected, "blue")
}

func TestDialogSendsTextWithTheTicksEvenAfterARestart(t *testing.T) {
	r := start(t, nil)
	q := colors()
	q.Placeholder, q.Context = strings.Repeat("🚀", bridge.MaxLabel), strings.Repeat("why ", 1000)
	id, card := r.ask(q)
	r.slack.Tick(ann, card, "green")
	r.slack.Tap(ann, card, "Reply")
	dialog := r.slack.WaitDialog(ann)
	if !strings.Contains(dialog.Body(), q.Text) {
		t.Errorf("the dialog lacks the question:\n%s", dialog.Body())
	}
	r.stop()
	r.Restart(r.route())

	const text = "a darker one &amp; <b>\nplease"
	equal(t, "error", r.slack.Submit(dialog, text).Error, "")
	w, _ := r.Get(t.Context(), id)
	equal(t, "text stored before the dialog closed", w.Answer.Text, text)
	same(t, "selected", w.Answer.Selected, "green")
	equal(t, "error on sending the same again", r.slack.Submit(dialog, text).Error, "")
}

func TestDialogKeepsItsTextUnlessTheAnswerIsStored(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(yesNo("Ship it?"))
	r.slack.Tap(ann, card, "Reply")
	dialog := r.slack.WaitDialog(ann)
	refused := func(text, want string) {
		t.Helper()
		if got := r.slack.Submit(dialog, text).Error; !strings.Contains(got, want) {
			t.Errorf("the dialog says %q, want %q", got, want)
		}
	}
	refused(" ", "Not sent")
	r.FailWrites(true)
	refused("yes", "Not confirmed")
	r.FailWrites(false)
	r.answerInConsole(id, "no")
	refused("yes", "Too late")
}

func TestDialogThatFailsToOpenOffersTheThread(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(yesNo("Ship it?"))
	r.slack.Fail("views.open", slacktest.Fault{Status: http.StatusInternalServerError})
	r.slack.Tap(ann, card, "Reply")
	r.slack.WaitEphemeral(ann, "did not open", "thread")
	r.stillOpen(id)
}

// slowStore gives a listener an Inbox whose answers wait for gate to close.
type slowStore struct {
	bridge.Listener
	bridge.Inbox
	gate <-chan struct{}
}

func (s slowStore) Listen(ctx context.Context, in bridge.Inbox) error {
	s.Inbox = in
	return s.Listener.Listen(ctx, s)
}

func (s slowStore) Answer(ctx context.Context, id string, a bridge.Answer, by bridge.Actor) (bridge.Wait, []error, error) {
	select {
	case <-s.gate:
	case <-ctx.Done():
	}
	return s.Inbox.Answer(ctx, id, a, by)
}

func TestDialogIsAcknowledgedInTimeWhenTheStoreIsSlow(t *testing.T) {
	t.Parallel()
	r, gate := newRig(t, nil), make(chan struct{})
	route := r.route()
	route.Listener = slowStore{Listener: route.Listener, gate: gate}
	r.Service = channeltest.Start(t, route)
	id, card := r.ask(yesNo("Ship it?"))
	r.slack.Tap(ann, card, "Reply")
	dialog := r.slack.WaitDialog(ann)
	if got := r.slack.Submit(dialog, "later").Error; !strings.Contains(got, "Not confirmed") {
		t.Errorf("the dialog says %q", got)
	}

	close(gate)
	r.Closed(id)
	if got := r.slack.Submit(dialog, "changed my mind").Error; !strings.Contains(got, "Too late") {
		t.Errorf("for other text, the dialog says %q", got)
	}
	equal(t, "error for the same text", r.slack.Submit(dialog, "later").Error, "")
}

func TestNoDialogOpensForAWaitThatHasClosed(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(yesNo("Ship it?"))
	r.answerInConsole(id, "no")
	r.slack.Tap(ann, card, "Reply")
	r.slack.WaitEphemeral(ann, "Too late", "Olga via console")
	equal(t, "dialogs", r.slack.Calls("views.open"), 0)
}

func TestNoteGoesWithItsWritersOwnTicksEvenAfterARestart(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(colors())
	r.slack.Tick(ann, card, "red")
	r.slack.Tick(bob, card, "blue")
	r.Wait(id, func(w bridge.Wait) bool { return slices.Contains(w.Deliveries[team].Picked, 2) })
	r.stop()
	r.slack.Reply(ann, card, "a dark one")
	r.Restart(r.route())
	equal(t, "answer", r.Closed(id).Message(), "red\n\na dark one")
}

func TestDialogDeniesWithAReasonWhereAReplyWouldBeTalk(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(yesNo("Ship it?"))
	r.slack.Tap(ann, card, "Reply")
	equal(t, "error", r.slack.Submit(r.slack.WaitDialog(ann), "not on Friday").Error, "")
	equal(t, "denied", r.Closed(id).Denied(), true)
	equal(t, "reason", r.Closed(id).Answer.Text, "not on Friday")
}

func TestCardOfARenamedRouteStillAnswers(t *testing.T) {
	r := newRig(t, nil)
	named := func(name string) bridge.Route {
		r.spec.Name = name
		route := r.route()
		route.Digest, route.Destination = name, slacktest.Channel
		return route
	}
	r.Service = channeltest.Start(t, named(team))
	id, old := r.ask(whatNow())
	r.stop()
	r.Restart(named("other"))
	r.Wait(id, func(w bridge.Wait) bool { return !w.Deliveries["other"].Receipt.Empty() })
	r.slack.Tap(ann, old, "Reply")
	equal(t, "error", r.slack.Submit(r.slack.WaitDialog(ann), "roll back").Error, "")
	equal(t, "via", r.Closed(id).ClosedBy.Via, "other")
}

func TestThumbsUpInTheDialogApprovesAndOtherEmojiNamesStay(t *testing.T) {
	r := start(t, nil)
	for typed, want := range map[string]string{":+1:": "👍", "use :id: here": "use :id: here"} {
		id, card := r.ask(yesNo("Ship it?"))
		r.slack.Tap(ann, card, "Reply")
		r.slack.Submit(r.slack.WaitDialog(ann), typed)
		equal(t, "answer", r.Closed(id).Message(), want)
		equal(t, "approved", r.Closed(id).Approved(), want == "👍")
	}
}
