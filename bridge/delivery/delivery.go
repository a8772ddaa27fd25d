// Package delivery keeps every channel showing the waits as they stand, and runs the chats' listeners.
//
// Each channel has lanes: stored queues of the waits that it has yet to show, by priority. A sender works
// them, on one node at a time. Retries, reminders, quiet hours and recovery from a crash are all just
// a wait that is due in a lane, and a channel that hangs holds up no other.
package delivery

import (
	"time"

	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/bridge/internal/lanes"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/records"
	"github.com/askbridge/askbridge/bridge/waits"
)

// Dispatcher runs the senders and the listeners, and knows their health.
type Dispatcher struct {
	// Translate returns a text of the message catalogue, for the summary of a flood. Set it before Run.
	Translate func(language, id string, args ...any) string

	store   *records.Store
	policy  *policy.Holder
	events  *events.Log
	waits   *waits.Manager
	lanes   *lanes.Runner
	log     *run.Logger
	node    string
	started time.Time
}

// New returns the dispatcher of a node.
func New(node string, store *records.Store, settings *policy.Holder, eventLog *events.Log, manager *waits.Manager, runner *lanes.Runner, log *run.Logger) *Dispatcher {
	return &Dispatcher{store: store, policy: settings, events: eventLog, waits: manager, lanes: runner, log: log, node: node, started: time.Now()}
}
