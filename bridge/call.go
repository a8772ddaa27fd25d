package bridge

import (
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

// Resuming returns the caller as it stands to a wait whose id it has given. An agent that asked
// before the server had keys comes back with one, and is still that wait's asker.
func (c Caller) Resuming(w Wait) Caller {
	if w.Keyless && c.Confined {
		c.Credential = w.Asker.Credential
	}
	return c
}

// Caller returns the asker as the maker of a call.
func (a Asker) Caller() Caller { return Caller{Credential: a.Credential, Session: a.Session} }

// AskedBy reports whether c asked w, at first or by a repeat.
func (w Wait) AskedBy(c Caller) bool {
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

// Check refuses ids that are too long, or not on one line.
func (c Call) Check() error {
	return checkLines(line{"call", c.ID, MaxLabel}, line{"sessionId", c.Caller.Session, MaxLabel})
}

// Listening reports whether the call's client may still read its result.
func (c Call) Listening(now time.Time) bool { return c.GivesUp.IsZero() || now.Before(c.GivesUp) }

// Counts are the sizes of things, for health checks.
type Counts struct {
	Open, Closed int
	// Sessions counts those that are alive on this node.
	Sessions int
}
