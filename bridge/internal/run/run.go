// Package run holds the few helpers that the background loops under bridge share.
package run

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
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

// Logger logs the failures of background work, which has no caller to return them to.
type Logger struct {
	*slog.Logger
	// damaged holds the errors about damaged records that have been logged.
	damaged sync.Map
}

// WarnIf logs err, unless it is nil or a shutdown caused it. A damaged record is logged only once.
func (l *Logger) WarnIf(ctx context.Context, message string, err error, args ...any) {
	if errors.Is(err, bridge.ErrDamaged) {
		if _, logged := l.damaged.LoadOrStore(err.Error(), true); logged {
			return
		}
	}
	if err != nil && ctx.Err() == nil {
		l.Warn(message, append(args, "error", err)...)
	}
}
