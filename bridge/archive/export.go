package archive

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/records"
)

// Export yields every open wait, and each closed wait and notification from since
// on, once and oldest first. The waits have
// their Secret, which the caller must drop unless its reader may answer them all.
// It goes on after ErrDamaged.
func (ar *Archive) Export(ctx context.Context, since time.Time) iter.Seq2[bridge.Wait, error] {
	return func(yield func(bridge.Wait, error) bool) {
		all, err := ar.exportIDs(ctx, since)
		if err != nil {
			yield(bridge.Wait{}, err)
			return
		}
		for batch := range slices.Chunk(all, records.ReadBatch) {
			waits, err := ar.store.Get(ctx, batch...)
			if err != nil && (!yield(bridge.Wait{}, err) || !errors.Is(err, bridge.ErrDamaged)) {
				return
			}
			for _, w := range waits {
				if !yield(w, nil) {
					return
				}
			}
		}
	}
}

// exportIDs reads the open index first, so that a wait which closes meanwhile is not missed.
func (ar *Archive) exportIDs(ctx context.Context, since time.Time) ([]string, error) {
	var all []bridge.Entry
	seen := map[string]bool{}
	for _, index := range []string{bridge.IndexOpen, bridge.IndexClosed, bridge.IndexNotified} {
		entries, err := ar.store.Range(ctx, bridge.Span{Index: index})
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if !seen[e.ID] && (index == bridge.IndexOpen || !e.At.Before(since)) {
				seen[e.ID], all = true, append(all, e)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b bridge.Entry) int { return a.At.Compare(b.At) })
	return records.IDs(all), nil
}
