package presence

import (
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

type session struct {
	holds, calls int
	heard        time.Time
	// waiting is set when the session may have a live wait with no call on it.
	waiting bool
	// stale asks for the session's waits to be read again.
	stale bool
	left  bool
}

// touch returns the session's entry, a fresh one if it had left. The caller holds the lock.
func (t *Tracker) touch(c bridge.Caller) *session {
	c.Confined = false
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

// Leave says that a session has closed. Its cards then say that the agent has
// gone, and its waits are interrupted unless it is back within the grace.
func (t *Tracker) Leave(c bridge.Caller) {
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

// Count returns the number of sessions that are alive on this node.
func (t *Tracker) Count() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.sessions)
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

// Visit keeps a session alive for as long as one of its calls lasts.
type Visit struct {
	tracker *Tracker
	caller  bridge.Caller
	entry   *session
}

// Enter begins a visit.
func (t *Tracker) Enter(c bridge.Caller) Visit {
	t.mu.Lock()
	defer t.mu.Unlock()
	c.Confined = false
	entry := t.touch(c)
	entry.calls++
	return Visit{t, c, entry}
}

// Left reports whether the session has closed since the visit began.
func (v Visit) Left() bool {
	v.tracker.mu.Lock()
	defer v.tracker.mu.Unlock()
	return v.entry.left
}

// Exit ends the visit. A session with nothing left to wait for is forgotten at once.
func (v Visit) Exit(waiting bool) {
	v.tracker.mu.Lock()
	defer v.tracker.mu.Unlock()
	e := v.entry
	e.calls--
	e.heard, e.waiting = time.Now(), e.waiting || waiting
	if e.calls == 0 && !e.waiting && !e.left && v.tracker.sessions[v.caller] == e {
		delete(v.tracker.sessions, v.caller)
	}
}
