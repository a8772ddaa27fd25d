// Package events writes the event log, which is the audit trail, and streams it to subscribers.
package events

import (
	"context"
	"errors"
	"iter"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

const (
	// subscriberBacklog is how far a subscriber may fall behind before it is dropped.
	subscriberBacklog = 4096
	// refusalsPerMinute keeps a flood of refused requests from filling the disk.
	refusalsPerMinute = 120
)

// Log is the stored event log. The events of a wait are written with the wait itself, and only pass through here.
type Log struct {
	// Describers has, by group, the stored settings whose changes are logged with their values. Set it before any is saved.
	Describers map[string]Describer

	store bridge.Store
	log   *run.Logger

	mu          sync.Mutex
	subscribers map[chan *bridge.LogEntry]bool
	// refusals counts those of each type in the minute that began at refusalsSince.
	refusals      map[bridge.EventType]int
	refusalsSince time.Time
}

// New returns the log in a store. Notice must be told of the store's writes.
func New(store bridge.Store, log *run.Logger) *Log {
	return &Log{store: store, log: log, subscribers: map[chan *bridge.LogEntry]bool{}}
}

// Record adds an entry to the event log. What it describes has already happened,
// so a failure is only reported to the node's own log.
func (l *Log) Record(ctx context.Context, e bridge.LogEntry) {
	e.At = run.Now()
	ctx = context.WithoutCancel(ctx)
	l.log.WarnIf(ctx, "write to the event log", l.store.Append(ctx, e), "type", e.Type)
}

// RecordRefusal is Record for things that an outsider can cause at will. Each type
// is also written to the node's log, and is limited to 120 entries a minute.
func (l *Log) RecordRefusal(ctx context.Context, e bridge.LogEntry) {
	l.mu.Lock()
	if time.Since(l.refusalsSince) >= time.Minute {
		l.refusalsSince, l.refusals = time.Now(), map[bridge.EventType]int{}
	}
	l.refusals[e.Type]++
	count := l.refusals[e.Type]
	l.mu.Unlock()
	if count <= refusalsPerMinute {
		l.log.Warn("refused", "type", e.Type, "wait", e.WaitID, "detail", e.Data)
		l.Record(ctx, e)
	}
}

// Refuse logs an answer that was turned away. id may be empty.
func (l *Log) Refuse(ctx context.Context, id string, by bridge.Actor, reason string) {
	l.RecordRefusal(ctx, bridge.Refused(id, by, reason))
}

// Entries yields the event log, newest first, without any entry that cannot be decoded.
func (l *Log) Entries(ctx context.Context) iter.Seq2[bridge.LogEntry, error] {
	return func(yield func(bridge.LogEntry, error) bool) {
		for entry, err := range l.store.Log(ctx) {
			if errors.Is(err, bridge.ErrDamaged) {
				l.log.WarnIf(ctx, "skip an event", err)
			} else if !yield(entry, err) {
				return
			}
		}
	}
}

// Subscribe returns the log's entries as any node writes them. The channel is
// closed when some may have been missed; read the state afresh and subscribe again.
func (l *Log) Subscribe() (entries <-chan *bridge.LogEntry, cancel func()) {
	ch := make(chan *bridge.LogEntry, subscriberBacklog)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.subscribers[ch] = true
	return ch, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.subscribers, ch)
	}
}

// Notice passes a write's entries on to the subscribers, and drops any subscriber that has missed some.
func (l *Log) Notice(n bridge.Notice) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for ch := range l.subscribers {
		// Only this method sends, so the room that it sees is still there below.
		if n.Missed || len(ch)+len(n.Log) > cap(ch) {
			close(ch)
			delete(l.subscribers, ch)
			continue
		}
		for i := range n.Log {
			ch <- &n.Log[i]
		}
	}
}
