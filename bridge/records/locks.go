package records

import (
	"sync"

	"github.com/askbridge/askbridge/bridge/internal/run"
)

// lockTable lines up this node's writers of one wait. Compare-and-swap alone would
// keep the wait right; the lock also lets a call that is ending see the outcome of
// an answer that is being stored on its behalf.
type lockTable struct {
	mu    sync.Mutex
	locks map[string]*waitLock
}

type waitLock struct {
	sync.Mutex
	users int
}

// Lock keeps this node's other writers off a wait until unlock is called.
func (s *Store) Lock(id string) (unlock func()) {
	t := &s.locks
	t.mu.Lock()
	l := t.locks[id]
	if l == nil {
		l = &waitLock{}
		run.Set(&t.locks, id, l)
	}
	l.users++
	t.mu.Unlock()

	l.Lock()
	return func() {
		l.Unlock()
		t.mu.Lock()
		defer t.mu.Unlock()
		if l.users--; l.users == 0 {
			delete(t.locks, id)
		}
	}
}
