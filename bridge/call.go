package bridge

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"
)

// Forever is the Block of a Call that waits for as long as the wait is open.
const Forever = time.Duration(math.MaxInt64)

// Caller is who is looking at a wait.
type Caller struct {
	Credential string
	// Session may be empty.
	Session string
	// Confined keeps the caller to the waits that its credential asked.
	Confined bool
}

// Sees reports whether the caller may read w.
func (c Caller) Sees(w Wait) bool { return !c.Confined || c.Credential == w.Asker.Credential }

// resuming returns the caller as it stands to a wait whose id it has given. An agent that asked
// before the server had keys comes back with one, and is still that wait's asker.
func (c Caller) resuming(w Wait) Caller {
	if w.Keyless && c.Confined {
		c.Credential = w.Asker.Credential
	}
	return c
}

func (a Asker) caller() Caller { return Caller{Credential: a.Credential, Session: a.Session} }

// askedBy reports whether c asked w, at first or by a repeat.
func (w Wait) askedBy(c Caller) bool {
	return c.Credential == w.Asker.Credential && (c.Session == w.Asker.Session ||
		c.Session != "" && slices.Contains(w.Matches, sessionMatch(c.Credential, c.Session, w.Fingerprint)))
}

// Call is one look at a wait.
type Call struct {
	// ID tells this call from the ones before and after it.
	ID     string
	WaitID string
	Caller Caller
	// Block is the longest that the call waits for the wait to close.
	Block time.Duration
	// GivesUp is when the client is known to stop listening without saying so.
	// From then on the call leaves the answer uncollected. Zero is never.
	GivesUp time.Time
	// Continued is set when the call has looked before, as one made of several
	// requests has. It then replaces no call that came since.
	Continued bool
	// Alone leaves the session's other uncollected answers out of the result, which saves a read.
	Alone bool
}

func (c Call) listening(now time.Time) bool { return c.GivesUp.IsZero() || now.Before(c.GivesUp) }

// Await blocks until the wait closes or is in overtime, the call's time is up or the node
// drains, and returns the wait as it then stands. If the caller is the asker, an answer is marked
// collected before it is returned; call Abandon if it then fails to reach the agent.
// When ctx ends, so does the call, but never the wait.
func (s *Service) Await(ctx context.Context, c Call) (Wait, error) { return s.Begin(ctx, c).end(ctx) }

// look is what a call does to the wait each time that it reads it.
func (o *Ongoing) look(first bool) transition {
	s, c, visit := o.service, o.call, o.visit
	return func(w Wait, now time.Time) (Wait, error) {
		// An agent that restarts and still knows the id takes back what its old session left.
		adopts := w.Gone() && c.Caller.Credential == w.Asker.Credential && c.Caller.Session != "" && !visit.left()
		if !adopts && !w.askedBy(c.Caller) {
			return w, nil
		}
		if first || adopts {
			w = w.attend(c.Caller.Session, s.node, now)
			// A glance at an open wait does not replace a call that is blocked on it.
			if (c.Block > 0 || !w.Open()) && (!c.Continued || w.Call == "") {
				w = w.follow(c.ID, now)
			}
		}
		if w.Call == "" && w.Abandoned != "" && w.Abandoned != c.ID && c.Block > 0 {
			// The call that replaced this one was canceled. A client that says so would have canceled this one too.
			w = w.follow(c.ID, now)
		}
		switch {
		case c.listening(now):
			return w.collect(c.ID, now), nil
		case w.Live() && !w.Open():
			return w.abandon(c.ID, now), nil
		default:
			return w, nil
		}
	}
}

// Abandon says that a call's result did not reach the agent, so that an answer
// which it collected is there for the next call, or for a repeat.
func (s *Service) Abandon(ctx context.Context, c Call) error {
	keepMatches := true
	for {
		_, err := s.update(ctx, c.WaitID, func(w Wait, now time.Time) (Wait, error) {
			if c.Caller.resuming(w).Credential != w.Asker.Credential {
				return w, ErrNotFound
			}
			if w = w.abandon(c.ID, now); !keepMatches {
				w.Matches = nil
			}
			return w, nil
		})
		// The question was asked anew meanwhile, and repeats now belong to that wait.
		if _, taken := errors.AsType[*FullError](err); !taken || !keepMatches {
			return err
		}
		keepMatches = false
	}
}
