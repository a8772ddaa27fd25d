package waits

import (
	"context"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// ReviewCovers has the clock decide anew which open waits go to a cover.
func (m *Manager) ReviewCovers(ctx context.Context) error {
	_, err := m.store.UpdateAll(ctx, bridge.IndexOpen, func(w bridge.Wait, now time.Time) (bridge.Wait, error) { return m.reviewCover(w, now), nil })
	return err
}

// reviewCover leaves alone the waits of someone with no cover, which then cost nothing.
func (m *Manager) reviewCover(w bridge.Wait, now time.Time) bridge.Wait {
	if m.policy.CoverOf(w.Asker.Owner) == "" {
		return w
	}
	return w.ReviewCover(now)
}

// cover applies [bridge.Policy.Cover] to a wait that was read as w.
func (m *Manager) cover(ctx context.Context, w bridge.Wait) (err error) {
	policy, covered := m.policy.Policy(), map[string]bool{}
	for _, name := range policy.CoverChain(w.Asker.Owner) {
		if covered[name], err = m.policy.Covered(ctx, name); err != nil {
			return err
		}
	}
	_, err = m.store.Update(ctx, w.ID, func(stored bridge.Wait, now time.Time) (bridge.Wait, error) {
		if stored.Version != w.Version {
			return stored, nil // It is still due, and a switch may have changed with it.
		}
		return m.policy.Reroute(policy.Cover(stored, m.policy.Routes(), covered, now), now), nil
	})
	return err
}
