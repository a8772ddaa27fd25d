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
	store    bridge.Store
	log      *run.Logger
	refusals quota

	mu          sync.Mutex
	subscribers map[chan *bridge.LogEntry]bool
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
	if l.refusals.take(e.Type, refusalsPerMinute, time.Now()) {
		l.log.Warn("refused", "type", e.Type, "wait", e.WaitID, "detail", e.Data)
		l.Record(ctx, e)
	}
}

// Refuse logs an answer that was turned away. id may be empty.
func (l *Log) Refuse(ctx context.Context, id string, by bridge.Actor, reason string) {
	l.RecordRefusal(ctx, bridge.LogEntry{Type: bridge.EventRefused, WaitID: bridge.Head(id, bridge.MaxLabel), Data: map[string]any{
		"by": by.By, "user": by.User, "person": by.Person, "via": by.Via, "reason": reason,
	}})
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

// quota counts events of each type in windows of a minute.
type quota struct {
	mu    sync.Mutex
	since time.Time
	used  map[bridge.EventType]int
}

func (q *quota) take(t bridge.EventType, limit int, now time.Time) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if now.Sub(q.since) >= time.Minute {
		q.since, q.used = now, map[bridge.EventType]int{}
	}
	q.used[t]++
	return q.used[t] <= limit
}
