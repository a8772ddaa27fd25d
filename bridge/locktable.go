package bridge

import "sync"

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

func (t *lockTable) lock(id string) (unlock func()) {
	t.mu.Lock()
	l := t.locks[id]
	if l == nil {
		l = &waitLock{}
		setIn(&t.locks, id, l)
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
