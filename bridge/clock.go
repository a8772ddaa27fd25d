package bridge

import (
	"context"
	"time"
)

// catchUpPoll is how often the clock looks again at a deadline that waits for the listeners.
const catchUpPoll = 100 * time.Millisecond

// runClock closes waits as their time runs out. Every node runs it: closing a wait
// twice does no harm, so it needs no lease.
func (s *Service) runClock(ctx context.Context) {
	s.runLanes(ctx, s.newLane(clockLane, batchSize, func(ctx context.Context, id string) error {
		held := false
		// update ticks before any transition, and that is all there is to do.
		_, err := s.update(ctx, id, func(w Wait, now time.Time) (Wait, error) {
			held = w.overdue(now)
			return w, nil
		})
		if err == nil && held {
			return &ThrottledError{After: catchUpPoll}
		}
		return err
	}))
}
