package delivery

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// router keeps a sender running for each channel and a listener for each account, each under a lease of its own.
type router struct {
	*Dispatcher
	// groups holds what is running, by groupKey.
	groups map[string]*group
	// cleanup deals with the cards of the channels that have gone.
	cleanup *cleanup
}

// group is the routes of one listener, or a single route that has none. They share state, so they start and stop together.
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

func groupKey(r bridge.Route) string {
	if r.Listener != nil {
		return listenerKey(r.Listener)
	}
	return bridge.ChannelLane(r.Name)
}

// Run keeps a sender and a listener running for each route until ctx ends. What the store fails is tried again, beside the senders.
func (s *Dispatcher) Run(ctx context.Context) {
	r := &router{Dispatcher: s, groups: map[string]*group{}, cleanup: &cleanup{Dispatcher: s}}
	defer r.stopChanged(nil)
	for failures := 0; ctx.Err() == nil; {
		err := r.apply(ctx, s.policy.Routes())
		s.log.WarnIf(ctx, "queue open waits", err)
		pause := bridge.Forever
		if failures++; errors.Is(err, bridge.ErrUnavailable) {
			pause = bridge.Backoff(failures, 0, rand.Float64())
		} else {
			failures = 0
		}
		run.Sleep(ctx, pause, s.policy.RoutesChanged())
	}
}

func (r *router) apply(ctx context.Context, routes []bridge.Route) error {
	wanted := map[string][]bridge.Route{}
	for _, route := range routes {
		wanted[groupKey(route)] = append(wanted[groupKey(route)], route)
	}
	r.stopChanged(wanted)
	// A renamed channel must have its cards before it hears a tap on one, or would post them again.
	err := r.cleanup.start(ctx, routes)

	var started []*group
	for key, routes := range wanted {
		if r.groups[key] == nil {
			r.groups[key] = &group{routes: routes}
			started = append(started, r.groups[key])
		}
	}
	for _, g := range started {
		if l := g.routes[0].Listener; l != nil {
			inbox := r.newInbox(l)
			g.start(ctx, func(ctx context.Context) { r.whileLeased(ctx, listenerKey(l), inbox.run) })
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

// stopChanged stops the clean-up, and each group that is not wanted just as it is.
func (r *router) stopChanged(wanted map[string][]bridge.Route) {
	r.cleanup.stop()
	same := func(a, b bridge.Route) bool { return a.Name == b.Name && a.Settings == b.Settings && a.Settings != "" }
	var stopping sync.WaitGroup
	defer stopping.Wait()
	for key, g := range r.groups {
		if !slices.EqualFunc(g.routes, wanted[key], same) {
			stopping.Go(g.stop)
			delete(r.groups, key)
			for _, route := range g.routes {
				run.Set(&r.cleanup.stopped, route.Name, route)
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
