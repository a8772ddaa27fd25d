package records

import (
	"sync"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// These hold cache to a few megabytes.
const cacheSize, largestCached = 512, 16 << 10

// cache remembers open waits as this node last wrote them, so that the next
// change needs no read. A copy may be stale. That is safe for a write, which the
// store then refuses, and for a blocked call, which the notice wakes; nothing else uses one.
type cache struct {
	mu    sync.Mutex
	waits map[string]cachedWait
}

type cachedWait struct {
	wait   *bridge.Wait
	stored bool
}

// Cached returns an open wait as this node last wrote it, which may be out of date.
func (s *Store) Cached(id string) (bridge.Wait, bool) {
	t := &s.cache
	t.mu.Lock()
	defer t.mu.Unlock()
	if r := t.waits[id]; r.stored {
		return *r.wait, true
	}
	return bridge.Wait{}, false
}

// expect notes a write before it is made, because another node's notice of a later one may come before its reply.
func (t *cache) expect(w *bridge.Wait) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.waits, w.ID)
	size := len(w.Question.Text) + len(w.Question.Context)
	for _, option := range w.Question.Options {
		size += len(option)
	}
	if !w.Open() || size > largestCached || len(w.Quorum.Votes) > 0 {
		return
	}
	for id := range t.waits {
		if len(t.waits) < cacheSize {
			break
		}
		delete(t.waits, id)
	}
	run.Set(&t.waits, w.ID, cachedWait{wait: w})
}

// settle keeps the expected wait if its write succeeded.
func (t *cache) settle(w *bridge.Wait, stored bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if stored && t.waits[w.ID].wait == w {
		t.waits[w.ID] = cachedWait{w, true}
	} else {
		delete(t.waits, w.ID)
	}
}

// Notice drops from the cache a wait of which any other version was written.
func (s *Store) Notice(n bridge.Notice) {
	t := &s.cache
	t.mu.Lock()
	defer t.mu.Unlock()
	if n.Missed {
		clear(t.waits)
	} else if r, ok := t.waits[n.WaitID]; ok && r.wait.Version != n.Version {
		delete(t.waits, n.WaitID)
	}
}
