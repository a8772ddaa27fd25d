package waits

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// catchUpPoll is how often the clock retries a deadline that is held until the listeners have caught up.
const catchUpPoll = 100 * time.Millisecond

// runClock closes waits as their time runs out, and gives them to covers. Every node runs it: doing either
// twice does no harm, so it needs no lease.
func (m *Manager) runClock(ctx context.Context) {
	m.lanes.Run(ctx, m.lanes.OneByOne(bridge.ClockLane, run.BatchSize, func(ctx context.Context, id string) error {
		held := false
		// Update ticks before any transition, which leaves only the cards that asked to be redrawn.
		w, err := m.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
			held = w.Overdue(now)
			return w.RedrawDue(now), nil
		})
		if err == nil && !held && w.CoverDue(run.Now()) {
			return m.cover(ctx, w)
		}
		if err == nil && held {
			return &bridge.ThrottledError{After: catchUpPoll}
		}
		return err
	}))
}

const (
	// A node reads the wall clock every heartbeat, so two readings that are shortestGap apart show that it did not run.
	heartbeat   = time.Second
	shortestGap = 3 * time.Second
	// catchUpLimit is the longest that a deadline waits for the listeners after a gap.
	catchUpLimit = 30 * time.Second
)

// gapDetector notices that the node has not been running, as when it has just started
// or its laptop has slept. Replies sent meanwhile are still with the chat services.
type gapDetector struct {
	mu       sync.Mutex
	lastSeen time.Time
	current  *gap
}

// gap describes the node since it last woke.
type gap struct {
	wokeAt time.Time
	// untilNext ends at the next gap.
	untilNext context.Context
	end       context.CancelFunc
	// caughtUp holds the listeners that have since read all that was waiting, by name.
	caughtUp sync.Map
}

// latest returns the latest gap, which may be one that this very call notices.
func (d *gapDetector) latest() *gap {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := run.Now()
	if now.Sub(d.lastSeen) >= shortestGap {
		if d.current != nil {
			d.current.end()
		}
		d.current = &gap{wokeAt: now}
		d.current.untilNext, d.current.end = context.WithCancel(context.Background())
	}
	d.lastSeen = now
	return d.current
}

func (m *Manager) runHeartbeat(ctx context.Context) {
	for run.Sleep(ctx, heartbeat, nil) {
		m.gaps.latest()
	}
}

// Listening is for a listener that is about to connect. ctx ends at the next gap, when its connection
// is likely dead and would take long to show it. It calls caughtUp once it has read all that was waiting.
func (m *Manager) Listening(name string) (ctx context.Context, caughtUp func()) {
	g := m.gaps.latest()
	return g.untilNext, func() { g.caughtUp.Store(name, true) }
}

// catchingUp reports whether a listener may still bring a reply to w that was sent during a gap.
func (m *Manager) catchingUp(w bridge.Wait, now time.Time) bool {
	g := m.gaps.latest()
	return now.Sub(g.wokeAt) < catchUpLimit && slices.ContainsFunc(m.policy.Routes(), func(r bridge.Route) bool {
		if r.Listener == nil || w.Deliveries[r.Name].Receipt.Empty() {
			return false
		}
		_, caughtUp := g.caughtUp.Load(r.Listener.Name())
		return !caughtUp
	})
}

// Tick is [bridge.Wait.Tick], unless a reply that was sent in time may yet arrive.
func (m *Manager) Tick(w bridge.Wait, now time.Time) bridge.Wait {
	if ticked := w.Tick(now); ticked.Version != w.Version && !m.catchingUp(w, now) {
		return ticked
	}
	return w
}
