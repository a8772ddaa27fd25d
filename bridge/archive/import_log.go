package archive

import (
	"context"
	"encoding/json"
	"iter"
	"maps"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// importBatchBytes is how much of an imported log shares a write.
const importBatchBytes = 256 << 10

// ImportLog appends those of the entries that the log lacks, marked as imported, and
// returns how many that was. The entries must come oldest first.
func (ar *Archive) ImportLog(ctx context.Context, entries iter.Seq2[bridge.LogEntry, error]) (added int, _ error) {
	ar.importing.Lock()
	defer ar.importing.Unlock()
	known := map[string]bool{}
	for e, err := range ar.events.Entries(ctx) {
		if err != nil {
			return 0, err
		}
		known[bridge.Digest(unmarked(e))] = true
	}
	var batch []bridge.LogEntry
	size := 0
	flush := func() error {
		if len(batch) == 0 {
			return nil
		}
		if err := ar.store.Append(ctx, batch...); err != nil {
			return err
		}
		added, batch, size = added+len(batch), nil, 0
		return nil
	}
	for e, err := range entries {
		if err != nil {
			return added, err
		}
		line := unmarked(e)
		id := bridge.Digest(line)
		if known[id] {
			continue
		}
		known[id] = true
		run.Set(&e.Data, bridge.ImportedMark, any(true))
		if batch, size = append(batch, e), size+len(line); size >= importBatchBytes {
			if err := flush(); err != nil {
				return added, err
			}
		}
	}
	err := flush()
	return added, err
}

// unmarked is the same text for an entry and for any imported copy of it.
func unmarked(e bridge.LogEntry) string {
	e.At, e.Data = e.At.UTC(), maps.Clone(e.Data)
	delete(e.Data, bridge.ImportedMark)
	line, _ := json.Marshal(e) // It was read from JSON.
	return string(line)
}
