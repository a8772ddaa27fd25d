package presence

import "github.com/askbridge/askbridge/bridge"

// requests counts the requests that a session has in progress.
type requests struct {
	count int
	// overtaken is set if the session has closed since the latest of them began.
	overtaken bool
}

// BeginRequest notes a request that may lead to a call. If the session closes
// before that call has begun, the call is no sign that it has come back.
func (t *Tracker) BeginRequest(c bridge.Caller) (end func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	c = sessionOf(c)
	t.requests[c] = requests{count: t.requests[c].count + 1}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		r := t.requests[c]
		r.count--
		if t.requests[c] = r; r.count == 0 {
			delete(t.requests, c)
		}
	}
}

// Joined says that the call has claimed its wait. If its session closed during its request, that session leaves again.
func (c ActiveCall) Joined() {
	connection := connectionOf(c.caller)
	c.tracker.mu.Lock()
	overtaken := c.tracker.requests[connection].overtaken
	c.tracker.mu.Unlock()
	if overtaken {
		c.tracker.Leave(connection)
	}
}
