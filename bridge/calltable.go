package bridge

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// callSweepEvery bounds how long a lost notice can keep a call from its answer.
const callSweepEvery = 10 * time.Second

// callTable holds the calls that are blocked on this node, by wait.
type callTable struct {
	mu    sync.Mutex
	waits map[string][]*Ongoing
}

func (t *callTable) register(o *Ongoing) {
	t.mu.Lock()
	defer t.mu.Unlock()
	setIn(&t.waits, o.call.WaitID, append(t.waits[o.call.WaitID], o))
}

// unregister may be called more than once.
func (t *callTable) unregister(o *Ongoing) {
	t.mu.Lock()
	defer t.mu.Unlock()
	id := o.call.WaitID
	if t.waits[id] = slices.DeleteFunc(t.waits[id], func(other *Ongoing) bool { return other == o }); len(t.waits[id]) == 0 {
		delete(t.waits, id)
	}
}

// collecting reports whether the call is blocked here, with a client that still listens.
func (t *callTable) collecting(waitID, callID string, now time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.waits[waitID], func(o *Ongoing) bool { return o.call.ID == callID && o.call.listening(now) })
}

// hand gives a wait that this node has just written to the call that collected its answer, which spares that call a read.
func (t *callTable) hand(w *Wait) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, o := range t.waits[w.ID] {
		if w.Collected() && w.Call == o.call.ID {
			o.collected.Store(w)
		} else {
			o.collected.Store(nil)
		}
	}
}

func (t *callTable) wake(waitID string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, o := range t.waits[waitID] {
		o.woken.wake()
	}
}

func (t *callTable) wakeAll() {
	for _, id := range t.waitIDs() {
		t.wake(id)
	}
}

func (t *callTable) waitIDs() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Keys(t.waits))
}

// runCallSweep wakes the calls whose waits have closed unheard. It costs the node
// one read, however many calls are blocked.
func (s *Service) runCallSweep(ctx context.Context) {
	for sleep(ctx, callSweepEvery, nil) {
		blocked := s.calls.waitIDs()
		if len(blocked) == 0 {
			continue
		}
		entries, err := s.store.Range(ctx, Span{Index: indexOpen})
		if err != nil {
			s.warn(ctx, "look for missed answers", err)
			continue
		}
		open := make(map[string]bool, len(entries))
		for _, e := range entries {
			open[e.ID] = true
		}
		for _, id := range blocked {
			if !open[id] {
				s.calls.wake(id)
			}
		}
	}
}
