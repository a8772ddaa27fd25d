package calls

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// sweepEvery bounds how long a lost notice can keep a call from its answer.
const sweepEvery = 10 * time.Second

func (wt *Waiter) register(c *call) {
	wt.mu.Lock()
	defer wt.mu.Unlock()
	wt.blocked[c.WaitID] = append(wt.blocked[c.WaitID], c)
}

// unregister may be called more than once.
func (wt *Waiter) unregister(c *call) {
	wt.mu.Lock()
	defer wt.mu.Unlock()
	rest := slices.DeleteFunc(wt.blocked[c.WaitID], func(other *call) bool { return other == c })
	if wt.blocked[c.WaitID] = rest; len(rest) == 0 {
		delete(wt.blocked, c.WaitID)
	}
}

// Collecting reports whether w's newest call is blocked on this node, with a client that still listens.
// An answer can then be stored and collected in one write. The caller holds the wait's lock.
func (wt *Waiter) Collecting(w bridge.Wait, now time.Time) bool {
	wt.mu.Lock()
	defer wt.mu.Unlock()
	return slices.ContainsFunc(wt.blocked[w.ID], func(c *call) bool { return c.ID == w.Call && c.Collects(w, now) })
}

// Written passes on a write of this node's own, so that its calls do not depend on the store's notice.
func (wt *Waiter) Written(change bridge.Change) {
	wt.mu.Lock()
	for _, c := range wt.blocked[change.ID] {
		if w := change.Wait; w.Collected() && w.Call == c.ID {
			c.collected.Store(w)
		} else {
			c.collected.Store(nil)
		}
	}
	wt.mu.Unlock()
	wt.Notice(change.Notice)
}

// Notice wakes the calls that a write on any node concerns.
func (wt *Waiter) Notice(n bridge.Notice) {
	switch {
	case n.Missed:
		wt.wake(wt.waitIDs()...)
	case len(n.Log) > 0:
		wt.wake(n.WaitID)
	}
}

func (wt *Waiter) wake(waitIDs ...string) {
	wt.mu.Lock()
	defer wt.mu.Unlock()
	for _, id := range waitIDs {
		for _, c := range wt.blocked[id] {
			c.woken.Wake()
		}
	}
}

func (wt *Waiter) waitIDs() []string {
	wt.mu.Lock()
	defer wt.mu.Unlock()
	return slices.Collect(maps.Keys(wt.blocked))
}

// Run wakes the calls whose waits have closed with no notice, until ctx ends. Each sweep is
// one read, however many calls are blocked.
func (wt *Waiter) Run(ctx context.Context) {
	for run.Sleep(ctx, sweepEvery, nil) {
		blocked := wt.waitIDs()
		if len(blocked) == 0 {
			continue
		}
		entries, err := wt.store.Range(ctx, bridge.Span{Index: bridge.IndexOpen})
		if err != nil {
			wt.log.WarnIf(ctx, "look for missed answers", err)
			continue
		}
		open := make(map[string]bool, len(entries))
		for _, e := range entries {
			open[e.ID] = true
		}
		wt.wake(slices.DeleteFunc(blocked, func(id string) bool { return open[id] })...)
	}
}
