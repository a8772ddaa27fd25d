// Package archive works on stored waits in bulk: history and search, export and import, and retention.
// An import brings open waits too, so it tells bridge/presence and bridge/delivery of them.
package archive

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/delivery"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/bridge/files"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/presence"
	"github.com/askbridge/askbridge/bridge/records"
	"github.com/askbridge/askbridge/bridge/waits"
)

// Archive reads, copies and deletes stored waits. It changes none.
type Archive struct {
	store    *records.Store
	files    *files.Store
	policy   *policy.Holder
	events   *events.Log
	presence *presence.Tracker
	waits    *waits.Manager
	delivery *delivery.Dispatcher
	log      *run.Logger
	// importing keeps two imports from each adding the same missing events.
	importing sync.Mutex
}

// New returns an archive.
func New(store *records.Store, fileStore *files.Store, settings *policy.Holder, eventLog *events.Log, sessions *presence.Tracker, manager *waits.Manager, dispatcher *delivery.Dispatcher, log *run.Logger) *Archive {
	return &Archive{store: store, files: fileStore, policy: settings, events: eventLog, presence: sessions, waits: manager, delivery: dispatcher, log: log}
}

// Counts returns how many waits and sessions there are.
func (ar *Archive) Counts(ctx context.Context) (c bridge.Counts, err error) {
	c.Sessions = ar.presence.Count()
	if c.Open, err = ar.store.Count(ctx, bridge.IndexOpen); err != nil {
		return c, err
	}
	c.Closed, err = ar.store.Count(ctx, bridge.IndexClosed)
	return c, err
}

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
	return ar.page(ctx, bridge.IndexClosed, q)
}

// page returns a page of the waits in an index that match, newest first, and how many match in all.
func (ar *Archive) page(ctx context.Context, index string, q Search) (page []bridge.Wait, total int, err error) {
	found, err := ar.filter(ctx, index, q.Filter)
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

// filter returns the ids in an index whose waits match f, newest first. It uses every processor.
func (ar *Archive) filter(ctx context.Context, index string, f bridge.Filter) ([]string, error) {
	entries, err := ar.store.Range(ctx, bridge.Span{Index: index, NewestFirst: true})
	if err != nil {
		return nil, err
	}
	batches := slices.Collect(slices.Chunk(records.IDs(entries), filterBatch))
	workers := make([]int, runtime.GOMAXPROCS(0))
	for i := range workers {
		workers[i] = i
	}
	err = run.Parallel(workers, func(first int) (err error) {
		for i := first; i < len(batches) && err == nil; i += len(workers) {
			if err = ctx.Err(); err == nil {
				batches[i], err = ar.store.Filter(ctx, f, batches[i]...)
			}
		}
		return err
	})
	return slices.Concat(batches...), err
}
