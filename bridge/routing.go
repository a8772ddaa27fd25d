package bridge

import (
	"slices"
	"time"
)

// RoutesFor returns those of the routes that may be sent something with this audience.
func (p Policy) RoutesFor(a Audience, all []Route) []Route {
	return slices.DeleteFunc(slices.Clone(all), func(r Route) bool { return !p.ChannelReach(r, all).Includes(a) })
}

// Reroute gives an open wait to each of the routes that should now have it, and takes it from the others.
// A new delivery's [Plan.After] counts from since.
func (p Policy) Reroute(w Wait, all []Route, since time.Time) Wait {
	if !w.Open() {
		return w
	}
	for _, route := range all {
		if _, routed := w.Deliveries[route.Name]; !p.ChannelReach(route, all).Sees(w) {
			w = w.Recall(route.Name)
		} else if d, wanted := route.Plan.delivery(w, since); wanted && !routed {
			w = w.withDelivery(route.Name, d)
		}
	}
	return w
}

// Recall takes a wait from a channel that may no longer have it. A card that is out becomes due, and its sender withdraws it.
func (w Wait) Recall(channel string) Wait {
	if d, routed := w.Deliveries[channel]; routed && d.Receipt.Empty() {
		return w.WithoutDelivery(channel)
	}
	return w.Redraw(channel)
}

// Unrouted reports whether the wait is open and for certain people, and goes to no channel.
func (w Wait) Unrouted() bool { return w.Open() && len(w.Deliveries) == 0 && !w.Audience().Common() }
