package bridge

import (
	"context"
	"errors"
	"slices"
	"time"
)

const janitorPage = 1000

// runJanitor deletes closed waits and log entries once retention has passed.
func (s *Service) runJanitor(ctx context.Context) {
	for {
		pause := time.Minute
		if retention := s.Policy().Retention; retention > 0 {
			pause = min(pause, max(retention/4, time.Second))
			cutoff := clock().Add(-retention)
			s.warn(ctx, "delete old waits", errors.Join(
				s.purge(ctx, indexClosed, cutoff), s.purge(ctx, indexNotified, cutoff), s.purgeThreads(ctx, cutoff), s.store.Trim(ctx, cutoff)))
		}
		if !sleep(ctx, pause, nil) {
			return
		}
	}
}

// purge deletes the waits that entered an index before cutoff, except those that
// a channel has yet to settle.
func (s *Service) purge(ctx context.Context, index string, cutoff time.Time) error {
	for kept := 0; ; {
		entries, err := s.store.Range(ctx, Span{Index: index, Offset: kept, Limit: janitorPage})
		old, _ := splitDue(entries, cutoff)
		if err != nil || len(old) == 0 {
			return err
		}
		waits, err := s.read(ctx, ids(old)...)
		if err != nil {
			return err
		}
		settled := slices.DeleteFunc(waits, s.unsettled)
		kept += len(old) - len(settled)
		if err := inParallel(settled, func(w Wait) error { return s.delete(ctx, w) }); err != nil {
			return err
		}
	}
}

func (s *Service) unsettled(w Wait) bool {
	return slices.ContainsFunc(s.Routes(), func(r Route) bool {
		d, routed := w.Deliveries[r.Name]
		return routed && !w.due(d).IsZero()
	})
}

// delete removes a wait's images first, since only the wait leads to them.
func (s *Service) delete(ctx context.Context, w Wait) error {
	images, err := s.store.Names(ctx, imageKind(w.ID))
	if err != nil {
		return err
	}
	for _, image := range images {
		if err := s.store.Save(ctx, imageKind(w.ID), image, nil); err != nil {
			return err
		}
	}
	if err := s.store.Put(ctx, NewChange(w, Wait{}, nil)); !errors.Is(err, ErrConflict) {
		return err
	}
	return nil
}
