package delivery

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/records"
)

// destinationKind holds the Route.Destination that each channel last ran with.
const destinationKind = "destinations"

// cleanUp deals with the cards of channels that are no longer configured. They pass to a channel with
// the same destination, as after a rename. The others are then withdrawn in the background.
func (r *router) cleanUp(ctx context.Context, routes []bridge.Route) error {
	names, err := r.store.Names(ctx, digestKind)
	if err != nil {
		return err
	}
	gone := map[string]bridge.Route{}
	for _, name := range names {
		gone[name] = bridge.Route{Name: name}
	}
	maps.Copy(gone, r.stopped)
	for _, route := range routes {
		delete(gone, route.Name)
		delete(r.stopped, route.Name)
	}
	for _, old := range gone {
		if err := r.handOver(ctx, old, routes); err != nil {
			return err
		}
	}
	r.withdrawing.start(ctx, func(ctx context.Context) {
		for name, old := range gone {
			err := r.withdraw(ctx, old)
			if r.log.WarnIf(ctx, "withdraw the cards of a removed channel", err, "channel", name); err == nil {
				delete(r.stopped, name)
			}
		}
	})
	return nil
}

// handOver gives a channel's deliveries to the route that has taken its place, if one has.
func (r *router) handOver(ctx context.Context, old bridge.Route, routes []bridge.Route) error {
	for kind, field := range map[string]*string{digestKind: &old.Digest, destinationKind: &old.Destination} {
		if stored, err := r.store.Load(ctx, kind, old.Name); err != nil {
			return err
		} else if stored != nil {
			*field = string(stored)
		}
	}
	i := slices.IndexFunc(routes, func(to bridge.Route) bool { return to.Digest != "" && to.Digest == old.Digest })
	if i < 0 {
		i = slices.IndexFunc(routes, func(to bridge.Route) bool { return to.Destination != "" && to.Destination == old.Destination })
	}
	if i < 0 {
		return nil
	}
	// The cards of the latest closed waits may yet change, or get a late reply.
	spans := append(cardSpans(old.Name), bridge.Span{Index: bridge.IndexClosed, NewestFirst: true, Limit: records.RecentLimit})
	for _, span := range spans {
		if _, err := r.store.UpdateSpan(ctx, span, func(w bridge.Wait, _ time.Time) (bridge.Wait, error) {
			return w.HandOver(old.Name, routes[i].Name), nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// cardSpans covers the waits for which a channel has a live card, or work to do.
func cardSpans(channel string) (spans []bridge.Span) {
	for _, index := range append(bridge.ChannelLanes(channel), bridge.IndexOpen, bridge.UnsettledIndex(channel)) {
		spans = append(spans, bridge.Span{Index: index})
	}
	return spans
}

// withdraw takes the buttons off a removed channel's cards. If it cannot, it says so on another channel.
func (r *router) withdraw(ctx context.Context, old bridge.Route) error {
	// While another node serves the channel, its cards are that node's business.
	if free, err := r.store.Lease(ctx, bridge.ChannelLane(old.Name), r.node, bridge.LeaseTTL); err != nil || !free {
		return err
	}
	if _, err := r.store.Lease(ctx, bridge.ChannelLane(old.Name), r.node, 0); err != nil {
		return err
	}
	reachable, live := old.Channel != nil && !old.Program, map[string]bool{}
	for _, span := range cardSpans(old.Name) {
		for w, err := range r.store.Each(ctx, span) {
			if err != nil {
				return err
			}
			card := w.Deliveries[old.Name].Receipt
			if card.Empty() {
				continue
			}
			if reachable {
				err = r.withdrawCards(ctx, old, w)
				r.log.WarnIf(ctx, "withdraw a card", err, "channel", old.Name, "wait", w.ID)
				reachable = err == nil
			}
			if !reachable && w.Open() && len(card.Refs) > 0 {
				live[w.ID] = true
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if len(live) > 0 {
		message := fmt.Sprintf("The channel %s has been removed, and its cards no longer work. Answer its %d open question(s) here or in the console.", old.Name, len(live))
		r.log.Warn(message)
		if _, err := r.announce(ctx, old.Plan.Person, message); err != nil {
			return err
		}
	}
	return errors.Join(
		r.store.Save(ctx, digestKind, old.Name, nil), r.store.Save(ctx, destinationKind, old.Name, nil),
		r.store.Save(ctx, healthKind, bridge.ChannelLane(old.Name), nil), r.endOutage(ctx, bridge.ChannelLane(old.Name)))
}

// withdrawCards edits a wait's cards for the last time, and forgets them.
func (r *router) withdrawCards(ctx context.Context, old bridge.Route, w bridge.Wait) error {
	cards := w.Deliveries[old.Name].Cards()
	for {
		var err error
		if cards, err = syncCards(ctx, old.Channel, w.LastView(old.Name, old.Plan, run.Now()), cards, false); err == nil {
			break
		}
		if throttled, ok := errors.AsType[*bridge.ThrottledError](err); !ok || throttled.Err != nil || !run.Sleep(ctx, throttled.After, nil) {
			return err
		}
	}
	_, err := r.store.Update(context.WithoutCancel(ctx), w.ID, func(w bridge.Wait, _ time.Time) (bridge.Wait, error) { return w.WithoutDelivery(old.Name), nil })
	return err
}
