package archive

import (
	"context"
	"runtime"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/records"
)

// filterBatch is how many waits the store filters in one call. Other work on the store may have to wait for a call.
const filterBatch = 1000

// Search selects a page of the history. A Limit of zero means all.
type Search struct {
	bridge.Filter
	Offset, Limit int
}

// History returns a page of closed waits, newest first, and how many match in all.
func (ar *Archive) History(ctx context.Context, q Search) (page []bridge.Wait, total int, err error) {
	if q.Filter == (bridge.Filter{}) {
		if total, err = ar.store.Count(ctx, bridge.IndexClosed); err != nil {
			return nil, 0, err
		}
		page, err = ar.store.List(ctx, bridge.Span{Index: bridge.IndexClosed, NewestFirst: true, Offset: q.Offset, Limit: q.Limit})
		return page, total, err
	}
	entries, err := ar.store.Range(ctx, bridge.Span{Index: bridge.IndexClosed, NewestFirst: true})
	if err != nil {
		return nil, 0, err
	}
	found, err := ar.filter(ctx, q.Filter, records.IDs(entries))
	if err != nil {
		return nil, 0, err
	}
	wanted := found[min(q.Offset, len(found)):]
	if q.Limit > 0 {
		wanted = wanted[:min(q.Limit, len(wanted))]
	}
	page, err = ar.store.Waits(ctx, wanted...)
	return page, len(found), err
}

// filter returns the ids whose waits match f, in order. It uses every processor.
func (ar *Archive) filter(ctx context.Context, f bridge.Filter, all []string) ([]string, error) {
	batches := slices.Collect(slices.Chunk(all, filterBatch))
	workers := make([]int, runtime.GOMAXPROCS(0))
	for i := range workers {
		workers[i] = i
	}
	err := run.Parallel(workers, func(first int) (err error) {
		for i := first; i < len(batches) && err == nil; i += len(workers) {
			if err = ctx.Err(); err == nil {
				batches[i], err = ar.store.Filter(ctx, f, batches[i]...)
			}
		}
		return err
	})
	return slices.Concat(batches...), err
}
