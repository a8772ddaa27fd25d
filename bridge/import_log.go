package bridge

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
)

// EventImported is logged after each import.
const EventImported EventType = "imported"

// importedMark is set in the Data of a log entry that this store did not witness.
const importedMark = "imported"

// ImportLog appends those of the entries that the log lacks, oldest first and
// marked as imported, and returns how many that was. It reorders entries.
func (s *Service) ImportLog(ctx context.Context, entries []LogEntry) (added int, err error) {
	if len(entries) == 0 {
		return 0, nil
	}
	// Two imports at once would each find the same entries missing.
	defer s.locks.lock(string(EventImported))()
	known := map[string]bool{}
	for e, err := range s.store.Log(ctx) {
		if err != nil {
			return 0, err
		}
		known[e.identity()] = true
	}
	entries = slices.DeleteFunc(entries, func(e LogEntry) bool {
		id := e.identity()
		seen := known[id]
		known[id] = true
		return seen
	})
	// An export lists the newest first, and one change's entries share a time.
	slices.Reverse(entries)
	slices.SortStableFunc(entries, func(a, b LogEntry) int { return a.At.Compare(b.At) })
	for batch := range slices.Chunk(entries, readBatch) {
		for i := range batch {
			setIn(&batch[i].Data, importedMark, any(true))
		}
		if err := s.store.Append(ctx, batch...); err != nil {
			return added, err
		}
		added += len(batch)
	}
	return added, nil
}

// identity is the same for an entry and for any imported copy of it.
func (e LogEntry) identity() string {
	e.At, e.Data = e.At.UTC(), maps.Clone(e.Data)
	delete(e.Data, importedMark)
	line, _ := json.Marshal(e) // It was read from JSON.
	return digest(string(line))
}

func (e LogEntry) imported() bool { return e.Data[importedMark] == true }
