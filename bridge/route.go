package bridge

import (
	"cmp"
	"context"
	"time"
)

// Routes returns the channels that this node serves.
func (s *Service) Routes() []Route { return *s.routes.Load() }

// SetRoutes replaces the channels that this node serves. A new one is sent the open waits, and
// one whose [Route.Settings] are as they were runs on undisturbed.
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
