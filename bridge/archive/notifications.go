package archive

import (
	"context"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/records"
)

// Notifications returns up to limit notifications from after a time, newest first. It leaves out those that are [bridge.Wait.Unlisted].
func (r Reader) Notifications(ctx context.Context, after time.Time, limit int) (found []bridge.Wait, _ error) {
	for span := (bridge.Span{Index: bridge.IndexNotified, NewestFirst: true, Limit: records.ReadBatch}); ; span.Offset += span.Limit {
		entries, err := r.archive.store.Range(ctx, span)
		if err != nil {
			return nil, err
		}
		var ids []string
		for _, entry := range entries {
			if entry.At.After(after) {
				ids = append(ids, entry.ID)
			}
		}
		if len(ids) == 0 {
			return found, nil
		}
		waits, err := r.archive.store.Waits(ctx, ids...)
		if err != nil {
			return nil, err
		}
		for _, w := range waits {
			if w.Unlisted || !r.Sees(w) {
				continue
			}
			if found = append(found, w); len(found) == limit {
				return found, nil
			}
		}
	}
}
