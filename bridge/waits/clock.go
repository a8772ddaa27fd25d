package waits

import (
	"context"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// catchUpPoll is how often the clock looks again at a deadline that waits for the listeners.
const catchUpPoll = 100 * time.Millisecond

// runClock closes waits as their time runs out. Every node runs it: closing a wait
// twice does no harm, so it needs no lease.
func (m *Manager) runClock(ctx context.Context) {
	m.lanes.Run(ctx, m.lanes.OneByOne(bridge.ClockLane, run.BatchSize, func(ctx context.Context, id string) error {
		held := false
		// Update ticks before any transition, and that is all there is to do.
		_, err := m.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
			held = w.Overdue(now)
			return w, nil
		})
		if err == nil && held {
			return &bridge.ThrottledError{After: catchUpPoll}
		}
		return err
	}))
}
