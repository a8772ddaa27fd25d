package chat

import "sync"

// Tasks runs a listener's goroutines.
type Tasks struct {
	sync.WaitGroup

	mu sync.Mutex
	// last holds, for each key, a channel that closes when its newest task ends.
	last map[string]chan struct{}
}

// InTurn runs f once the earlier tasks of the same key have ended.
func (t *Tasks) InTurn(key string, f func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.last == nil {
		t.last = map[string]chan struct{}{}
	}
	previous, done := t.last[key], make(chan struct{})
	t.last[key] = done
	t.Go(func() {
		if previous != nil {
			<-previous
		}
		f()
		close(done)

		t.mu.Lock()
		defer t.mu.Unlock()
		if t.last[key] == done {
			delete(t.last, key)
		}
	})
}
