package hook

import (
	"context"
	"errors"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

const (
	// requestTimeout bounds a request for which an agent may be standing still.
	requestTimeout = 10 * time.Second
	// refusalTime is how soon a request fails where there is no server. One that takes longer has met a slow one.
	refusalTime = time.Second
)

var errSilent = errors.New("the server does not reply")

// peek returns an agent's queued messages. A server that cannot be reached has none.
// One that keeps the agent waiting is left alone from then on, until the watcher has heard from it.
func (h Hook) peek(ctx context.Context, a Agent) []bridge.Message {
	if a.ID == "" || h.silent(a) {
		return nil
	}
	messages, silent := h.tryPeek(ctx, a)
	if silent {
		h.setSilent(a, true)
	}
	return messages
}

// tryPeek gives a slow server until requestTimeout, and reports whether that has passed.
func (h Hook) tryPeek(ctx context.Context, a Agent) (_ []bridge.Message, silent bool) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	h.confirmHanded(ctx, a) // An open claim would hide the later messages.
	for ctx.Err() == nil {
		started := time.Now()
		if messages, err := h.Server.Peek(ctx, a.caller(), 0, 0); err == nil || ctx.Err() == nil && time.Since(started) < refusalTime {
			return messages, false
		}
	}
	return nil, true
}

func (h Hook) silent(a Agent) bool {
	now, _ := h.State.status(a.ID)
	return now.Silent
}

func (h Hook) setSilent(a Agent, silent bool) {
	_, _ = h.State.update(a.ID, func(s status) status { // The next request finds it out again.
		s.Silent = silent
		return s
	})
}
