package presence

import (
	"maps"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// A session's close can overtake its last requests. Each of them then looks like its return, so the close is made again.

// lateRequests is how long after a session's close such a request may still be on its way.
const lateRequests = 10 * time.Second

// StayClosed is called after a sign of life from a request. If the session has closed since the request began, it leaves again.
func (t *Tracker) StayClosed(c bridge.Caller, began time.Time) {
	c = connectionOf(c)
	t.mu.Lock()
	overtaken := t.closed[c].After(began)
	t.mu.Unlock()
	if overtaken {
		t.leave(c)
	}
}

// Dropped is called after a call whose client has gone. It may have been sent before the session closed, however late it began.
func (t *Tracker) Dropped(c bridge.Caller) {
	if _, calling := t.Active(c); !calling {
		t.StayClosed(c, time.Now().Add(-lateRequests))
	}
}

// forgetClosed forgets the closes that no request can still have been overtaken by.
func (t *Tracker) forgetClosed() {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.closed, func(_ bridge.Caller, at time.Time) bool { return time.Since(at) > lateRequests })
}
