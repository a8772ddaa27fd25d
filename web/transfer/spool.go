package transfer

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// maxEventBytes is how much of an import's event lines is in memory at a time. Each such
// batch costs a reading of the stored log, so a smaller one makes a long history slow.
const maxEventBytes = 32 << 20

// spool keeps the lines of an import's events until they can be put in order: in memory
// up to limit, and past that in a file in dir, which close deletes.
type spool struct {
	dir   string
	limit int

	events []spooled
	// The lines are in file, up to the offset filed, and then in recent.
	file   *os.File
	filed  int64
	recent []byte
}

// spooled is an event's time, and the place of its line.
type spooled struct {
	at     time.Time
	offset int64
	size   int
}

func (s *spool) add(at time.Time, text []byte) error {
	s.events = append(s.events, spooled{at.UTC(), s.filed + int64(len(s.recent)), len(text)})
	if s.recent = append(s.recent, text...); len(s.recent) > s.limit {
		return s.spill()
	}
	return nil
}

func (s *spool) spill() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.dir, "import-*.tmp"); err == nil {
			// Where an open file can be removed, not even a crash leaves it behind.
			_ = os.Remove(s.file.Name())
		}
	}
	if err == nil {
		_, err = s.file.Write(s.recent)
	}
	if err != nil {
		return fmt.Errorf("set the events aside: %w; free some space in data_dir, or set it to a folder that you can write to", err)
	}
	s.filed, s.recent = s.filed+int64(len(s.recent)), s.recent[:0]
	return nil
}

// store passes every event to importLog, in batches from the oldest on, and returns how many it added.
func (s *spool) store(ctx context.Context, importLog func(context.Context, []bridge.LogEntry) (int, error)) (added int, _ error) {
	var lines io.ReaderAt = bytes.NewReader(s.recent)
	if s.file != nil {
		if err := s.spill(); err != nil {
			return 0, err
		}
		lines, s.recent = s.file, nil
	}
	// Newest first, as in an export, which is how importLog orders events that share a time.
	slices.SortStableFunc(s.events, func(a, b spooled) int { return b.at.Compare(a.at) })
	for rest := s.events; len(rest) > 0; {
		from := len(rest)
		for size := 0; from > 0 && size < s.limit; size += rest[from].size {
			from--
		}
		batch, err := readEvents(lines, rest[from:])
		if err != nil {
			return added, fmt.Errorf("read the events back: %w", err)
		}
		n, err := importLog(ctx, batch)
		if added += n; err != nil {
			return added, err
		}
		rest = rest[:from]
	}
	return added, nil
}

func readEvents(lines io.ReaderAt, events []spooled) ([]bridge.LogEntry, error) {
	entries := make([]bridge.LogEntry, len(events))
	for i, e := range events {
		text := make([]byte, e.size)
		if _, err := lines.ReadAt(text, e.offset); err != nil {
			return nil, err
		}
		l, err := parseExported(text)
		if err != nil {
			return nil, err
		}
		entries[i] = *l.Event
	}
	return entries, nil
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close() // Nothing in it is wanted any more.
		_ = os.Remove(s.file.Name())
	}
}
