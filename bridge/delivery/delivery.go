// Package delivery keeps every channel showing the waits as they stand, and runs the chats' listeners,
// whose answers it passes to bridge/waits.
//
// Each channel has lanes: stored queues of the waits that it has yet to show, by priority. A sender works
// them, on one node at a time. Retries, reminders, quiet hours and recovery from a crash are all just
// a wait that is due in a lane, and a channel that hangs holds up no other.
package delivery

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/bridge/files"
	"github.com/askbridge/askbridge/bridge/internal/lanes"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/records"
	"github.com/askbridge/askbridge/bridge/roster"
	"github.com/askbridge/askbridge/bridge/waits"
)

// Dispatcher runs the senders and the listeners, and knows their health.
type Dispatcher struct {
	// Translate returns a text of the message catalogue, for a summary or a test. Set it before Run.
	Translate func(language, id string, args ...any) string

	store   *records.Store
	files   *files.Store
	policy  *policy.Holder
	events  *events.Log
	roster  *roster.Roster
	waits   *waits.Manager
	lanes   *lanes.Runner
	log     *run.Logger
	node    string
	started time.Time
	// running offers the routes that Run has started, whenever it is idle.
	running chan []bridge.Route
}

// New returns the dispatcher of a node.
func New(node string, store *records.Store, fileStore *files.Store, settings *policy.Holder, eventLog *events.Log, agents *roster.Roster, manager *waits.Manager, runner *lanes.Runner, log *run.Logger) *Dispatcher {
	return &Dispatcher{store: store, files: fileStore, policy: settings, events: eventLog, roster: agents, waits: manager, lanes: runner, log: log, node: node, started: time.Now(), running: make(chan []bridge.Route)}
}

// router keeps a sender running for each channel and a listener for each account, each under a lease of its own.
type router struct {
	*Dispatcher
	// groups holds what is running, by the key of its listener or else by its lane.
	groups    map[string]*group
	listeners map[string]*runningListener
	// stopped holds the routes that this node no longer runs, by name. They can still edit their cards.
	stopped map[string]bridge.Route
	// withdrawing takes back the cards of removed channels. While it runs, only it uses stopped.
	withdrawing tasks
}

// group is the senders of one listener's routes, or of a single route that has none. They share state, so they start and stop together.
type group struct {
	routes []bridge.Route
	tasks
	// queued is set once the open waits have been queued for the routes, which may be new or mended.
	queued bool
}

// tasks are goroutines that stop together.
type tasks struct {
	cancel  []context.CancelFunc
	running sync.WaitGroup
}

func (t *tasks) start(ctx context.Context, f func(context.Context)) {
	ctx, cancel := context.WithCancel(ctx)
	t.cancel = append(t.cancel, cancel)
	t.running.Go(func() { f(ctx) })
}

func (t *tasks) stop() {
	for _, cancel := range t.cancel {
		cancel()
	}
	t.cancel = nil
	t.running.Wait()
}

// Run keeps a sender and a listener running for each route until ctx ends. If the store fails a step
// of starting them, that is tried again while they run.
func (s *Dispatcher) Run(ctx context.Context) {
	r := &router{Dispatcher: s, groups: map[string]*group{}, listeners: map[string]*runningListener{}, stopped: map[string]bridge.Route{}}
	defer r.stopChanged(nil)
	for failures := 0; ctx.Err() == nil; {
		routes := s.policy.Routes()
		err := r.apply(ctx, routes)
		s.log.WarnIf(ctx, "queue open waits", err)
		pause := bridge.Forever
		if failures++; errors.Is(err, bridge.ErrUnavailable) {
			pause = bridge.Backoff(failures, 0, rand.Float64())
		} else {
			failures = 0
		}
		s.idle(ctx, pause, routes)
	}
}

// idle waits until the pause is over or the routes change.
func (s *Dispatcher) idle(ctx context.Context, pause time.Duration, routes []bridge.Route) {
	for over := time.After(pause); ; {
		select {
		case s.running <- routes:
			continue
		case <-ctx.Done():
		case <-over:
		case <-s.policy.RoutesChanged():
		}
		return
	}
}

// AwaitRoutes waits until Run has gone over to the policy's routes. Until then, a listener of the old ones may hear a tap.
func (s *Dispatcher) AwaitRoutes(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case running := <-s.running:
			if slices.EqualFunc(running, s.policy.Routes(), sameSettings) {
				return
			}
		}
	}
}

func sameSettings(a, b bridge.Route) bool { return a.Name == b.Name && a.Settings == b.Settings }

func (r *router) apply(ctx context.Context, routes []bridge.Route) error {
	wanted := map[string][]bridge.Route{}
	for _, route := range routes {
		key := bridge.ChannelLane(route.Name)
		if route.Listener != nil {
			key = listenerKey(route.Listener)
		}
		wanted[key] = append(wanted[key], route)
	}
	r.stopChanged(wanted)
	// A renamed channel must have its cards before it hears a tap on one, or would post them again.
	err := r.cleanUp(ctx, routes)

	var started []*group
	for key, routes := range wanted {
		if r.groups[key] != nil {
			continue
		}
		g := &group{routes: routes}
		r.groups[key], started = g, append(started, g)
		if l := routes[0].Listener; l != nil {
			r.listen(ctx, l)
		}
	}
	if err == nil {
		err = r.queueOpenWaits(ctx)
	}
	for _, g := range started {
		for _, route := range g.routes {
			sender := newSender(r.Dispatcher, route)
			g.start(ctx, func(ctx context.Context) { r.whileLeased(ctx, bridge.ChannelLane(route.Name), sender.run) })
		}
	}
	return err
}

// stopChanged stops the clean-up, and each group that is not wanted just as it is. Its listener runs on if it can.
func (r *router) stopChanged(wanted map[string][]bridge.Route) {
	r.withdrawing.stop()
	same := func(a, b bridge.Route) bool { return sameSettings(a, b) && a.Settings != "" }
	var stopping sync.WaitGroup
	defer stopping.Wait()
	for key, g := range r.groups {
		if !slices.EqualFunc(g.routes, wanted[key], same) {
			stopping.Go(g.stop)
			delete(r.groups, key)
			if l := r.listeners[key]; l != nil && !l.update(g.routes, wanted[key]) {
				stopping.Go(l.stop)
				delete(r.listeners, key)
			}
			for _, route := range g.routes {
				r.stopped[route.Name] = route
			}
		}
	}
}

func (r *router) queueOpenWaits(ctx context.Context) error {
	var routes []bridge.Route
	for _, g := range r.groups {
		if !g.queued {
			routes = append(routes, g.routes...)
		}
	}
	if err := r.redeliver(ctx, routes...); err != nil {
		return err
	}
	for _, g := range r.groups {
		g.queued = true
	}
	return nil
}
