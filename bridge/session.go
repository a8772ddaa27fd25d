package bridge

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"
)

// Sessions are checked when one may have fallen silent, but within these bounds. The longer one covers a change of the grace.
const shortestSessionSweep, longestSessionSweep = time.Second, 10 * time.Second

// Hold counts a session as alive until release is called, and brings back any of
// its waits that were marked as gone. release reports whether it was the session's
// last hold on this node.
func (s *Service) Hold(c Caller) (release func() (last bool)) { return s.sessions.hold(c) }

// Heard puts off the moment at which a session counts as silent.
func (s *Service) Heard(c Caller) { s.sessions.hear(c) }

// Leave says that a session has closed. Its cards then say that the agent has
// gone, and its waits are interrupted unless it is back within the grace.
func (s *Service) Leave(c Caller) { s.sessions.leave(c) }

// sessionTable is what this node knows of the sessions that talk to it. It lives
// in memory: the node's one lease vouches for all of them. A session "a/b" is a
// conversation on the connection "a": it lives while that does, and leaves with it.
type sessionTable struct {
	mu       sync.Mutex
	sessions map[Caller]*session
	changed  signal
}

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
func (t *sessionTable) touch(c Caller) *session {
	c.Confined = false
	entry := t.sessions[c]
	if entry == nil || entry.left {
		entry = &session{stale: entry != nil}
		setIn(&t.sessions, c, entry)
	}
	entry.heard = time.Now()
	return entry
}

func (t *sessionTable) hear(c Caller) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.touch(c)
}

func (t *sessionTable) hold(c Caller) func() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	entry := t.touch(c)
	entry.holds++
	entry.stale, entry.waiting = true, true
	t.changed.wake()
	return func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		entry.holds--
		entry.heard = time.Now()
		return entry.holds == 0
	}
}

func (t *sessionTable) leave(c Caller) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.touch(c).left = true
	for other, entry := range t.sessions {
		if other.Credential == c.Credential && strings.HasPrefix(other.Session, c.Session+"/") {
			entry.left = true
		}
	}
	t.changed.wake()
}

// recheck has a session's waits read again, because another node took it for gone.
func (t *sessionTable) recheck(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for c, entry := range t.sessions {
		if c.Session == id {
			entry.stale = true
			t.changed.wake()
		}
	}
}

func (t *sessionTable) recheckAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, entry := range t.sessions {
		entry.stale = true
	}
	t.changed.wake()
}

// visit is one call's stay in a session.
type visit struct {
	table  *sessionTable
	caller Caller
	entry  *session
}

func (t *sessionTable) enter(c Caller) visit {
	t.mu.Lock()
	defer t.mu.Unlock()
	c.Confined = false
	entry := t.touch(c)
	entry.calls++
	return visit{t, c, entry}
}

func (v visit) left() bool {
	v.table.mu.Lock()
	defer v.table.mu.Unlock()
	return v.entry.left
}

// exit ends the visit. A session with nothing left to wait for is forgotten at once.
func (v visit) exit(waiting bool) {
	v.table.mu.Lock()
	defer v.table.mu.Unlock()
	e := v.entry
	e.calls--
	e.heard, e.waiting = time.Now(), e.waiting || waiting
	if e.calls == 0 && !e.waiting && !e.left && v.table.sessions[v.caller] == e {
		delete(v.table.sessions, v.caller)
	}
}

// chore is a session whose waits must be brought in line with it.
type chore struct {
	caller Caller
	entry  *session
	// With neither set, the session is alive.
	left, silent bool
}

// chores returns the sessions that have left, been silent for the given time, or gone
// stale, and how soon another can have been silent that long.
func (t *sessionTable) chores(silence time.Duration) (chores []chore, next time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now, next := time.Now(), silence
	quiet := func(e *session) bool { return e == nil || e.holds == 0 && e.calls == 0 && now.Sub(e.heard) >= silence }
	for c, e := range t.sessions {
		if left := silence - now.Sub(e.heard); left > 0 {
			next = min(next, left)
		}
		connection, _, _ := strings.Cut(c.Session, "/")
		silent := quiet(e) && quiet(t.sessions[Caller{Credential: c.Credential, Session: connection}])
		if e.left || silent || e.stale {
			chores = append(chores, chore{c, e, e.left, silent})
			e.stale, e.left = false, e.left || silent
		}
	}
	return chores, next
}

// finish forgets a session that has gone, or keeps a chore that failed for the next sweep.
func (t *sessionTable) finish(c chore, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case err != nil:
		c.entry.stale = true
	case (c.left || c.silent) && t.sessions[c.caller] == c.entry:
		delete(t.sessions, c.caller)
	}
}

// runSessions writes what this node learns of its sessions into their waits.
// Silence is measured on the monotonic clock, which stands still while a laptop sleeps.
func (s *Service) runSessions(ctx context.Context) {
	for pause := shortestSessionSweep; sleep(ctx, pause, s.sessions.changed); {
		select {
		case <-s.draining:
			return // Connections drop now because this node is going, not their agents.
		default:
		}
		chores, next := s.sessions.chores(max(s.Policy().Grace, shortestSessionSweep))
		err := inParallel(chores, func(c chore) error {
			err := s.syncSession(ctx, c)
			s.sessions.finish(c, err)
			return err
		})
		if s.warn(ctx, "record a session's state", err); err != nil {
			next = 0
			// Some have not been tried, and one that has does no harm a second time.
			for _, c := range chores {
				s.sessions.finish(c, err)
			}
		}
		pause = min(max(next, shortestSessionSweep), longestSessionSweep)
	}
}

func (s *Service) syncSession(ctx context.Context, c chore) error {
	f := func(w Wait, now time.Time) (Wait, error) {
		switch {
		case w.Asker.Session != c.caller.Session:
			return w, nil
		case !c.left && !c.silent:
			return w.attend(c.caller.Session, s.node, now), nil
		case c.left || w.Presence.Node == s.node:
			// Silence here says nothing of a session that has moved to another node.
			return w.leave(s.Policy().Grace, now), nil
		default:
			return w, nil
		}
	}
	_, open := s.updateAll(ctx, sessionIndex(Pending, c.caller.Credential, c.caller.Session), f)
	_, answered := s.updateAll(ctx, sessionIndex(Answered, c.caller.Credential, c.caller.Session), f)
	return errors.Join(open, answered)
}
