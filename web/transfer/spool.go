package transfer

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// How much of an import's event lines, and of its files, stays in memory.
const (
	maxEventBytes = 8 << 20
	maxFileBytes  = 1 << 20
)

// spool keeps parts of an import until they can be put in order: in memory
// up to limit, and past that in a file in dir, which close deletes.
type spool struct {
	dir   string
	limit int

	// The bytes are in file, up to the offset filed, and then in recent.
	file   *os.File
	filed  int64
	recent []byte
}

// place is where a spool has some bytes.
type place struct {
	offset int64
	size   int
}

func (s *spool) write(data []byte) (place, error) {
	at := place{s.filed + int64(len(s.recent)), len(data)}
	if s.recent = append(s.recent, data...); len(s.recent) > s.limit {
		return at, s.spill()
	}
	return at, nil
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
		return fmt.Errorf("set part of the import aside: %w; free some space in data_dir, or set it to a folder that you can write to", err)
	}
	s.filed, s.recent = s.filed+int64(len(s.recent)), s.recent[:0]
	return nil
}

// open reads the bytes at some places, one after another.
func (s *spool) open(places ...place) io.Reader {
	readers := make([]io.Reader, len(places))
	for i, at := range places {
		if at.offset >= s.filed {
			readers[i] = bytes.NewReader(s.recent[at.offset-s.filed:][:at.size])
		} else {
			readers[i] = io.NewSectionReader(s.file, at.offset, int64(at.size))
		}
	}
	return io.MultiReader(readers...)
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close() // Nothing in it is wanted any more.
		_ = os.Remove(s.file.Name())
	}
}

// heldEvents sets aside the lines of an import's events.
type heldEvents struct {
	spool
	events []heldEvent
}

type heldEvent struct {
	at   time.Time
	line place
}

func (h *heldEvents) add(at time.Time, text []byte) error {
	line, err := h.write(text)
	h.events = append(h.events, heldEvent{at.UTC(), line})
	return err
}

// oldestFirst yields the events. Those that share a time come in reverse, since an export lists the newest first.
func (h *heldEvents) oldestFirst(yield func(bridge.LogEntry, error) bool) {
	slices.SortStableFunc(h.events, func(a, b heldEvent) int { return b.at.Compare(a.at) })
	for _, e := range slices.Backward(h.events) {
		if !yield(h.read(e)) {
			return
		}
	}
}

func (h *heldEvents) read(e heldEvent) (bridge.LogEntry, error) {
	text := make([]byte, e.line.size)
	if _, err := io.ReadFull(h.open(e.line), text); err != nil {
		return bridge.LogEntry{}, fmt.Errorf("read the events back: %w", err)
	}
	l, err := parseExported(text)
	if err != nil {
		return bridge.LogEntry{}, fmt.Errorf("read the events back: %w", err)
	}
	return *l.Event, nil
}
