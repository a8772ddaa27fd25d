package bridge

import (
	"context"
	"errors"
	"iter"
	"sync"
	"time"
)

const (
	// subscriberBacklog is how far a subscriber may fall behind before it is dropped.
	subscriberBacklog = 4096
	// refusalsPerMinute keeps a flood of refused requests from filling the disk.
	refusalsPerMinute = 120
)

// Record adds an entry to the event log. What it describes has already happened,
// so a failure is only reported to the node's own log.
func (s *Service) Record(ctx context.Context, e LogEntry) {
	e.At = clock()
	ctx = context.WithoutCancel(ctx)
	s.warn(ctx, "write to the event log", s.store.Append(ctx, e), "type", e.Type)
}

// RecordRefusal is Record for things that an outsider can cause at will. Each type
// is also written to the node's log, and is limited to 120 entries a minute.
func (s *Service) RecordRefusal(ctx context.Context, e LogEntry) {
	if s.refusals.take(e.Type, refusalsPerMinute, time.Now()) {
		s.log.Warn("refused", "type", e.Type, "wait", e.WaitID, "detail", e.Data)
		s.Record(ctx, e)
	}
}

// Log yields the event log, newest first, without any entry that cannot be decoded.
func (s *Service) Log(ctx context.Context) iter.Seq2[LogEntry, error] {
	return func(yield func(LogEntry, error) bool) {
		for entry, err := range s.store.Log(ctx) {
			if errors.Is(err, ErrDamaged) {
				s.warn(ctx, "skip an event", err)
			} else if !yield(entry, err) {
				return
			}
		}
	}
}

// Subscribe returns the log's entries as any node writes them. The channel is
// closed when some may have been missed; read the state afresh and subscribe again.
func (s *Service) Subscribe() (entries <-chan *LogEntry, cancel func()) {
	t := &s.subscribers
	ch := make(chan *LogEntry, subscriberBacklog)
	t.mu.Lock()
	defer t.mu.Unlock()
	setIn(&t.channels, ch, true)
	return ch, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.channels, ch)
	}
}

type subscriberTable struct {
	mu       sync.Mutex
	channels map[chan *LogEntry]bool
}

func (t *subscriberTable) send(entries []LogEntry) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := range entries {
		for ch := range t.channels {
			select {
			case ch <- &entries[i]:
			default:
				close(ch)
				delete(t.channels, ch)
			}
		}
	}
}

func (t *subscriberTable) dropAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for ch := range t.channels {
		close(ch)
	}
	clear(t.channels)
}

// quota counts events of each type in windows of a minute.
type quota struct {
	mu    sync.Mutex
	since time.Time
	used  map[EventType]int
}

func (q *quota) take(t EventType, limit int, now time.Time) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if now.Sub(q.since) >= time.Minute {
		q.since, q.used = now, map[EventType]int{}
	}
	q.used[t]++
	return q.used[t] <= limit
}
