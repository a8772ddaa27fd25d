package chat

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// quoted returns the wait whose card m replies to, or the zero target if it replies to none.
// ErrNotFound means that it replies to a card whose wait this store does not hold.
func (c *Conversation) quoted(ctx context.Context, m Message) (target, error) {
	q := m.ReplyTo
	if q == nil || !q.FromBot && !q.Thread {
		return target{}, nil
	}
	t, err := c.byReceipt(ctx, m.Routes, q.At)
	if errors.Is(err, bridge.ErrNotFound) {
		var id string
		if err = nil; q.WaitID != nil {
			id, err = q.WaitID(ctx)
		}
		if id != "" {
			t, err = c.byID(ctx, m.Routes, id)
		} else if err == nil && q.FromBot {
			t, err = c.justPosted(ctx, m.Routes, q.At)
		}
	}
	if err != nil {
		return target{}, err
	}
	return t, nil
}

// justPosted returns the notification or summary that a message shows, once the deliveries that are under
// way have their receipts, or else the zero target. Neither has buttons to name it by.
func (c *Conversation) justPosted(ctx context.Context, here []Route, message Address) (target, error) {
	recent, err := c.in.ClosedSince(ctx, time.Now().Add(-time.Minute))
	if err != nil {
		return target{}, err
	}
	settling, cancel := context.WithTimeout(ctx, c.account.Timing.Receipt)
	defer cancel()
	for _, t := range among(recent, here) {
		c.recorded(settling, t)
	}
	t, err := c.byReceipt(ctx, here, message)
	if errors.Is(err, bridge.ErrNotFound) {
		err = nil
	}
	return t, err
}

// tapped returns the wait that a tap names. A client is free to make up a button's data,
// so on a card that a receipt names, only that card's wait counts.
func (c *Conversation) tapped(ctx context.Context, tap Tap) (target, error) {
	if tap.On.ID != "" {
		switch t, err := c.byReceipt(ctx, tap.Routes, tap.On); {
		case errors.Is(err, bridge.ErrNotFound):
		case err != nil, t.wait.ID == tap.WaitID:
			return t, err
		case slices.ContainsFunc(t.cards(), tap.On.same):
			return target{}, bridge.ErrNotFound
		}
	}
	return c.byID(ctx, tap.Routes, tap.WaitID)
}

// byReceipt returns the newest wait whose receipt names a message. Each try is a read
// of the store, so the routes that post there go first.
func (c *Conversation) byReceipt(ctx context.Context, here []Route, message Address) (target, error) {
	others := slices.DeleteFunc(c.account.Routes(), func(r Route) bool { return includes(here, r.Name) })
	for _, r := range slices.Concat(here, others) {
		if w, err := c.in.Find(ctx, r.Name, r.Ref(message)); !errors.Is(err, bridge.ErrNotFound) {
			return target{r, w}, err
		}
	}
	return target{}, bridge.ErrNotFound
}

// byID returns a wait if it goes to one of the routes. That finds a duplicate card, and one whose receipt has yet to be stored.
func (c *Conversation) byID(ctx context.Context, here []Route, id string) (target, error) {
	// A wait that cannot be decoded goes to no route. Trying it again would hold up every other.
	w, err := c.in.Get(ctx, id)
	if err != nil && !errors.Is(err, bridge.ErrDamaged) {
		return target{}, err
	}
	for _, r := range here {
		// A duplicate may be the only card of a wait that closed before it was posted again.
		if _, routed := w.Deliveries[r.Name]; r.gets(w) || routed && !w.Open() && r.reach.Sees(w) {
			return target{r, w}, nil
		}
	}
	return target{}, bridge.ErrNotFound
}

// open returns the open waits that go to any of the routes, oldest first.
func (c *Conversation) open(ctx context.Context, routes []Route) ([]target, error) {
	waits, err := c.in.OpenWaits(ctx)
	return among(waits, routes), err
}

// among returns those of the waits that go to any of the routes.
func among(waits []bridge.Wait, routes []Route) (found []target) {
	for _, w := range waits {
		if i := slices.IndexFunc(routes, func(r Route) bool { return r.gets(w) }); i >= 0 {
			found = append(found, target{routes[i], w})
		}
	}
	return found
}

func includes(routes []Route, name string) bool {
	return slices.ContainsFunc(routes, func(r Route) bool { return r.Name == name })
}
