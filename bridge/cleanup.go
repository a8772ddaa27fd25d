package bridge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// destinationKind holds the Route.Destination that each channel last ran with.
const destinationKind = "destinations"

// cleanup deals with the cards of channels that are no longer configured. They pass to
// a channel with the same destination, as after a rename. Otherwise they are withdrawn.
type cleanup struct {
	*Service
	tasks
	// stopped holds the routes that this node has run, by name. They can still edit their cards.
	stopped map[string]Route
}

// start hands over the cards of renamed channels, and then withdraws the others in the background.
func (c *cleanup) start(ctx context.Context, routes []Route) error {
	names, err := c.store.Names(ctx, digestKind)
	if err != nil {
		return err
	}
	gone := map[string]Route{}
	for _, name := range names {
		gone[name] = Route{Name: name}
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
				if c.warn(ctx, "withdraw the cards of a removed channel", err, "channel", name); err == nil {
					delete(c.stopped, name)
				}
			}
		})
	}
	return nil
}

// handOver gives a channel's deliveries to the route that has taken its place, if one has.
func (c *cleanup) handOver(ctx context.Context, old Route, routes []Route) error {
	for kind, field := range map[string]*string{digestKind: &old.Digest, destinationKind: &old.Destination} {
		if stored, err := c.store.Load(ctx, kind, old.Name); err != nil {
			return err
		} else if stored != nil {
			*field = string(stored)
		}
	}
	i := slices.IndexFunc(routes, func(r Route) bool { return r.Digest != "" && r.Digest == old.Digest })
	if i < 0 {
		i = slices.IndexFunc(routes, func(r Route) bool { return r.Destination != "" && r.Destination == old.Destination })
	}
	if i < 0 {
		return nil
	}
	// The cards of the latest closed waits may yet change, or get a late reply.
	spans := append(cardSpans(old.Name), Span{Index: indexClosed, NewestFirst: true, Limit: historyWindow})
	for _, span := range spans {
		if _, err := c.updateSpan(ctx, span, func(w Wait, _ time.Time) (Wait, error) { return w.handOver(old.Name, routes[i].Name), nil }); err != nil {
			return err
		}
	}
	return nil
}

// cardSpans covers the waits for which a channel has a live card, or work to do.
func cardSpans(channel string) (spans []Span) {
	for _, index := range append(channelLanes(channel), indexOpen, unsettledIndex(channel)) {
		spans = append(spans, Span{Index: index})
	}
	return spans
}

// handOver moves a delivery to another channel, unless that has a card of its own. An open
// card is redrawn, since its buttons and link may name the channel.
func (w Wait) handOver(from, to string) Wait {
	d, routed := w.Deliveries[from]
	if !routed || !w.Deliveries[to].SentAt.IsZero() {
		return w
	}
	return w.withoutDelivery(from).withDelivery(to, d).redraw(to)
}

func (w Wait) withoutDelivery(channel string) Wait {
	w = w.edit()
	delete(w.Deliveries, channel)
	return w
}

// withdraw takes the buttons off a removed channel's cards. If it cannot, it says so on another channel.
func (c *cleanup) withdraw(ctx context.Context, old Route) error {
	// While another node serves the channel, its cards are that node's business.
	if free, err := c.store.Lease(ctx, channelLane(old.Name), c.node, leaseTTL); err != nil || !free {
		return err
	}
	if _, err := c.store.Lease(ctx, channelLane(old.Name), c.node, 0); err != nil {
		return err
	}
	reachable, live := old.Channel != nil && !old.Program, map[string]bool{}
	for _, span := range cardSpans(old.Name) {
		for w, err := range c.each(ctx, span) {
			if err != nil {
				return err
			}
			card := w.Deliveries[old.Name].Receipt
			if card.Empty() {
				continue
			}
			if reachable {
				err = c.withdrawCards(ctx, old, w)
				c.warn(ctx, "withdraw a card", err, "channel", old.Name, "wait", w.ID)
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
		c.store.Save(ctx, healthKind, channelLane(old.Name), nil), c.endOutage(ctx, channelLane(old.Name)))
}

// withdrawCards edits a wait's cards for the last time, and forgets them.
func (c *cleanup) withdrawCards(ctx context.Context, old Route, w Wait) error {
	cards := w.Deliveries[old.Name].cards()
	for {
		var err error
		if cards, err = syncCards(ctx, old.Channel, w.under(old.Name, old.Plan).withdrawn(clock()), cards, false); err == nil {
			break
		}
		if throttled, ok := errors.AsType[*ThrottledError](err); !ok || throttled.Err != nil || !sleep(ctx, throttled.After, nil) {
			return err
		}
	}
	_, err := c.update(context.WithoutCancel(ctx), w.ID, func(w Wait, _ time.Time) (Wait, error) { return w.withoutDelivery(old.Name), nil })
	return err
}

// withdrawn returns an open wait as a removed channel shows it last: closed there, though not elsewhere. The result is not for storing.
func (w Wait) withdrawn(now time.Time) Wait {
	if w.Open() {
		w = w.close(Canceled, EventCanceled, Actor{}, now)
		w.Withdrawn = true
	}
	return w
}
