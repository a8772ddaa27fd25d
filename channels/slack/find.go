package slack

import (
	"context"
	"errors"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// threadWait returns the wait in whose thread m is, and its route. The route is nil for
// any other thread, a notification's included: people are free to talk there. The wait
// is zero when several cards share the thread and m could be meant for more than one.
func (r *receiver) threadWait(ctx context.Context, m message) (*channel, bridge.Wait, error) {
	c, w, err := r.byReceipt(ctx, m)
	if errors.Is(err, bridge.ErrNotFound) {
		c, w, err = r.byCard(ctx, m)
	}
	if errors.Is(err, bridge.ErrNotFound) || w.Status == bridge.Notified {
		return nil, bridge.Wait{}, nil
	}
	if err == nil && w.Question.Thread.ID != "" {
		w, err = r.amongCards(ctx, c, w, m)
	}
	return c, w, err
}

func (r *receiver) byReceipt(ctx context.Context, m message) (*channel, bridge.Wait, error) {
	for _, c := range r.routes {
		if w, err := r.in.Find(ctx, c.Name, m.thread().ref()); !errors.Is(err, bridge.ErrNotFound) {
			return c, w, err
		}
	}
	return nil, bridge.Wait{}, bridge.ErrNotFound
}

// onlyWait returns the wait that a direct message outside any thread answers: the one
// that is open in that conversation, if its card came first and no other has closed since.
// Otherwise the wait is zero.
func (r *receiver) onlyWait(ctx context.Context, m message) (*channel, bridge.Wait, error) {
	open, err := r.in.OpenWaits(ctx)
	if err != nil {
		return nil, bridge.Wait{}, err
	}
	// With no wait to go by, any route can say so; best is one that knows the author.
	route := r.findRoute(func(c *channel) bool { return c.allows(m.User) })
	if route == nil {
		return r.routes[0], bridge.Wait{}, nil
	}
	// One deadline covers all the waits, however many are queued.
	settling, cancel := context.WithTimeout(ctx, glance)
	defer cancel()
	var only bridge.Wait
	here := slices.DeleteFunc(slices.Clone(r.routes), func(c *channel) bool { return c.target != m.User && c.target != m.Channel })
	for _, c := range here {
		for _, w := range open {
			if !c.Gets(w) {
				continue
			}
			card := c.cardOf(c.AwaitReceipt(settling, r.in, w))
			// Timestamps have a fixed width, so they sort as text.
			seen := card.Channel == m.Channel && card.TS < m.TS
			if !seen || only.ID != "" && only.ID != w.ID {
				return route, bridge.Wait{}, nil
			}
			route, only = c, w
		}
	}
	only, err = r.unlessAmbiguous(ctx, only, m, func(w bridge.Wait) bool {
		return slices.ContainsFunc(here, func(c *channel) bool { return c.Gets(w) })
	})
	return route, only, err
}

// unlessAmbiguous returns w, or the zero wait if m could be meant for another with a card here.
func (r *receiver) unlessAmbiguous(ctx context.Context, w bridge.Wait, m message, here func(bridge.Wait) bool) (bridge.Wait, error) {
	if !w.Open() {
		return w, nil
	}
	if ambiguous, err := channels.Ambiguous(ctx, r.in, w, m.written(), here); ambiguous || err != nil {
		return bridge.Wait{}, err
	}
	return w, nil
}
