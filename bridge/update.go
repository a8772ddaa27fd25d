package bridge

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// transition is a pure change to a wait. It may be called more than once.
type transition func(w Wait, now time.Time) (Wait, error)

// update applies f to the stored wait and returns the result. The clock ticks
// first, so that nothing slips in after a deadline that the clock lane has yet to reach.
func (s *Service) update(ctx context.Context, id string, f transition) (Wait, error) {
	defer s.locks.lock(id)()
	return s.updateLocked(ctx, id, f)
}

func (s *Service) updateLocked(ctx context.Context, id string, f transition) (_ Wait, err error) {
	for old, remembered := s.recent.get(id); ; remembered = false {
		if !remembered {
			if old, err = s.Get(ctx, id); err != nil {
				return Wait{}, err
			}
		}
		now := clock()
		ticked := s.tick(old, now)
		next, refusal := f(ticked, now)
		if refusal != nil {
			next = ticked
		}
		if next.Version == old.Version {
			if remembered {
				continue // Only a write proves a remembered copy current.
			}
			return old, refusal
		}
		if next, err = s.put(ctx, old, next, nil); !errors.Is(err, ErrConflict) {
			return next, cmp.Or(err, refusal)
		}
	}
}

// put stores a change. It outlives ctx, because a write that is cut short may or
// may not have happened, and a caller that hangs up should not cause that doubt.
func (s *Service) put(ctx context.Context, old, next Wait, caps map[string]int) (Wait, error) {
	change := NewChange(old, next, caps)
	s.recent.expect(change.Wait)
	err := s.store.Put(context.WithoutCancel(ctx), change)
	if s.recent.settle(change.Wait, err == nil); err != nil {
		return Wait{}, err
	}
	s.calls.hand(change.Wait)
	if len(change.Notice.Log) > 0 {
		// The store's own notice is only a hint, and a call on this node need not depend on it.
		s.calls.wake(change.ID)
	}
	return *change.Wait, nil
}

// updateAll applies f to each wait of an index, and skips those that f refuses or that cannot be read.
func (s *Service) updateAll(ctx context.Context, index string, f transition) (changed int, err error) {
	return s.updateSpan(ctx, Span{Index: index}, f)
}

func (s *Service) updateSpan(ctx context.Context, span Span, f transition) (changed int, err error) {
	entries, err := s.store.Range(ctx, span)
	if err != nil {
		return 0, err
	}
	var count atomic.Int64
	err = inParallel(entries, func(e Entry) error {
		_, err := s.update(ctx, e.ID, f)
		if _, closed := errors.AsType[*ClosedError](err); closed || errors.Is(err, ErrNotFound) || errors.Is(err, ErrDamaged) {
			return nil
		}
		if err == nil {
			count.Add(1)
		}
		return err
	})
	return int(count.Load()), err
}
