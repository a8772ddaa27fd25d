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

// cleanup deals with the cards of channels that are no longer configured. They pass to
// a channel with the same destination, as after a rename. Otherwise they are withdrawn.
type cleanup struct {
	*Dispatcher
	tasks
	// stopped holds the routes that this node has run, by name. They can still edit their cards.
	stopped map[string]bridge.Route
}

// start hands over the cards of renamed channels, and then withdraws the others in the background.
func (c *cleanup) start(ctx context.Context, routes []bridge.Route) error {
	names, err := c.store.Names(ctx, digestKind)
	if err != nil {
		return err
	}
	gone := map[string]bridge.Route{}
	for _, name := range names {
		gone[name] = bridge.Route{Name: name}
	}
	maps.Copy(gone, c.stopped)
	for _, route := range routes {
		delete(gone, route.Name)
		delete(c.stopped, route.Name)
	}
	for _, old := range gone {
		if err := c.handOver(ctx, old, routes); err != nil {
			return err
		}
	}
	if len(gone) > 0 {
		c.tasks.start(ctx, func(ctx context.Context) {
			for name, old := range gone {
				err := c.withdraw(ctx, old)
				if c.log.WarnIf(ctx, "withdraw the cards of a removed channel", err, "channel", name); err == nil {
					delete(c.stopped, name)
				}
			}
		})
	}
	return nil
}

// handOver gives a channel's deliveries to the route that has taken its place, if one has.
func (c *cleanup) handOver(ctx context.Context, old bridge.Route, routes []bridge.Route) error {
	for kind, field := range map[string]*string{digestKind: &old.Digest, destinationKind: &old.Destination} {
		if stored, err := c.store.Load(ctx, kind, old.Name); err != nil {
			return err
		} else if stored != nil {
			*field = string(stored)
		}
	}
	i := slices.IndexFunc(routes, func(r bridge.Route) bool { return r.Digest != "" && r.Digest == old.Digest })
	if i < 0 {
		i = slices.IndexFunc(routes, func(r bridge.Route) bool { return r.Destination != "" && r.Destination == old.Destination })
	}
	if i < 0 {
		return nil
	}
	// The cards of the latest closed waits may yet change, or get a late reply.
	spans := append(cardSpans(old.Name), bridge.Span{Index: bridge.IndexClosed, NewestFirst: true, Limit: records.RecentLimit})
	for _, span := range spans {
		if _, err := c.store.UpdateSpan(ctx, span, func(w bridge.Wait, _ time.Time) (bridge.Wait, error) {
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
func (c *cleanup) withdraw(ctx context.Context, old bridge.Route) error {
	// While another node serves the channel, its cards are that node's business.
	if free, err := c.store.Lease(ctx, bridge.ChannelLane(old.Name), c.node, bridge.LeaseTTL); err != nil || !free {
		return err
	}
	if _, err := c.store.Lease(ctx, bridge.ChannelLane(old.Name), c.node, 0); err != nil {
		return err
	}
	reachable, live := old.Channel != nil && !old.Program, map[string]bool{}
	for _, span := range cardSpans(old.Name) {
		for w, err := range c.store.Each(ctx, span) {
			if err != nil {
				return err
			}
			card := w.Deliveries[old.Name].Receipt
			if card.Empty() {
				continue
			}
			if reachable {
				err = c.withdrawCards(ctx, old, w)
				c.log.WarnIf(ctx, "withdraw a card", err, "channel", old.Name, "wait", w.ID)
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
		c.log.Warn(message)
		if err := c.Announce(ctx, message); err != nil {
			return err
		}
	}
	return errors.Join(
		c.store.Save(ctx, digestKind, old.Name, nil), c.store.Save(ctx, destinationKind, old.Name, nil),
		c.store.Save(ctx, healthKind, bridge.ChannelLane(old.Name), nil), c.endOutage(ctx, bridge.ChannelLane(old.Name)))
}

// withdrawCards edits a wait's cards for the last time, and forgets them.
func (c *cleanup) withdrawCards(ctx context.Context, old bridge.Route, w bridge.Wait) error {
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
	_, err := c.store.Update(context.WithoutCancel(ctx), w.ID, func(w bridge.Wait, _ time.Time) (bridge.Wait, error) { return w.WithoutDelivery(old.Name), nil })
	return err
}
