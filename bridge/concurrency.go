package bridge

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// batchSize is how many waits are written at once, so that they share commits.
const batchSize = 64

// inParallel calls f on the items a batch at a time, and stops after a batch with an error.
func inParallel[T any](items []T, f func(T) error) error {
	for batch := range slices.Chunk(items, batchSize) {
		errs := make([]error, len(batch))
		var wg sync.WaitGroup
		for i, item := range batch {
			wg.Go(func() { errs[i] = f(item) })
		}
		wg.Wait()
		if err := cmp.Or(errs...); err != nil {
			return err
		}
	}
	return nil
}

// signal wakes one goroutine. Wakes that come while it is busy merge into one.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) wake() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// clear forgets a wake that nobody has taken.
func (s signal) clear() {
	select {
	case <-s:
	default:
	}
}

// sleep waits for d or for wake, which may be nil, and reports whether ctx is still alive.
func sleep(ctx context.Context, d time.Duration, wake signal) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
	case <-timer.C:
	case <-wake:
	}
	return ctx.Err() == nil
}

// setIn sets a key in a map that may be nil, which keeps the tables' zero values usable.
func setIn[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
