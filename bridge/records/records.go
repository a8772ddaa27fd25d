// Package records reads and writes stored waits. Every change to a wait goes through
// [Store.Update], which applies a pure transition and stores the result by compare-and-swap.
package records

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// Store is a [bridge.Store] with the operations on whole waits added.
type Store struct {
	bridge.Store
	// Tick is applied before every transition, so that nothing slips in after a deadline that the clock has yet to reach.
	Tick func(bridge.Wait, time.Time) bridge.Wait
	// OnWrite is told of each change that this node has stored. It must not block.
	OnWrite func(bridge.Change)

	log   *run.Logger
	locks lockTable
	cache cache
	// failing is set from a failed write until [Store.Check] has seen one succeed.
	failing atomic.Bool
}

// New wraps a store. Set Tick and OnWrite before the first write.
func New(store bridge.Store, log *run.Logger) *Store { return &Store{Store: store, log: log} }

// Create stores a new wait. caps limits the size of indexes by name.
func (s *Store) Create(ctx context.Context, w bridge.Wait, caps map[string]int) (bridge.Wait, error) {
	// The lock makes an answer that arrives at once wait until the new wait is cached.
	defer s.Lock(w.ID)()
	return s.write(ctx, bridge.NewChange(bridge.Wait{}, w, caps))
}

// Update applies Tick and then f to the stored wait, stores the result and returns it.
// If f refuses, only the tick is stored, and the wait is returned with f's error.
func (s *Store) Update(ctx context.Context, id string, f bridge.Transition) (bridge.Wait, error) {
	defer s.Lock(id)()
	return s.UpdateLocked(ctx, id, f)
}

// UpdateLocked is Update for a caller that holds the wait's lock.
func (s *Store) UpdateLocked(ctx context.Context, id string, f bridge.Transition) (_ bridge.Wait, err error) {
	for old, cached := s.Cached(id); ; cached = false {
		if !cached {
			if old, err = s.Wait(ctx, id); err != nil {
				return bridge.Wait{}, err
			}
		}
		now := run.Now()
		ticked := s.Tick(old, now)
		next, refusal := f(ticked, now)
		if refusal != nil {
			next = ticked
		}
		if next.Version == old.Version {
			if cached {
				continue // Only a write would have proved the cached copy current.
			}
			return old, refusal
		}
		if next, err = s.write(ctx, bridge.NewChange(old, next.RedrawStopped(old), nil)); !errors.Is(err, bridge.ErrConflict) {
			return next, cmp.Or(err, refusal)
		}
	}
}

// write outlives ctx. A write that is cut short may or may not have happened, and a
// caller that hangs up should not cause that doubt.
func (s *Store) write(ctx context.Context, change bridge.Change) (bridge.Wait, error) {
	s.cache.expect(change.Wait)
	err := s.Put(context.WithoutCancel(ctx), change)
	if s.cache.settle(change.Wait, err == nil); err != nil {
		return bridge.Wait{}, err
	}
	s.OnWrite(change)
	return *change.Wait, nil
}

// UpdateAll applies f to each wait of an index, and skips those that f refuses or that cannot be read.
func (s *Store) UpdateAll(ctx context.Context, index string, f bridge.Transition) (changed int, err error) {
	return s.UpdateSpan(ctx, bridge.Span{Index: index}, f)
}

// UpdateSpan is UpdateAll for part of an index.
func (s *Store) UpdateSpan(ctx context.Context, span bridge.Span, f bridge.Transition) (changed int, err error) {
	entries, err := s.Range(ctx, span)
	if err != nil {
		return 0, err
	}
	var count atomic.Int64
	err = run.Parallel(entries, func(e bridge.Entry) error {
		_, err := s.Update(ctx, e.ID, f)
		if _, closed := errors.AsType[*bridge.ClosedError](err); closed || errors.Is(err, bridge.ErrNotFound) || errors.Is(err, bridge.ErrDamaged) {
			return nil
		}
		if err == nil {
			count.Add(1)
		}
		return err
	})
	return int(count.Load()), err
}
