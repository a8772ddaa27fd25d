package archive

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/lanes"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/records"
)

const purgeBatch = 1000

// Run deletes closed waits and log entries once retention has passed.
func (ar *Archive) Run(ctx context.Context) {
	for {
		pause := time.Minute
		if retention := ar.policy.Policy().Retention; retention > 0 {
			pause = min(pause, max(retention/4, time.Second))
			cutoff := run.Now().Add(-retention)
			ar.log.WarnIf(ctx, "delete old waits", errors.Join(
				ar.purge(ctx, bridge.IndexClosed, cutoff), ar.purge(ctx, bridge.IndexNotified, cutoff), ar.waits.PurgeThreads(ctx, cutoff), ar.store.Trim(ctx, cutoff)))
		}
		if !run.Sleep(ctx, pause, nil) {
			return
		}
	}
}

// purge deletes the waits that entered an index before cutoff, except those that
// a channel has yet to settle.
func (ar *Archive) purge(ctx context.Context, index string, cutoff time.Time) error {
	for kept := 0; ; {
		entries, err := ar.store.Range(ctx, bridge.Span{Index: index, Offset: kept, Limit: purgeBatch})
		old, _ := lanes.SplitDue(entries, cutoff)
		if err != nil || len(old) == 0 {
			return err
		}
		waits, err := ar.store.Waits(ctx, records.IDs(old)...)
		if err != nil {
			return err
		}
		settled := slices.DeleteFunc(waits, ar.unsettled)
		kept += len(old) - len(settled)
		if err := run.Parallel(settled, func(w bridge.Wait) error { return ar.delete(ctx, w) }); err != nil {
			return err
		}
	}
}

func (ar *Archive) unsettled(w bridge.Wait) bool {
	return slices.ContainsFunc(ar.policy.Routes(), func(r bridge.Route) bool {
		d, routed := w.Deliveries[r.Name]
		return routed && !w.Due(d).IsZero()
	})
}

// delete removes a wait's files first, since only the wait leads to them.
func (ar *Archive) delete(ctx context.Context, w bridge.Wait) error {
	if err := ar.files.DeleteOwned(ctx, w.ID); err != nil {
		return err
	}
	if err := ar.store.Put(ctx, bridge.NewChange(w, bridge.Wait{}, nil)); !errors.Is(err, bridge.ErrConflict) {
		return err
	}
	return nil
}
