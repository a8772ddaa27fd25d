package delivery

import (
	"cmp"
	"context"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Retry makes a failed delivery due at once.
func (s *Dispatcher) Retry(ctx context.Context, id, channel string, by bridge.Actor) (bridge.Wait, error) {
	return s.store.Update(ctx, id, func(w bridge.Wait, _ time.Time) (bridge.Wait, error) {
		if err := s.policy.MayAct(by, w); err != nil {
			return w, err
		}
		if _, routed := w.Deliveries[channel]; !routed {
			return w, bridge.Invalid("channel", "is not one that this wait goes to")
		}
		route, _ := s.policy.Route(channel)
		return w.Redeliver(channel, route.Plan), nil
	})
}

// Redeliver sends a channel each open wait that it has failed on or never had, and
// has it try again to settle the cards that it could not. It recalls those that the channel may no longer show.
func (s *Dispatcher) Redeliver(ctx context.Context, channel string) error {
	route, _ := s.policy.Route(channel)
	return s.redeliver(ctx, route)
}

// redeliver is Redeliver for any number of routes, which share one pass over the open waits.
func (s *Dispatcher) redeliver(ctx context.Context, routes ...bridge.Route) error {
	if len(routes) == 0 {
		return nil
	}
	to := func(routes ...bridge.Route) bridge.Transition {
		return func(w bridge.Wait, _ time.Time) (bridge.Wait, error) {
			for _, route := range routes {
				if s.policy.ChannelReach(route).Sees(w) {
					w = w.Redeliver(route.Name, route.Plan)
				} else {
					w = w.Recall(route.Name)
				}
			}
			return w, nil
		}
	}
	_, err := s.store.UpdateAll(ctx, bridge.IndexOpen, to(routes...))
	for _, route := range routes {
		_, unsettled := s.store.UpdateAll(ctx, bridge.UnsettledIndex(route.Name), to(route))
		err = cmp.Or(err, unsettled)
	}
	return err
}

// Redraw has a channel sync each open wait that it shows, though none has changed.
// It is for a channel whose destination has moved.
func (s *Dispatcher) Redraw(ctx context.Context, channel string) error {
	_, err := s.store.UpdateAll(ctx, bridge.IndexOpen, func(w bridge.Wait, _ time.Time) (bridge.Wait, error) { return w.Redraw(channel), nil })
	return err
}

// digestKind holds the Route.Digest that each channel last ran with.
const digestKind = "stamps"

func (s *Dispatcher) redrawIfChanged(ctx context.Context, route bridge.Route) error {
	if err := s.store.Save(ctx, destinationKind, route.Name, []byte(route.Destination)); err != nil {
		return err
	}
	last, err := s.store.Load(ctx, digestKind, route.Name)
	if err != nil || string(last) == route.Digest {
		return err
	}
	if err := s.Redraw(ctx, route.Name); err != nil {
		return err
	}
	return s.store.Save(ctx, digestKind, route.Name, []byte(route.Digest))
}
