package bridge

import "sync"

// These hold recentTable to a few megabytes.
const recentWaitCount, recentWaitBytes = 512, 16 << 10

// recentTable remembers open waits as this node last wrote them, so that the next
// change needs no read. A copy may be stale. That is safe for a write, which the
// store then refuses, and for a blocked call, which the notice wakes; nothing else uses one.
type recentTable struct {
	mu    sync.Mutex
	waits map[string]recentWait
}

type recentWait struct {
	wait   *Wait
	stored bool
}

func (t *recentTable) get(id string) (Wait, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if r := t.waits[id]; r.stored {
		return *r.wait, true
	}
	return Wait{}, false
}

// expect notes a write before it is made, because another node's notice of a later one may come before its reply.
func (t *recentTable) expect(w *Wait) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.waits, w.ID)
	size := len(w.Question.Text) + len(w.Question.Context)
	for _, option := range w.Question.Options {
		size += len(option)
	}
	if !w.Open() || size > recentWaitBytes || len(w.Quorum.Votes) > 0 {
		return
	}
	for id := range t.waits {
		if len(t.waits) < recentWaitCount {
			break
		}
		delete(t.waits, id)
	}
	setIn(&t.waits, w.ID, recentWait{wait: w})
}

// settle keeps the expected wait if its write succeeded.
func (t *recentTable) settle(w *Wait, stored bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if stored && t.waits[w.ID].wait == w {
		t.waits[w.ID] = recentWait{w, true}
	} else {
		delete(t.waits, w.ID)
	}
}

// hear forgets a wait of which any other version was written.
func (t *recentTable) hear(n Notice) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if n.Missed {
		clear(t.waits)
	} else if r, ok := t.waits[n.WaitID]; ok && r.wait.Version != n.Version {
		delete(t.waits, n.WaitID)
	}
}
