package node_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue/bolt"
)

// replicated is a store whose replica stops getting writes once it is cut off, and may then take over.
type replicated struct {
	bridge.Store
	replica       bridge.Store
	cut, promoted atomic.Bool
	watcher       atomic.Pointer[func(bridge.Notice)]
}

func (r *replicated) primary() bridge.Store {
	if r.promoted.Load() {
		return r.replica
	}
	return r.Store
}

func (r *replicated) Put(ctx context.Context, c bridge.Change) error {
	if err := r.primary().Put(ctx, c); err != nil || r.cut.Load() {
		return err
	}
	return r.replica.Put(ctx, c)
}

func (r *replicated) Get(ctx context.Context, ids ...string) ([]bridge.Wait, error) {
	return r.primary().Get(ctx, ids...)
}

func (r *replicated) Range(ctx context.Context, s bridge.Span) ([]bridge.Entry, error) {
	return r.primary().Range(ctx, s)
}

func (r *replicated) Watch(ctx context.Context, f func(bridge.Notice)) {
	r.watcher.Store(&f)
	r.Store.Watch(ctx, f)
}

func (r *replicated) failOver() {
	r.promoted.Store(true)
	(*r.watcher.Load())(bridge.Notice{Missed: true})
}

func TestLostCollectionIsRestoredUnlessItWasTakenBack(t *testing.T) {
	for name, abandoned := range map[string]bool{"received": false, "taken back": true} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w world) {
				replica := must(bolt.Open(w.TempDir()))
				w.Cleanup(func() { _ = replica.Close() })
				store := &replicated{Store: w.store, replica: replica}
				n := world{w.T, &faultyStore{Store: store}}.node()
				r := request("a")
				r.Call = "c1"
				id := n.ask(r)
				n.answer(id)

				store.cut.Store(true)
				call := bridge.Call{ID: "c1", WaitID: id, Caller: caller("a")}
				must(n.Result(w.Context(), call))
				if abandoned {
					w.equal(n.Abandon(w.Context(), call), nil)
				}
				store.failOver()
				pass(time.Second)
				w.equal(n.wait(id).Collected(), !abandoned)
				w.equal(n.ask(request("a")) == id, abandoned)
			})
		})
	}
}

func TestNoticeOfAReopenedQuestionQuotesNoContextAndNoHalfSecret(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3", 12)
	for name, q := range map[string]bridge.Question{
		"context": {Context: "Drop " + token[:12] + "?"},
		"secret":  {Text: strings.Repeat("Well. ", 31) + token},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w world) {
				replica := must(bolt.Open(w.TempDir()))
				w.Cleanup(func() { _ = replica.Close() })
				store := &replicated{Store: w.store, replica: replica}
				n := world{w.T, &faultyStore{Store: store}}.node()
				id := n.ask(bridge.Request{Question: q})
				store.cut.Store(true)
				n.answer(id)
				store.failOver()
				pass(time.Second)

				notice := must(n.ClosedSince(w.Context(), time.Time{}))[0].Question.Text
				w.equal([]bool{strings.Contains(notice, "is open again"), strings.Contains(notice, token[:12])}, []bool{true, false})
			})
		})
	}
}
