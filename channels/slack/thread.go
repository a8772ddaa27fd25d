package slack

import (
	"cmp"
	"context"
	"slices"

	"github.com/askbridge/askbridge/bridge"
)

// head returns the message whose thread takes the replies to a card. Slack's threads
// are flat, so that is the first card of the wait's thread, or else the card itself.
func (p shown) head() address { return address{p.At.Channel, cmp.Or(p.Under, p.At.TS)} }

// heads returns the threads in which a reply may answer w.
func (c *channel) heads(w bridge.Wait) (heads []address) {
	for _, p := range c.cards(w) {
		heads = append(heads, p.head())
	}
	return slices.Compact(heads)
}

// place returns where w's card is to be posted.
func (c *channel) place(w bridge.Wait) shown {
	p := shown{At: address{Channel: c.target}, Target: c.target}
	if start := readReceipt(w.ThreadStart); start.exists() && start.Target == c.target {
		p.At.Channel, p.Under = start.At.Channel, start.head().TS
	}
	return p
}

// amongCards returns the wait that m answers in a thread that several cards may share:
// the newest, if that came before m and no other has been open since. Otherwise the wait is zero.
func (r *receiver) amongCards(ctx context.Context, c *channel, newest bridge.Wait, m message) (bridge.Wait, error) {
	open, err := r.in.OpenWaits(ctx)
	if err != nil {
		return bridge.Wait{}, err
	}
	// card returns the first of a wait's cards in m's thread, which may be a reminder.
	card := func(w bridge.Wait) shown {
		cards := c.cards(w)
		if i := slices.IndexFunc(cards, func(p shown) bool { return p.head() == m.thread() }); i >= 0 {
			return cards[i]
		}
		return readReceipt(w.Deliveries[c.Name].Receipt)
	}
	settling, cancel := context.WithTimeout(ctx, glance)
	defer cancel()
	var waiting []bridge.Wait
	for _, w := range open {
		if w.Question.Thread.ID != newest.Question.Thread.ID || !c.Gets(w) {
			continue
		}
		if w = c.AwaitReceipt(settling, r.in, w); card(w).head() == m.thread() {
			waiting = append(waiting, w)
		}
	}
	// Timestamps have a fixed width, so they sort as text.
	if len(waiting) == 1 && card(waiting[0]).At.TS >= card(newest).At.TS {
		newest, waiting = waiting[0], nil
	}
	if len(waiting) > 0 || card(newest).At.TS > m.TS {
		return bridge.Wait{}, nil
	}
	return r.unlessAmbiguous(ctx, newest, m, func(w bridge.Wait) bool { return card(w).head() == m.thread() })
}
