package records

import (
	"context"
	"runtime"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// filterBatch is how many waits the store filters in one call. Other work on the store may have to wait for a call.
const filterBatch = 1000

// Matching returns the ids in an index whose waits match f, newest first, and whether those are all.
// It may stop once it has found enough. With zero, it reads the whole index.
func (s *Store) Matching(ctx context.Context, index string, f bridge.Filter, enough int) (ids []string, all bool, err error) {
	span := bridge.Span{Index: index, NewestFirst: true}
	if enough > 0 {
		span.Limit = filterBatch
	}
	var last bridge.Entry
	for {
		entries, err := s.Range(ctx, span)
		if err != nil {
			return nil, false, err
		}
		all = span.Limit == 0 || len(entries) < span.Limit
		// Each wait that has closed since the last span pushes an entry of that one into this.
		for last.ID != "" && len(entries) > 0 && !before(entries[0], last) {
			entries = entries[1:]
		}
		found, err := s.filter(ctx, f, IDs(entries))
		if ids = append(ids, found...); err != nil || all || len(ids) >= enough {
			return ids, all, err
		}
		if len(entries) > 0 {
			last = entries[len(entries)-1]
		}
		span.Offset, span.Limit = span.Offset+span.Limit, 2*span.Limit
	}
}

// before is the order of an index.
func before(a, b bridge.Entry) bool { return a.At.Before(b.At) || a.At.Equal(b.At) && a.ID < b.ID }

// filter is the store's Filter, on every processor.
func (s *Store) filter(ctx context.Context, f bridge.Filter, ids []string) ([]string, error) {
	batches := slices.Collect(slices.Chunk(ids, filterBatch))
	workers := make([]int, min(runtime.GOMAXPROCS(0), len(batches)))
	for i := range workers {
		workers[i] = i
	}
	err := run.Parallel(workers, func(first int) (err error) {
		for i := first; i < len(batches) && err == nil; i += len(workers) {
			if err = ctx.Err(); err == nil {
				batches[i], err = s.Filter(ctx, f, batches[i]...)
			}
		}
		return err
	})
	return slices.Concat(batches...), err
}
