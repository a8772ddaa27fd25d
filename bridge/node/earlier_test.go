package node_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/bridge/nodetest"
	"github.com/askbridge/askbridge/queue/bolt"
)

// readCounter counts the waits that are read.
type readCounter struct {
	bridge.Store
	read int
}

func (c *readCounter) Get(ctx context.Context, ids ...string) ([]bridge.Wait, error) {
	c.read += len(ids)
	return c.Store.Get(ctx, ids...)
}

func TestEarlierReadsOnlyTheWaitsNearby(t *testing.T) {
	embedded, err := bolt.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer embedded.Close()
	store := &readCounter{Store: embedded}
	s := nodetest.New(store, node.Options{})
	ask := func(credential, text string, thread bridge.Thread) bridge.Wait {
		ticket, err := s.Ask(t.Context(), bridge.Request{
			Question: bridge.Question{Text: text, Thread: thread}, Asker: bridge.Asker{Credential: credential, Session: "s" + thread.ID},
		})
		if err != nil {
			t.Fatal(err)
		}
		return *ticket.Wait
	}
	cancel := func(w bridge.Wait) bridge.Wait {
		if err := s.Cancel(t.Context(), bridge.Caller{}, w.ID, bridge.Actor{}); err != nil {
			t.Fatal(err)
		}
		return w
	}
	for _, thread := range []bridge.Thread{{}, {ID: "loop"}} {
		var waits []bridge.Wait
		for n := range 10 {
			waits = append(waits, cancel(ask("ada", fmt.Sprint(n), thread)))
		}
		cancel(ask("eve", "another key's", thread))
		// The first of these two is still open when the second is asked.
		waits = append(waits, ask("ada", "10", thread), ask("ada", "11", thread))
		cancel(waits[10])

		for n, want := range map[int][]string{0: nil, 1: {"0"}, 5: {"4", "3", "2"}, 11: {"10", "9", "8"}} {
			store.read = 0
			earlier, err := s.Archive.For(bridge.Caller{}).Earlier(t.Context(), waits[n], 3)
			var got []string
			for _, w := range earlier {
				got = append(got, w.Question.Text)
			}
			if err != nil || !slices.Equal(got, want) || store.read > 6 {
				t.Errorf("thread %q: before %d stand %q, of %d read; want %q: %v", thread.ID, n, got, store.read, want, err)
			}
		}
	}
}
