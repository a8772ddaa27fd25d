package bridge

import (
	"context"
	"time"
)

// Redraw has a channel sync each open wait that it shows, though none has changed.
// It is for a channel whose destination has moved.
func (s *Service) Redraw(ctx context.Context, channel string) error {
	_, err := s.updateAll(ctx, indexOpen, func(w Wait, _ time.Time) (Wait, error) { return w.redraw(channel), nil })
	return err
}

// digestKind holds the Route.Digest that each channel last ran with.
const digestKind = "stamps"

func (s *Service) redrawIfChanged(ctx context.Context, route Route) error {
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

func (w Wait) redraw(channel string) Wait {
	d := w.Deliveries[channel]
	if !w.Open() || d.Receipt.Empty() {
		return w
	}
	d.Redraws++
	return w.withDelivery(channel, d)
}
