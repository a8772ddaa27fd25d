package transfer

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// maxEventBytes is how much of an import's event lines stays in memory.
const maxEventBytes = 8 << 20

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

// oldestFirst yields the events. Those that share a time come in reverse, since an export lists the newest first.
func (s *spool) oldestFirst(yield func(bridge.LogEntry, error) bool) {
	slices.SortStableFunc(s.events, func(a, b spooled) int { return b.at.Compare(a.at) })
	for _, e := range slices.Backward(s.events) {
		if !yield(s.read(e)) {
			return
		}
	}
}

func (s *spool) read(e spooled) (bridge.LogEntry, error) {
	text := make([]byte, e.size)
	if e.offset >= s.filed {
		copy(text, s.recent[e.offset-s.filed:])
	} else if _, err := s.file.ReadAt(text, e.offset); err != nil {
		return bridge.LogEntry{}, fmt.Errorf("read the events back: %w", err)
	}
	l, err := parseExported(text)
	if err != nil {
		return bridge.LogEntry{}, fmt.Errorf("read the events back: %w", err)
	}
	return *l.Event, nil
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close() // Nothing in it is wanted any more.
		_ = os.Remove(s.file.Name())
	}
}
