package waits

import (
	"context"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// Cancel closes an open wait with no answer.
func (m *Manager) Cancel(ctx context.Context, c bridge.Caller, id string, by bridge.Actor) error {
	_, err := m.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		if !c.Resuming(w).Sees(w) {
			return w, bridge.ErrNotFound
		}
		return w.Cancel(by, now)
	})
	return err
}

// CancelAll cancels every open wait, and returns how many that was.
func (m *Manager) CancelAll(ctx context.Context, by bridge.Actor) (int, error) {
	return m.store.UpdateAll(ctx, bridge.IndexOpen, func(w bridge.Wait, now time.Time) (bridge.Wait, error) { return w.Cancel(by, now) })
}

// Extend adds d to the time that a wait has left. A wait with no deadline gains one.
func (m *Manager) Extend(ctx context.Context, id string, d time.Duration) (bridge.Wait, error) {
	return m.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) { return w.Extend(d, now) })
}

// Freeze stops a wait's countdown.
func (m *Manager) Freeze(ctx context.Context, id string) (bridge.Wait, error) {
	return m.store.Update(ctx, id, bridge.Wait.Freeze)
}

// Unfreeze restarts a wait's countdown where it stopped.
func (m *Manager) Unfreeze(ctx context.Context, id string) (bridge.Wait, error) {
	return m.store.Update(ctx, id, bridge.Wait.Unfreeze)
}

// Pick ticks or unticks an option, by position, on one channel's card, and has the card redrawn.
func (m *Manager) Pick(ctx context.Context, id, channel string, option int, on bool) (bridge.Wait, error) {
	return m.store.Update(ctx, id, func(w bridge.Wait, _ time.Time) (bridge.Wait, error) { return w.Pick(channel, option, on) })
}

// CloseAtDesk closes a wait whose prompt was dealt with at the agent's terminal. Only the
// asker vouches for the outcome, so the wait counts as canceled and approves nothing.
// DeskAnswered may later be replaced by what the answer was.
func (m *Manager) CloseAtDesk(ctx context.Context, c bridge.Caller, id string, outcome bridge.DeskOutcome) error {
	if !slices.Contains([]bridge.DeskOutcome{bridge.DeskAllowed, bridge.DeskDenied, bridge.DeskAnswered, bridge.DeskContinued, bridge.DeskGone}, outcome) {
		return bridge.Invalid("atDesk", "must be allowed, denied, answered, continued or gone")
	}
	_, err := m.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		if !c.Sees(w) {
			return w, bridge.ErrNotFound
		}
		return w.CloseAtDesk(outcome, now)
	})
	return err
}

// runRules has the cards of open waits follow each change of the rules. An answer does not depend on it.
func (m *Manager) runRules(ctx context.Context) {
	for run.Sleep(ctx, bridge.Forever, m.policy.RulesChanged()) {
		_, err := m.store.UpdateAll(ctx, bridge.IndexOpen, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
			return w.UnderRules(m.policy.Policy(), now), nil
		})
		m.log.WarnIf(ctx, "apply the rules to open waits", err)
	}
}
