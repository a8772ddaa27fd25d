// Package run holds the few helpers that the background loops under bridge share.
package run

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// BatchSize is how many waits are written at once, so that they share commits.
const BatchSize = 64

// Now returns the wall time at the precision that stores keep.
func Now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

// Parallel calls f on the items a batch at a time, and stops after a batch with an error.
func Parallel[T any](items []T, f func(T) error) error {
	for batch := range slices.Chunk(items, BatchSize) {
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

// All runs the loops side by side, and returns when all of them have.
func All(ctx context.Context, loops ...func(context.Context)) {
	var wg sync.WaitGroup
	for _, loop := range loops {
		wg.Go(func() { loop(ctx) })
	}
	wg.Wait()
}

// Signal wakes one goroutine. Wakes that come while it is busy merge into one.
type Signal chan struct{}

// NewSignal returns a signal that nobody has woken.
func NewSignal() Signal { return make(Signal, 1) }

// Wake never blocks.
func (s Signal) Wake() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Sleep waits for d or for wake, which may be nil, and reports whether ctx is still alive.
func Sleep(ctx context.Context, d time.Duration, wake <-chan struct{}) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	case <-wake:
	}
	return ctx.Err() == nil
}

// Set sets a key in a map that may be nil.
func Set[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
