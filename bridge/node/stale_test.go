package node_test

import (
	"errors"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

func TestRepeatTakesAnUncollectedAnswerOnlyWithinTheGrace(t *testing.T) {
	for name, adjust := range map[string]func(*bridge.Request){
		"session": func(*bridge.Request) {},
		"key":     func(r *bridge.Request) { r.Key, r.Asker.Session = "nightly", bridge.NewID("cli") },
		"rounds":  func(r *bridge.Request) { r.Overtime = true },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w world) {
				n := w.node()
				defer n.Hold(caller("a"))()
				ask := func() string {
					r := request("a")
					adjust(&r)
					return n.ask(r)
				}
				first := ask()
				n.answer(first)
				pass(grace - time.Second)
				w.equal(ask(), first)

				pass(time.Second)
				second := ask()
				w.equal(n.wait(second).Status, bridge.Pending)
				w.equal(ask(), second)
				w.equal(must(n.Result(w.Context(), bridge.Call{ID: "call", WaitID: first, Caller: caller("a")})).Answer, "go")
			})
		})
	}
}

func TestYesFromSomeoneWhoIsNoLongerAnApproverDoesNotCount(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		approvers := func(names ...string) {
			n.SetPolicy(bridge.Policy{Grace: grace, People: members(names...), Rules: []bridge.Rule{{Approvers: names, Approvals: 2}}})
		}
		approvers("ann", "bo", "cy")
		r := request("a")
		r.Question.Options = []string{"yes", "no"}
		id := n.ask(r)
		yes := func(person string) error {
			_, _, err := n.Answer(w.Context(), id, bridge.Answer{Text: "ok"}, bridge.Actor{Person: person})
			return err
		}
		w.equal(yes("ann"), nil)

		approvers("bo", "cy")
		pass(0)
		w.equal(n.wait(id).Quorum.Voters(), []string{})
		w.equal(yes("ann"), bridge.ErrNotFound)
		w.equal([]any{yes("bo"), n.wait(id).Status}, []any{nil, bridge.Pending})

		n.SetPolicy(bridge.Policy{Grace: grace})
		_, forbidden := errors.AsType[*bridge.ForbiddenError](yes(""))
		w.equal(forbidden, true)
		approvers("bo", "cy")
		w.equal([]any{yes("cy"), n.wait(id).ClosedBy.By, n.wait(id).Result().Answer}, []any{nil, "bo, cy", "yes"})
	})
}
