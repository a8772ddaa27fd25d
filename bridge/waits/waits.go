// Package waits asks, answers, cancels, extends and expires waits. It is the one way in for every
// surface, so a rule that it applies holds for MCP, REST, the console and the chats alike.
package waits

import (
	"cmp"
	"context"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/calls"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/bridge/internal/lanes"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/presence"
	"github.com/askbridge/askbridge/bridge/records"
)

// Manager changes waits on behalf of agents and people.
type Manager struct {
	// PrepareImage checks an upload and returns it as the agent should receive it,
	// with its true Type. Its error is shown to the person. When nil, images are refused.
	PrepareImage func(bridge.Image) (bridge.Image, error)

	store    *records.Store
	policy   *policy.Holder
	events   *events.Log
	presence *presence.Tracker
	calls    *calls.Waiter
	lanes    *lanes.Runner
	log      *run.Logger

	gaps    gapDetector
	endings endingTable
}

// New returns a manager. Notice must be told of the store's writes.
func New(store *records.Store, settings *policy.Holder, eventLog *events.Log, sessions *presence.Tracker, waiter *calls.Waiter, runner *lanes.Runner, log *run.Logger) *Manager {
	return &Manager{
		store: store, policy: settings, events: eventLog, presence: sessions, calls: waiter, lanes: runner, log: log,
		endings: endingTable{missed: run.NewSignal()},
	}
}

// Run makes the changes that nobody asks for, such as expiry, until ctx ends.
func (m *Manager) Run(ctx context.Context) {
	run.All(ctx, m.runClock, m.runHeartbeat, m.runRules, m.runRepairs)
}

// update lets the clock tick before f, so that nothing slips in after a deadline that the
// clock has yet to reach. The tick is stored even if f refuses.
func (m *Manager) update(ctx context.Context, id string, f bridge.Transition) (bridge.Wait, error) {
	var refusal error
	w, err := m.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (next bridge.Wait, _ error) {
		w = m.tick(w, now)
		if next, refusal = f(w, now); refusal != nil {
			return w, nil
		}
		return next, nil
	})
	return w, cmp.Or(err, refusal)
}

// updateAll is update for each wait of an index. It skips those that f refuses, and counts the others.
func (m *Manager) updateAll(ctx context.Context, index string, f bridge.Transition) (int, error) {
	return m.store.UpdateAll(ctx, index, func(w bridge.Wait, now time.Time) (bridge.Wait, error) { return f(m.tick(w, now), now) })
}
