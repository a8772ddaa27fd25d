// Package waits asks, answers, cancels, extends and expires waits. It is the one way in for every
// surface, so a rule that it applies holds for MCP, REST, the console and the chats alike.
package waits

import (
	"context"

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
