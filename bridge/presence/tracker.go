// Package presence knows whether the agent behind a wait is still there.
//
// Each node tracks its own sessions in memory, and one lease in the store vouches for them all. When a
// session closes or falls silent, or its node dies, its waits are marked as gone and their grace begins.
package presence

import (
	"context"
	"strings"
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
	// OnLeave is told of each session that closes. It must not block.
	OnLeave func(bridge.Caller)

	store   *records.Store
	policy  *policy.Holder
	log     *run.Logger
	node    string
	started time.Time

	draining chan struct{}
	drain    func()

	mu       sync.Mutex
	sessions map[bridge.Caller]*session
	// closed holds when each session closed, for those that have lately.
	closed  map[bridge.Caller]time.Time
	changed run.Signal
}

// New returns the tracker of a node.
func New(node string, store *records.Store, settings *policy.Holder, log *run.Logger) *Tracker {
	draining := make(chan struct{})
	return &Tracker{
		store: store, policy: settings, log: log, node: node, started: time.Now(),
		draining: draining, drain: sync.OnceFunc(func() { close(draining) }),
		sessions: map[bridge.Caller]*session{}, closed: map[bridge.Caller]time.Time{}, changed: run.NewSignal(),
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

type session struct {
	// holds and calls count the open connections and the calls in progress.
	holds, calls int
	heard        time.Time
	// waiting is set when the session may have a live wait with no call on it.
	waiting bool
	// stale asks for the session's waits to be read again.
	stale bool
	left  bool
}

// sessionOf leaves out a caller's limits, which are no part of which session it is.
func sessionOf(c bridge.Caller) bridge.Caller {
	return bridge.Caller{Credential: c.Credential, Session: c.Session}
}

// connectionOf returns the session that a conversation is part of, or else the session itself.
func connectionOf(c bridge.Caller) bridge.Caller {
	connection, _, _ := strings.Cut(c.Session, "/")
	return bridge.Caller{Credential: c.Credential, Session: connection}
}

// touch returns the session's entry, or a new one if it had left. The caller holds the lock.
func (t *Tracker) touch(c bridge.Caller) *session {
	c = sessionOf(c)
	entry := t.sessions[c]
	if entry == nil || entry.left {
		entry = &session{stale: entry != nil}
		t.sessions[c] = entry
	}
	entry.heard = time.Now()
	return entry
}

// Heard puts off the moment at which a session counts as silent.
func (t *Tracker) Heard(c bridge.Caller) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.touch(c)
}

// Hold counts a session as alive until release is called, and brings back any of its waits that
// were marked as gone. release reports whether it was the session's last hold on this node.
func (t *Tracker) Hold(c bridge.Caller) (release func() (last bool)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	entry := t.touch(c)
	delete(t.closed, sessionOf(c))
	entry.holds++
	entry.stale, entry.waiting = true, true
	t.changed.Wake()
	return func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		entry.holds--
		entry.heard = time.Now()
		return entry.holds == 0
	}
}

// Active reports whether a session has a lasting connection open to this node, and whether it has a call in progress.
func (t *Tracker) Active(c bridge.Caller) (held, calling bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if entry := t.sessions[sessionOf(c)]; entry != nil && !entry.left {
		return entry.holds > 0, entry.calls > 0
	}
	return false, false
}

// Leave says that a session has closed. Its cards then say that the agent has
// gone, and its waits are interrupted unless it is back within the grace.
func (t *Tracker) Leave(c bridge.Caller) {
	t.mu.Lock()
	t.closed[sessionOf(c)] = time.Now()
	t.mu.Unlock()
	t.leave(c)
}

func (t *Tracker) leave(c bridge.Caller) {
	t.OnLeave(sessionOf(c))
	t.mu.Lock()
	defer t.mu.Unlock()
	t.touch(c).left = true
	for other, entry := range t.sessions {
		if other.Credential == c.Credential && strings.HasPrefix(other.Session, c.Session+"/") {
			entry.left = true
		}
	}
	t.changed.Wake()
}

// Count returns how many of the sessions that are alive on this node match.
func (t *Tracker) Count(match func(bridge.Caller) bool) (n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for c := range t.sessions {
		if match(c) {
			n++
		}
	}
	return n
}

// recheck has the waits of some sessions read again.
func (t *Tracker) recheck(match func(bridge.Caller) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for c, entry := range t.sessions {
		if match(c) {
			entry.stale = true
			t.changed.Wake()
		}
	}
}

// ActiveCall keeps its session alive until it ends.
type ActiveCall struct {
	tracker *Tracker
	caller  bridge.Caller
	entry   *session
}

// BeginCall notes that a session has begun a call.
func (t *Tracker) BeginCall(c bridge.Caller) ActiveCall {
	t.mu.Lock()
	defer t.mu.Unlock()
	c = sessionOf(c)
	entry := t.touch(c)
	entry.calls++
	return ActiveCall{t, c, entry}
}

// Left reports whether the session has closed since the call began.
func (c ActiveCall) Left() bool {
	c.tracker.mu.Lock()
	defer c.tracker.mu.Unlock()
	return c.entry.left
}

// End ends the call. A session with nothing left to wait for is forgotten at once.
func (c ActiveCall) End(waiting bool) {
	c.tracker.mu.Lock()
	defer c.tracker.mu.Unlock()
	e := c.entry
	e.calls--
	e.heard, e.waiting = time.Now(), e.waiting || waiting
	if e.calls == 0 && !e.waiting && !e.left && c.tracker.sessions[c.caller] == e {
		delete(c.tracker.sessions, c.caller)
	}
}
