package bridge

import (
	"errors"
	"slices"
	"time"
)

// maxMatches bounds how many keys and sessions one wait remembers.
const maxMatches = 32

var (
	// ErrMovedOn ends an attempt to attach to a wait that has meanwhile moved on.
	ErrMovedOn = errors.New("the wait is no longer there to attach to")
	// ErrOtherKey keeps apart two decisions that read the same and have different keys, or different owners.
	ErrOtherKey = errors.New("the wait has another key")
)

// Outdated reports whether the wait has an uncollected answer that is too old for a
// repeat to take. An answer keeps for one grace, so that yesterday's yes cannot approve today's run.
func (w Wait) Outdated(grace time.Duration, now time.Time) bool {
	return w.Live() && !w.Open() && !now.Before(w.ClosedAt.Add(grace))
}

// Retire frees the wait's key and session for a new wait. Its answer can still be read by its id.
func (w Wait) Retire() Wait {
	w = w.edit()
	w.Stale = true
	return w
}

// Repeat attaches a request to the wait. fresh is the wait that the request would otherwise
// have made, and matches are more indexes by which later repeats find this one.
func (w Wait) Repeat(r Request, fresh Wait, matches []string, now time.Time) (Wait, error) {
	switch {
	case !w.Live():
		return w, ErrMovedOn
	case w.Asker.Owner != "" && w.Asker.Owner != fresh.Asker.Owner: // The credential has passed to someone else.
		return w, ErrOtherKey
	case w.Fingerprint != fresh.Fingerprint:
		return w, ErrKeyInUse
	case w.Keyed && fresh.Keyed && !slices.Contains(w.Matches, keyMatch(r.Asker, r.Key)):
		return w, ErrOtherKey
	}
	for _, match := range matches {
		if len(w.Matches) < maxMatches && !slices.Contains(w.Matches, match) {
			w = w.edit()
			w.Matches, w.Keyed = append(w.Matches, match), w.Keyed || fresh.Keyed
		}
	}
	if w.Asker.Anonymous != fresh.Asker.Anonymous {
		w = w.edit()
		w.Asker.Anonymous = fresh.Asker.Anonymous
	}
	if w.Agent.ID != fresh.Agent.ID {
		// The wait passes to the session that repeats it, so a reply to its card must too.
		w = w.edit()
		w.Agent = fresh.Agent
	}
	w, session := w.nextRound(fresh, now), fresh.Asker.Session
	if r.Attended {
		return w.Attend(session, fresh.Presence.Node, now).Follow(r.Call, now), nil
	}
	return w.setSession(session, "", now).Follow(r.Call, now), nil
}

// Reissuable reports whether the wait's client can come back to it only by sending its call
// again. MCP's revision 2026-07-28 has no sessions, and does that when a connection drops.
func (w Wait) Reissuable() bool {
	return w.Open() && w.Asker.Anonymous && !w.Keyed && w.Asker.Client != "" && w.Presence.Node != ""
}

// ReissueIndex holds the reissuable waits that ask one question through one kind of client.
func ReissueIndex(w Wait) string {
	return "reissue:" + Digest(w.Asker.Credential, w.Asker.Client, w.Asker.Host, w.Asker.Dir, w.Fingerprint)
}
