// Package presence knows whether the agent behind a wait is still there.
//
// Each node tracks its own sessions in memory, and one lease in the store vouches for them all. When a
// session closes or falls silent, or its node dies, its waits are marked as gone and their grace begins.
package presence

import (
	"context"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/records"
)

// Tracker follows the sessions that talk to this node, and checks on the other nodes.
// A session "a/b" is a conversation on the connection "a": it lives while that does, and leaves with it.
type Tracker struct {
	store   *records.Store
	policy  *policy.Holder
	log     *run.Logger
	node    string
	started time.Time

	draining chan struct{}
	drain    func()

	mu       sync.Mutex
	sessions map[bridge.Caller]*session
	changed  run.Signal
}

// New returns the tracker of a node.
func New(node string, store *records.Store, settings *policy.Holder, log *run.Logger) *Tracker {
	draining := make(chan struct{})
	return &Tracker{
		store: store, policy: settings, log: log, node: node, started: time.Now(),
		draining: draining, drain: sync.OnceFunc(func() { close(draining) }),
		sessions: map[bridge.Caller]*session{}, changed: run.NewSignal(),
	}
}

// Run keeps the stored waits in step with their sessions until ctx ends.
func (t *Tracker) Run(ctx context.Context) { run.All(ctx, t.runSessions, t.runNodes) }

// Node returns this node's id.
func (t *Tracker) Node() string { return t.node }

// Drain begins a shutdown. Blocked calls return at once, and connections that drop from now on say nothing of their agents.
func (t *Tracker) Drain() { t.drain() }

// Draining is closed by Drain.
func (t *Tracker) Draining() <-chan struct{} { return t.draining }

// Notice has sessions checked again when another node has taken them for gone, or may have.
func (t *Tracker) Notice(n bridge.Notice) {
	if n.Missed {
		t.recheck(func(bridge.Caller) bool { return true })
	}
	for _, entry := range n.Log {
		if entry.Type == bridge.EventGone {
			t.recheck(func(c bridge.Caller) bool { return c.Session == entry.Session })
		}
	}
}
