package roster

import (
	"context"
	"strings"
	"sync"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// cacheSize holds the cache to a few megabytes.
const cacheSize = 16384

// cache remembers agents until a notice says that they have changed. A copy may be a moment
// out of date, so it only ever decides that there is nothing to do yet.
type cache struct {
	mu     sync.Mutex
	agents map[string]bridge.Agent
	// notices counts those about agents, so that a read which one overtook is not kept.
	notices int
	// changed is closed by the next notice about a message.
	changed chan struct{}
}

func (r *Roster) cached(ctx context.Context, id string) (bridge.Agent, error) {
	c := &r.cache
	c.mu.Lock()
	a, ok := c.agents[id]
	before := c.notices
	if c.mu.Unlock(); ok {
		return a, nil
	}
	a, err := r.read(ctx, id)
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.agents) >= cacheSize {
		clear(c.agents)
	}
	if err == nil && c.notices == before {
		run.Set(&c.agents, id, a)
	}
	return a, err
}

// Notice forgets the agents that a write on any node has changed, and wakes whoever waits for a message.
func (r *Roster) Notice(n bridge.Notice) {
	if !n.Missed && len(n.Documents) == 0 {
		return
	}
	c := &r.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	c.notices++
	wake := n.Missed
	if n.Missed {
		clear(c.agents)
	}
	for _, key := range n.Documents {
		if id, ok := strings.CutPrefix(key, bridge.DocumentKey(agentKind, "")); ok {
			delete(c.agents, id)
		}
		if strings.HasPrefix(key, bridge.DocumentKey(listedKind, "")) {
			r.joined.Wake()
		}
		wake = wake || strings.HasPrefix(key, messageKind(""))
	}
	if wake && c.changed != nil {
		close(c.changed)
		c.changed = nil
	}
}

// MessagesChanged returns a channel that is closed when any message is next sent, given back or settled, on any node.
// Get it before reading, or a change that lands between the two is missed.
func (r *Roster) MessagesChanged() <-chan struct{} {
	c := &r.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.changed == nil {
		c.changed = make(chan struct{})
	}
	return c.changed
}
