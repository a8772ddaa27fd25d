package presence

import (
	"context"
	"errors"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// Sessions are checked when one may have fallen silent, but within these bounds. The longer one covers a change of the grace.
const shortestSessionSweep, longestSessionSweep = time.Second, 10 * time.Second

// change is a session whose waits must be updated to match it.
type change struct {
	caller bridge.Caller
	entry  *session
	// With neither set, the session is alive.
	left, silent bool
}

// changes returns the sessions that have left, been silent for the given time, or gone
// stale, and how soon another can have been silent that long.
func (t *Tracker) changes(silence time.Duration) (changes []change, next time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now, next := time.Now(), silence
	quiet := func(e *session) bool { return e == nil || e.holds == 0 && e.calls == 0 && now.Sub(e.heard) >= silence }
	for c, e := range t.sessions {
		if left := silence - now.Sub(e.heard); left > 0 {
			next = min(next, left)
		}
		silent := quiet(e) && quiet(t.sessions[connectionOf(c)])
		if e.left || silent || e.stale {
			changes = append(changes, change{c, e, e.left, silent})
			e.stale, e.left = false, e.left || silent
		}
	}
	return changes, next
}

// finish forgets a session that has gone, or keeps a change that failed for the next sweep.
func (t *Tracker) finish(c change, err error) {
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
func (t *Tracker) runSessions(ctx context.Context) {
	for pause := shortestSessionSweep; run.Sleep(ctx, pause, t.changed); {
		select {
		case <-t.draining:
			return // Connections drop now because this node is going, not their agents.
		default:
		}
		t.forgetClosed()
		changes, next := t.changes(max(t.policy.Policy().Grace, shortestSessionSweep))
		err := run.Parallel(changes, func(c change) error {
			err := t.syncSession(ctx, c)
			t.finish(c, err)
			return err
		})
		if t.log.WarnIf(ctx, "record a session's state", err); err != nil {
			next = 0
			// Some have not been tried, and one that has does no harm a second time.
			for _, c := range changes {
				t.finish(c, err)
			}
		}
		pause = min(max(next, shortestSessionSweep), longestSessionSweep)
	}
}

func (t *Tracker) syncSession(ctx context.Context, c change) error {
	f := func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		switch {
		case w.Asker.Session != c.caller.Session:
			return w, nil
		case !c.left && !c.silent:
			return w.Attend(c.caller.Session, t.node, now), nil
		case c.left || w.Presence.Node == t.node:
			// Silence here says nothing of a session that has moved to another node.
			return w.Leave(t.policy.Policy().Grace, now), nil
		default:
			return w, nil
		}
	}
	_, open := t.store.UpdateAll(ctx, bridge.SessionIndex(bridge.Pending, c.caller.Credential, c.caller.Session), f)
	_, answered := t.store.UpdateAll(ctx, bridge.SessionIndex(bridge.Answered, c.caller.Credential, c.caller.Session), f)
	return errors.Join(open, answered)
}
