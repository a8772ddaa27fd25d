package waits

import (
	"context"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Grants returns the grants that hold for an agent, oldest first.
func (m *Manager) Grants(ctx context.Context, a bridge.Agent) ([]bridge.Wait, error) {
	grants, err := m.store.List(ctx, bridge.Span{Index: bridge.GrantIndex(a.ID)})
	return slices.DeleteFunc(grants, func(w bridge.Wait) bool { return !w.GrantsTo(a) }), err
}

// Revoke ends a grant, so that its agent is asked again. A wait that was never a grant is not found.
func (m *Manager) Revoke(ctx context.Context, id string, by bridge.Actor) error {
	by = m.policy.Identify(by)
	_, err := m.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		if err := m.policy.MayRevoke(by, w); err != nil {
			return w, err
		}
		return w.Revoke(by, now)
	})
	return err
}

// underGrants returns a new wait, already answered if one of its agent's grants covers it.
func (m *Manager) underGrants(ctx context.Context, fresh bridge.Wait) (bridge.Wait, error) {
	if fresh.Grantable().IsZero() {
		return fresh, nil
	}
	agent, err := m.roster.Agent(ctx, fresh.Agent.ID)
	if err != nil {
		return fresh, err
	}
	grants, err := m.Grants(ctx, agent)
	if i := slices.IndexFunc(grants, func(grant bridge.Wait) bool { return m.policy.Covers(grant, fresh) }); i >= 0 {
		return fresh.AllowedBy(grants[i]), nil
	}
	return fresh, err
}
