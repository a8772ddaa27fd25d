package delivery

import (
	"context"
	"errors"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// mayShow reports whether the channel may be sent w. People and rules can have changed since it was queued.
func (s *sender) mayShow(w bridge.Wait) bool { return s.policy.ChannelReach(s.route).Sees(w) }

// recall withdraws the cards of a wait that the channel may no longer show, and forgets the delivery.
// The last edit has none of the wait's text, since the channel may have a new reader.
func (s *sender) recall(ctx context.Context, w bridge.Wait) error {
	name, plan := s.route.Name, s.route.Plan
	plan.Detail = bridge.DetailLink
	var a bridge.Attempt
	// A program would take that edit for the end of the wait.
	if d := w.Deliveries[name]; !d.Receipt.Empty() && w.Status != bridge.Notified && !s.route.Program {
		a = s.attempt(ctx, w.LastView(name, plan, run.Now()), d.Cards(), false)
	}
	_, err := s.store.Update(context.WithoutCancel(ctx), w.ID, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		if _, permanent := errors.AsType[*bridge.PermanentError](a.Err); a.Err != nil && !permanent {
			a.Shown = w.Rev() + w.Deliveries[name].Redraws
			return w.Synced(name, a, now), nil
		}
		// The wait may have come back within reach meanwhile, and then needs a new card.
		if w = w.WithoutDelivery(name); w.Open() && s.mayShow(w) {
			w = w.Redeliver(name, s.route.Plan)
		}
		return w, nil
	})
	if throttled, ok := errors.AsType[*bridge.ThrottledError](a.Err); ok {
		return throttled
	}
	return err
}
