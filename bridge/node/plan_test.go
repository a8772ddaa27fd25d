package node_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

func (b *board) planned(name string, plan bridge.Plan) bridge.Route {
	return bridge.Route{Name: name, Channel: b, Plan: plan}
}

func (b *board) count() int { return b.state("")[0].(int) }

func unattended(text string) bridge.Request {
	r := request("script")
	r.Question.Text, r.Attended = text, false
	return r
}

func broken() *board {
	return &board{before: func(context.Context) error { return errors.New("no route to host") }}
}

func TestLaterChannelGetsOnlyWhatIsStillOpen(t *testing.T) {
	simulate(t, func(w world) {
		first, later, elsewhere := &board{}, &board{}, &board{}
		n := w.node(first.route("first"), later.planned("later", bridge.Plan{After: 5 * time.Minute, Projects: bridge.Projects{"SH*"}}),
			elsewhere.planned("elsewhere", bridge.Plan{Projects: bridge.Projects{"blog"}}))
		answered, open := n.ask(unattended("Answered?")), n.ask(unattended("Open?"))
		pass(5*time.Minute - time.Second)
		n.answer(answered)
		w.equal(later.count(), 0)
		pass(time.Second)
		w.equal([]any{first.count(), later.state(open), elsewhere.count()}, []any{2, []any{1, bridge.Pending}, 0})
	})
}

func TestNextChannelGoesAtOnceWhenTheEarlierOnesFail(t *testing.T) {
	simulate(t, func(w world) {
		next, last := &board{}, &board{}
		n := w.node(broken().route("first"), next.planned("next", bridge.Plan{After: time.Hour}), last.planned("last", bridge.Plan{After: 2 * time.Hour}))
		id := n.ask(unattended("Anyone?"))
		pass(10 * time.Minute)
		// The second post is the one word of the outage.
		w.equal([]any{next.state(id), last.count()}, []any{[]any{2, bridge.Pending}, 0})
		w.equal(n.peek(id, caller("script")).Undelivered, false)
	})
}

func TestPendingResultSaysWhenNoChannelCouldDeliver(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node(broken().route("a"), broken().planned("b", bridge.Plan{After: time.Hour}))
		id := n.ask(unattended("Anyone?"))
		w.equal(n.peek(id, caller("script")).Undelivered, false)
		pass(time.Minute)
		w.equal(n.peek(id, caller("script")).Undelivered, true)
	})
}

func TestRemindersAreBoundedAndKeepQuietHours(t *testing.T) {
	simulate(t, func(w world) {
		// The simulated clock starts at midnight UTC, which is 23:00 in this zone.
		quiet := bridge.QuietHours{From: 23*time.Hour + 15*time.Minute, To: 30 * time.Minute, Zone: time.FixedZone("", -3600)}
		b := &board{}
		n := w.node(b.planned("phone", bridge.Plan{Reminders: 2, RemindEvery: 10 * time.Minute, Quiet: quiet}))
		n.ask(unattended("Early?"))
		pass(20 * time.Minute)
		closed := n.ask(unattended("Closed in the night?"))
		pass(69 * time.Minute)
		n.answer(closed)
		w.equal(b.count(), 2)
		pass(time.Minute)
		w.equal(b.count(), 3)
		pass(time.Hour)
		w.equal(b.count(), 3)
	})
}

func TestFailureElsewhereDoesNotBreakQuietHours(t *testing.T) {
	simulate(t, func(w world) {
		asleep, later := &board{}, &board{}
		n := w.node(broken().route("first"), asleep.planned("asleep", bridge.Plan{Quiet: bridge.QuietHours{To: time.Hour, Zone: time.UTC}}),
			later.planned("later", bridge.Plan{After: 2 * time.Hour}))
		id := n.ask(unattended("Anyone?"))
		pass(time.Minute)
		w.equal([]any{asleep.count(), later.state(id)[1]}, []any{0, bridge.Pending})
	})
}

func TestChannelKeptForAwayCatchesUpWhenItIsTurnedOn(t *testing.T) {
	simulate(t, func(w world) {
		b := &board{}
		n := w.node(b.planned("phone", bridge.Plan{OnlyAway: true}))
		id := n.ask(unattended("At the desk?"))
		pass(time.Minute)
		w.equal(b.count(), 0)
		w.equal(n.SetAway(w.Context(), "", true, bridge.Actor{}), nil)
		pass(time.Second)
		w.equal(n.SetAway(w.Context(), "", false, bridge.Actor{}), nil)
		n.answer(id)
		w.equal(b.state(id), []any{1, bridge.Answered})
	})
}

func TestRuleCountsPeopleAndOneNoEndsIt(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node(bridge.Route{Name: "phone", Type: "telegram", Channel: &board{}})
		n.SetPolicy(bridge.Policy{
			Grace: grace, Accounts: map[bridge.Account]string{{Type: "telegram", User: "1"}: "ann", {Type: "telegram", User: "3"}: "cy"},
			Rules:        []bridge.Rule{{Projects: bridge.Projects{"prod-*"}, Approvers: []string{"ann", "bo"}, Approvals: 2}},
			TiedProjects: map[string]string{"agent": "prod-a/b"},
		})
		ask := func(text string) string {
			r := unattended(text)
			r.Question.YesNo = true
			return n.ask(r)
		}
		say := func(id, choice, note string, by bridge.Actor) (forbidden bool) {
			_, _, err := n.Answer(w.Context(), id, bridge.Answer{Selected: []string{choice}, Text: note}, by)
			_, forbidden = errors.AsType[*bridge.ForbiddenError](err)
			w.equal(err == nil || forbidden, true)
			return forbidden
		}
		annInChat, ann, bo := bridge.Actor{User: "1", Via: "phone"}, bridge.Actor{Person: "ann"}, bridge.Actor{Person: "bo"}

		id := ask("Deploy?")
		w.equal(say(id, "Yes", "slowly", annInChat), false)
		for _, by := range []bridge.Actor{ann, {User: "3", Via: "phone"}, {By: "reply link", Via: "phone"}, {By: "operator"}} {
			w.equal([]bool{say(id, "Yes", "", by), n.wait(id).Open()}, []bool{true, true})
		}
		say(id, "Yes", "", bo)
		r := n.wait(id).Result()
		w.equal([]any{*r.Approved, r.By, r.Note}, []any{true, "ann, bo", "ann: slowly"})

		id = ask("Again?")
		say(id, "Yes", "", ann)
		say(id, "No", "", bo)
		w.equal(*n.wait(id).Result().Approved, false)
	})
}
