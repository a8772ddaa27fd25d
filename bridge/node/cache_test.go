package node_test

import (
	"errors"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

func TestNodeThatMissedAWriteNeverActsOnItsOwnCopy(t *testing.T) {
	simulate(t, func(w world) {
		deaf, other := w.node(), w.node()
		w.store.deaf.Store(true)

		id := deaf.ask(request("a"))
		other.answer(id)
		_, _, err := deaf.Answer(w.Context(), id, bridge.Answer{Text: "stop"}, bridge.Actor{By: "Bob"})
		closed, _ := errors.AsType[*bridge.ClosedError](err)
		w.equal(closed, &bridge.ClosedError{Kept: true, Status: bridge.Answered, Actor: bridge.Actor{By: "Ann"}})
		w.equal(deaf.wait(id).Answer.Text, "go")

		// On its own copy, this would be a change that has nothing to do.
		id = deaf.ask(request("b"))
		must(other.Freeze(w.Context(), id, bridge.Actor{}))
		must(deaf.Unfreeze(w.Context(), id, bridge.Actor{}))
		w.equal(other.wait(id).Frozen, time.Duration(0))
	})
}

func TestCallThatHasJustAskedFindsAnotherNodesAnswer(t *testing.T) {
	simulate(t, func(w world) {
		asked, other := w.node(), w.node()
		r := request("a")
		r.Call = "first"
		id := asked.ask(r)
		other.answer(id)

		start := time.Now()
		result := must(asked.Result(w.Context(), bridge.Call{ID: r.Call, WaitID: id, Caller: caller("a"), Block: bridge.Forever}))
		w.equal(result.Answer, "go")
		w.equal(time.Since(start), time.Duration(0))
		w.equal(asked.wait(id).Collected(), true)
	})
}
