package bridge

import (
	"context"
	"encoding/json"
	"iter"
	"maps"
)

// EventImported is logged after each import.
const EventImported EventType = "imported"

// importedMark is set in the Data of a log entry that this store did not witness.
const importedMark = "imported"

// importBatchBytes is how much of an imported log shares a write.
const importBatchBytes = 256 << 10

// ImportLog appends those of the entries that the log lacks, marked as imported, and
// returns how many that was. The entries must come oldest first.
func (s *Service) ImportLog(ctx context.Context, entries iter.Seq2[LogEntry, error]) (added int, _ error) {
	// Two imports at once would each find the same entries missing.
	defer s.locks.lock(string(EventImported))()
	known := map[string]bool{}
	for e, err := range s.Log(ctx) {
		if err != nil {
			return 0, err
		}
		known[digest(e.unmarked())] = true
	}
	var batch []LogEntry
	size := 0
	flush := func() error {
		if len(batch) == 0 {
			return nil
		}
		if err := s.store.Append(ctx, batch...); err != nil {
			return err
		}
		added, batch, size = added+len(batch), nil, 0
		return nil
	}
	for e, err := range entries {
		if err != nil {
			return added, err
		}
		line := e.unmarked()
		id := digest(line)
		if known[id] {
			continue
		}
		known[id] = true
		setIn(&e.Data, importedMark, any(true))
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
func (e LogEntry) unmarked() string {
	e.At, e.Data = e.At.UTC(), maps.Clone(e.Data)
	delete(e.Data, importedMark)
	line, _ := json.Marshal(e) // It was read from JSON.
	return string(line)
}

func (e LogEntry) imported() bool { return e.Data[importedMark] == true }
