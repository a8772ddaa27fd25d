package bridge

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// Routes returns the channels that this node serves.
func (s *Service) Routes() []Route { return *s.routes.Load() }

// SetRoutes replaces the channels that this node serves. A new one is sent the open waits.
func (s *Service) SetRoutes(routes []Route) {
	s.routes.Store(&routes)
	s.rerouted.wake()
}

// Retry makes a failed delivery due at once.
func (s *Service) Retry(ctx context.Context, id, channel string) (Wait, error) {
	return s.update(ctx, id, func(w Wait, _ time.Time) (Wait, error) {
		if _, routed := w.Deliveries[channel]; !routed {
			return w, invalid("channel", "is not one that this wait goes to")
		}
		return w.redeliver(channel, s.plan(channel)), nil
	})
}

func (s *Service) plan(channel string) Plan {
	for _, route := range s.Routes() {
		if route.Name == channel {
			return route.Plan
		}
	}
	return Plan{}
}

// Redeliver sends a channel each open wait that it has failed on or never had, and
// has it try again to settle the cards that it could not.
func (s *Service) Redeliver(ctx context.Context, channel string) error {
	return s.redeliver(ctx, Route{Name: channel, Plan: s.plan(channel)})
}

// redeliver is Redeliver for any number of routes, which share one pass over the open waits.
func (s *Service) redeliver(ctx context.Context, routes ...Route) error {
	if len(routes) == 0 {
		return nil
	}
	to := func(routes ...Route) transition {
		return func(w Wait, _ time.Time) (Wait, error) {
			for _, route := range routes {
				w = w.redeliver(route.Name, route.Plan)
			}
			return w, nil
		}
	}
	_, err := s.updateAll(ctx, indexOpen, to(routes...))
	for _, route := range routes {
		_, unsettled := s.updateAll(ctx, unsettledIndex(route.Name), to(route))
		err = cmp.Or(err, unsettled)
	}
	return err
}

// runRoutes runs a lane for each channel and a listener for each account, each
// under a lease of its own, and starts over when the routes change.
func (s *Service) runRoutes(ctx context.Context) {
	for ctx.Err() == nil {
		s.rerouted.clear()
		current, stop := context.WithCancel(ctx)
		var wg sync.WaitGroup
		var listening []string
		routes := s.Routes()
		wg.Go(func() { s.runSenders(current, routes) })
		for _, route := range routes {
			if l := route.Listener; l != nil && !slices.Contains(listening, l.Name()) {
				listening = append(listening, l.Name())
				inbox := &inbox{Service: s, listener: l}
				wg.Go(func() { s.whileLeased(current, listenerKey(l), inbox.run) })
			}
		}
		select {
		case <-ctx.Done():
		case <-s.rerouted:
		}
		stop()
		wg.Wait()
	}
}

// runSenders first queues the open waits, because a channel may be new, or its settings
// mended, since they were asked. If the store fails that, it is done again beside the senders.
func (s *Service) runSenders(ctx context.Context, routes []Route) {
	err := s.redeliver(ctx, routes...)
	s.warn(ctx, "queue open waits", err)
	var wg sync.WaitGroup
	for _, route := range routes {
		sender := &sender{Service: s, route: route}
		wg.Go(func() { s.whileLeased(ctx, channelLane(route.Name), sender.run) })
	}
	for failures := 1; errors.Is(err, ErrUnavailable) && sleep(ctx, backoff(failures, 0, rand.Float64()), nil); failures++ {
		err = s.redeliver(ctx, routes...)
	}
	wg.Wait()
}
