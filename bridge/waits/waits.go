// Package waits asks, answers, cancels, extends and expires waits. It is the one way in for every
// surface, so a rule that it applies holds for MCP, REST, the console and the chats alike.
package waits

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/calls"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/bridge/files"
	"github.com/askbridge/askbridge/bridge/internal/lanes"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/presence"
	"github.com/askbridge/askbridge/bridge/records"
	"github.com/askbridge/askbridge/bridge/roster"
)

// Manager changes waits on behalf of agents and people.
type Manager struct {
	files    *files.Store
	store    *records.Store
	policy   *policy.Holder
	events   *events.Log
	presence *presence.Tracker
	roster   *roster.Roster
	calls    *calls.Waiter
	lanes    *lanes.Runner
	log      *run.Logger

	gaps     gapDetector
	closings closingLog
}

// New returns a manager. Notice must be told of the store's writes.
func New(store *records.Store, fileStore *files.Store, settings *policy.Holder, eventLog *events.Log, sessions *presence.Tracker, agents *roster.Roster, waiter *calls.Waiter, runner *lanes.Runner, log *run.Logger) *Manager {
	return &Manager{
		store: store, files: fileStore, policy: settings, events: eventLog, presence: sessions, roster: agents, calls: waiter, lanes: runner, log: log,
		closings: closingLog{missed: run.NewSignal()},
	}
}

// Run makes the changes that nobody asks for, such as expiry, until ctx ends.
func (m *Manager) Run(ctx context.Context) {
	run.All(ctx, m.runClock, m.runHeartbeat, m.runRules, m.runRepairs)
}

// updateAs is how a person changes a wait. One that is outside their reach stays as it is.
func (m *Manager) updateAs(ctx context.Context, id string, by bridge.Actor, f bridge.Transition) (bridge.Wait, error) {
	w, err := m.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		if err := m.policy.MayAct(by, w.UnderRules(m.policy.Policy(), now)); err != nil {
			return w, err
		}
		return f(w, now)
	})
	if errors.Is(err, bridge.ErrNotFound) {
		return bridge.Wait{}, err
	}
	return w, err
}

// Cancel closes an open wait with no answer.
func (m *Manager) Cancel(ctx context.Context, c bridge.Caller, id string, by bridge.Actor) error {
	_, err := m.updateAs(ctx, id, by, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		if !c.Resuming(w).Sees(w) {
			return w, bridge.ErrNotFound
		}
		return w.Cancel(by, now)
	})
	return err
}

// CancelAll cancels every open wait, and returns how many that was. A member's leaves
// alone all but their own and the common pool, even those that they approve or cover.
func (m *Manager) CancelAll(ctx context.Context, by bridge.Actor) (int, error) {
	reach := m.policy.Reach(by)
	return m.store.UpdateAll(ctx, bridge.IndexOpen, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		if a := w.Audience(); !reach.Includes(a) || !reach.All() && !a.Common() && a.Owner != by.Person {
			return w, bridge.ErrNotFound
		}
		return w.Cancel(by, now)
	})
}

// Extend adds d to the time that a wait has left. A wait with no deadline gains one.
func (m *Manager) Extend(ctx context.Context, id string, d time.Duration, by bridge.Actor) (bridge.Wait, error) {
	return m.updateAs(ctx, id, by, func(w bridge.Wait, now time.Time) (bridge.Wait, error) { return w.Extend(d, now) })
}

// Freeze stops a wait's countdown.
func (m *Manager) Freeze(ctx context.Context, id string, by bridge.Actor) (bridge.Wait, error) {
	return m.updateAs(ctx, id, by, bridge.Wait.Freeze)
}

// Unfreeze restarts a wait's countdown where it stopped.
func (m *Manager) Unfreeze(ctx context.Context, id string, by bridge.Actor) (bridge.Wait, error) {
	return m.updateAs(ctx, id, by, bridge.Wait.Unfreeze)
}

// Pick ticks or unticks an option, by position, on the card of the channel that someone is in, and has the card redrawn.
func (m *Manager) Pick(ctx context.Context, id string, step, option int, on bool, by bridge.Actor) (bridge.Wait, error) {
	return m.updateAs(ctx, id, by, func(w bridge.Wait, _ time.Time) (bridge.Wait, error) { return w.Pick(by.Via, step, option, on) })
}

// Remind has the channel that someone is in post an open wait's card once more.
func (m *Manager) Remind(ctx context.Context, id string, by bridge.Actor) (bridge.Wait, error) {
	return m.updateAs(ctx, id, by, func(w bridge.Wait, now time.Time) (bridge.Wait, error) { return w.Remind(by.Via, now) })
}

// GoTo moves a form from one step to another, for someone who may answer it.
func (m *Manager) GoTo(ctx context.Context, id string, from, to int, by bridge.Actor) (bridge.Wait, error) {
	by = m.policy.Identify(by)
	return m.updateAs(ctx, id, by, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		policy := m.policy.Policy()
		w, err := policy.Admit(w.UnderRules(policy, now), by)
		if err != nil {
			return w, err
		}
		return w.GoTo(from, to, by, now)
	})
}

// CloseAtDesk closes a wait whose prompt was dealt with at the agent's terminal. Only the
// asker vouches for the outcome, so the wait counts as canceled and approves nothing.
// DeskAnswered may later be replaced by what the answer was.
func (m *Manager) CloseAtDesk(ctx context.Context, c bridge.Caller, id string, outcome bridge.DeskOutcome) error {
	if !slices.Contains([]bridge.DeskOutcome{bridge.DeskAllowed, bridge.DeskDenied, bridge.DeskAnswered, bridge.DeskContinued, bridge.DeskMessaged, bridge.DeskGone}, outcome) {
		return bridge.Invalid("atDesk", "must be allowed, denied, answered, continued, messaged or gone")
	}
	_, err := m.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		// A member cannot vouch for a colleague's terminal.
		if !c.Sees(w) || c.Member != "" && c.Member != w.Asker.Owner && c.Credential != w.Asker.Credential {
			return w, bridge.ErrNotFound
		}
		return w.CloseAtDesk(outcome, now)
	})
	return err
}

// rulesRetry is how long after a failure the rules are applied again.
const rulesRetry = 5 * time.Second

// runRules has the cards of open waits follow each change of the rules, the people and their channels. An answer does not depend on it.
func (m *Manager) runRules(ctx context.Context) {
	for pause := bridge.Forever; run.Sleep(ctx, pause, m.policy.RulesChanged()); {
		_, err := m.store.UpdateAll(ctx, bridge.IndexOpen, m.underSettings)
		m.log.WarnIf(ctx, "apply the rules to open waits", err)
		if pause = bridge.Forever; errors.Is(err, bridge.ErrUnavailable) {
			pause = rulesRetry
		}
	}
}

// underSettings brings an open wait up to date with the rules, the people and their channels.
func (m *Manager) underSettings(w bridge.Wait, now time.Time) (bridge.Wait, error) {
	for _, route := range m.policy.Routes() {
		w = w.Release(route.Name, m.policy.PlanAt(route, now), now)
	}
	policy := m.policy.Policy()
	return m.reviewCover(m.policy.Reroute(policy.WithoutLeavers(w.UnderRules(policy, now)), w.CreatedAt), now), nil
}
