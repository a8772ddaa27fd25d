package bridge_test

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
		w.equal(n.glance(id, caller("a")).Answer, "go")

		w.equal(n.Abandon(w.Context(), dead), nil)
		w.equal(n.wait(id).Collected(), true)
		w.equal(n.ask(request("a")) == id, false)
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
