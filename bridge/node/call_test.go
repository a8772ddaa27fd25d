package node_test

import (
	"context"
	"testing"

	"github.com/askbridge/askbridge/bridge"
)

func TestDeadCallCannotTakeBackAnAnswerThatItsSuccessorReturned(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		id := n.ask(request("a"))
		n.answer(id)
		dead := bridge.Call{ID: "dead", WaitID: id, Caller: caller("a")}
		must(n.Result(w.Context(), dead))
		w.equal(n.peek(id, caller("a")).Answer, "go")

		w.equal(n.Abandon(w.Context(), dead), nil)
		w.equal(n.wait(id).Collected(), true)
		w.equal(n.ask(request("a")) == id, false)
	})
}

func TestDeadCallCannotTakeBackAnAnswerThatItCollectedAsItsSuccessorJoined(t *testing.T) {
	simulate(t, func(w world) {
		slow, n := w.node(), w.node()
		id := n.ask(request("a"))
		n.answer(id)
		dead := bridge.Call{ID: "dead", WaitID: id, Caller: caller("a")}
		w.store.beforePut.Store(new(func() { must(slow.Result(w.Context(), dead)) }))
		w.equal(must(n.Result(w.Context(), bridge.Call{ID: "successor", WaitID: id, Caller: caller("a")})).Answer, "go")
		w.equal(slow.Abandon(w.Context(), dead), nil)
		w.equal(n.wait(id).Collected(), true)
	})
}

func TestCallWhoseClientHasGoneReplacesNone(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		id := n.ask(request("a"))
		live := n.block(bridge.Call{WaitID: id, Caller: caller("a")})
		gone, hangUp := context.WithCancel(w.Context())
		hangUp()
		_, err := n.Result(gone, bridge.Call{ID: "late", WaitID: id, Caller: caller("a"), Block: bridge.Forever})
		w.equal(err, context.Canceled)

		puts := w.store.puts.Load()
		n.answer(id)
		w.equal((<-live).Answer, "go")
		w.equal(n.wait(id).Collected(), true)
		w.equal(w.store.puts.Load()-puts, int32(1))
	})
}

func TestAnswerThatTwoCallsFailedToReturnIsUncollected(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		for _, order := range [][]string{{"first", "second"}, {"second", "first"}} {
			id := n.ask(request(order[0]))
			n.answer(id)
			call := func(name string) bridge.Call { return bridge.Call{ID: name, WaitID: id, Caller: caller(order[0])} }
			must(n.Result(w.Context(), call("first")))
			must(n.Result(w.Context(), call("second")))
			w.equal(n.Abandon(w.Context(), call(order[0])), nil)
			w.equal(n.wait(id).Collected(), true)
			w.equal(n.Abandon(w.Context(), call(order[1])), nil)
			w.equal(n.ask(request(order[0])), id)
		}
	})
}

func TestAnswerThatComesAsARoundEndsIsLeftForTheNext(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		id := n.ask(round("Next?"))
		for _, name := range []string{"blocked when it ends", "begun after it"} {
			result := must(n.Result(w.Context(), bridge.Call{ID: name, WaitID: id, Caller: caller("a"), Block: bridge.Forever}))
			n.answer(id)
			w.equal(result.Status, bridge.Pending)
			w.equal(n.wait(id).Collected(), false)
			w.equal(n.peek(id, caller("a")).Answer, "go")

			id = n.ask(round("Next?"))
			pass(countdown)
		}
	})
}

func TestLookAtAnAnonymousWaitNamesTheCallersOwnAnswers(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		mine := n.ask(request("a"))
		n.answer(mine)
		w.equal(n.peek(n.ask(request("")), caller("a")).Uncollected, []string{mine})
	})
}
