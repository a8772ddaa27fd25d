package waits

import (
	"context"
	"errors"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// replace clears the way for fresh, whose session has moved on from the waits that
// it left between rounds. If one of those has been answered it is returned, since
// the agent must hear that first. Otherwise they close, and fresh is returned: quiet
// if it takes another's place, as the person has been called already.
func (m *Manager) replace(ctx context.Context, fresh bridge.Wait) (bridge.Wait, error) {
	var left []bridge.Wait
	// A wait that is answered between the two reads is in the second.
	for _, status := range []bridge.Status{bridge.Pending, bridge.Answered} {
		waits, err := m.store.List(ctx, bridge.Span{Index: bridge.SessionIndex(status, fresh.Asker.Credential, fresh.Asker.Session)})
		if err != nil {
			return bridge.Wait{}, err
		}
		left = append(waits, left...)
	}
	for _, w := range left {
		if !w.BetweenRounds() {
			continue
		}
		w, err := m.store.Update(ctx, w.ID, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
			return w.Supersede(m.policy.Policy().Grace, now)
		})
		switch {
		case errors.Is(err, bridge.ErrMovedOn) || errors.Is(err, bridge.ErrNotFound):
		case err != nil || w.Status == bridge.Answered:
			return w, err
		default:
			fresh.Quiet = true
		}
	}
	return fresh, nil
}
