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
func (t *Tasks) InTurn(key string, f func()) { t.InTurns([]string{key}, f) }

// InTurns runs f once the earlier tasks of each of the keys, which must differ, have ended.
func (t *Tasks) InTurns(keys []string, f func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.last == nil {
		t.last = map[string]chan struct{}{}
	}
	var earlier []chan struct{}
	done := make(chan struct{})
	for _, key := range keys {
		if previous := t.last[key]; previous != nil {
			earlier = append(earlier, previous)
		}
		t.last[key] = done
	}
	t.Go(func() {
		for _, previous := range earlier {
			<-previous
		}
		f()
		close(done)

		t.mu.Lock()
		defer t.mu.Unlock()
		for _, key := range keys {
			if t.last[key] == done {
				delete(t.last, key)
			}
		}
	})
}
