package node_test

import (
	"context"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

const countdown = 4 * time.Minute

func round(text string) bridge.Request {
	r := request("a")
	r.Question.Text, r.Timeout, r.Overtime, r.Call = text, new(countdown), true, bridge.NewID("call")
	return r
}

func TestOvertimeEndsTheCallAndARepeatRestartsTheCountdown(t *testing.T) {
	simulate(t, func(w world) {
		phone := &board{}
		n := w.node(phone.route("phone"))
		id := n.ask(round("Next?"))
		for range 40 {
			w.equal(n.ask(round("Next?")), id)
			call := n.block(bridge.Call{WaitID: id, Caller: caller("a")})
			pass(countdown - time.Second)
			w.equal(len(call), 0)
			pass(time.Second)
			r := <-call
			w.equal([]any{r.Status, r.Overtime}, []any{bridge.Pending, true})
		}
		w.equal(phone.state(id), []any{1, bridge.Pending})
		pass(grace)
		w.equal(phone.state(id), []any{1, bridge.Expired})
	})
}

func TestFreezeAndExtendHoldARound(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		id := n.ask(round("Next?"))
		pass(countdown)
		must(n.Freeze(w.Context(), id, bridge.Actor{}))
		n.ask(round("Next?"))
		call := n.block(bridge.Call{WaitID: id, Caller: caller("a")})
		pass(time.Hour)
		must(n.Unfreeze(w.Context(), id, bridge.Actor{}))
		must(n.Extend(w.Context(), id, time.Minute, bridge.Actor{}))
		pass(countdown)
		w.equal(len(call), 0)
		pass(time.Minute)
		w.equal((<-call).Overtime, true)
	})
}

func TestAnotherQuestionQuietlyReplacesOnlyWaitsBetweenRounds(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		lapsed := n.ask(round("One?"))
		pass(countdown / 2)
		parallel := n.ask(round("Two?"))
		w.equal([]bool{n.wait(lapsed).Open(), n.wait(parallel).Quiet}, []bool{true, false})
		pass(countdown / 2)

		stranger := round("Three?")
		stranger.Asker.Session = "b"
		w.equal([]bool{n.wait(n.ask(stranger)).Quiet, n.wait(lapsed).Open()}, []bool{false, true})
		w.equal(n.wait(n.ask(round("Three?"))).Quiet, true)
		w.equal([]bridge.Status{n.wait(lapsed).Status, n.wait(parallel).Status}, []bridge.Status{bridge.Expired, bridge.Pending})
	})
}

func TestAnswerBetweenRoundsIsHeardBeforeAnotherQuestion(t *testing.T) {
	for name, endCall := range map[string]func(testNode, bridge.Call){
		"the countdown ended": func(testNode, bridge.Call) { pass(countdown) },
		"the client gave up":  func(n testNode, c bridge.Call) { n.equal(n.Abandon(context.Background(), c), nil) },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w world) {
				n, first := w.node(), round("One?")
				id := n.ask(first)
				endCall(n, bridge.Call{ID: first.Call, WaitID: id, Caller: caller("a")})
				n.answer(id)

				ticket := must(n.Ask(w.Context(), round("Two?")))
				w.equal([]string{ticket.WaitID, ticket.Earlier.Text}, []string{id, "One?"})
				w.equal(len(must(n.OpenWaits(w.Context()))), 0)
				w.equal(n.peek(id, caller("a")).Answer, "go")
				w.equal(n.wait(n.ask(round("Two?"))).Question.Text, "Two?")
			})
		})
	}
}
