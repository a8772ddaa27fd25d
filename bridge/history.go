package bridge

import (
	"context"
	"runtime"
	"slices"
	"time"
)

// siftBatch is how many waits the store sifts at once, which bounds how long other work waits for it.
const siftBatch = 1000

// Search selects a page of the history. A Limit of zero means all.
type Search struct {
	Filter
	Offset, Limit int
}

// History returns a page of closed waits, newest first, and how many match in all.
func (s *Service) History(ctx context.Context, q Search) (page []Wait, total int, err error) {
	if q.Filter == (Filter{}) {
		if total, err = s.store.Count(ctx, indexClosed); err != nil {
			return nil, 0, err
		}
		page, err = s.list(ctx, Span{Index: indexClosed, NewestFirst: true, Offset: q.Offset, Limit: q.Limit})
		return page, total, err
	}
	entries, err := s.store.Range(ctx, Span{Index: indexClosed, NewestFirst: true})
	if err != nil {
		return nil, 0, err
	}
	found, err := s.sift(ctx, q.Filter, ids(entries))
	if err != nil {
		return nil, 0, err
	}
	wanted := found[min(q.Offset, len(found)):]
	if q.Limit > 0 {
		wanted = wanted[:min(q.Limit, len(wanted))]
	}
	page, err = s.read(ctx, wanted...)
	return page, len(found), err
}

// sift shares the waits out among the processors.
func (s *Service) sift(ctx context.Context, f Filter, all []string) ([]string, error) {
	batches := slices.Collect(slices.Chunk(all, siftBatch))
	workers := make([]int, runtime.GOMAXPROCS(0))
	for i := range workers {
		workers[i] = i
	}
	err := inParallel(workers, func(first int) (err error) {
		for i := first; i < len(batches) && err == nil; i += len(workers) {
			if err = ctx.Err(); err == nil {
				batches[i], err = s.store.Sift(ctx, f, batches[i]...)
			}
		}
		return err
	})
	return slices.Concat(batches...), err
}

// historyWindow bounds a look back over the history.
const historyWindow = 1000

// ClosedSince returns the waits that closed at or after t, and then the notifications since t.
// Each come newest first, from among the latest 1,000.
func (s *Service) ClosedSince(ctx context.Context, t time.Time) ([]Wait, error) {
	var entries []Entry
	for _, index := range []string{indexClosed, indexNotified} {
		latest, err := s.store.Range(ctx, Span{Index: index, NewestFirst: true, Limit: historyWindow})
		if err != nil {
			return nil, err
		}
		entries = append(entries, latest...)
	}
	if entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.At.Before(t) }); len(entries) == 0 {
		return nil, nil
	}
	return s.read(ctx, ids(entries)...)
}

// Timeline returns the closed waits that have a session id, oldest first. They may be of several credentials.
func (s *Service) Timeline(ctx context.Context, session string) ([]Wait, error) {
	return s.list(ctx, Span{Index: historyIndex(session)})
}
