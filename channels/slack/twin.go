package slack

import (
	"cmp"
	"context"
	"slices"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
)

// byCard reads the wait's id from the head of the thread. That finds a twin card, and
// one whose receipt has yet to be stored.
func (r *receiver) byCard(ctx context.Context, m message) (*channel, bridge.Wait, error) {
	bot, err := r.botOf(ctx, m.ParentUser)
	if bot == nil {
		return nil, bridge.Wait{}, cmp.Or(err, bridge.ErrNotFound)
	}
	page, _, err := bot.threadPage(ctx, m.thread(), "")
	if err != nil && !permanent(err) {
		return nil, bridge.Wait{}, err
	}
	id := headID(page)
	c := r.route(id)
	if c == nil {
		return nil, bridge.Wait{}, bridge.ErrNotFound
	}
	w, err := r.in.Get(ctx, id.Wait)
	return c, w, err
}

// botOf returns a route whose bot is user. When it finds none, an error says that Slack
// could not tell for now, so that a reply is not mistaken for other people's talk.
func (r *receiver) botOf(ctx context.Context, user string) (_ *channel, unsure error) {
	ctx, cancel := context.WithTimeout(ctx, ackWithin)
	defer cancel()
	for _, c := range r.routes {
		switch self, err := c.self(ctx); {
		case err == nil && self == user:
			return c, nil
		case err != nil && !permanent(err):
			unsure = err
		}
	}
	return nil, unsure
}

func headID(thread []slack.Message) cardID {
	if len(thread) == 0 || len(thread[0].Blocks.BlockSet) == 0 {
		return cardID{}
	}
	return parseBlockID(thread[0].Blocks.BlockSet[0].ID())
}

// settleTwin redraws a card of a closed wait if no receipt names it, since Sync never will.
func (r *receiver) settleTwin(ctx context.Context, c *channel, w bridge.Wait, card address) {
	settling, cancel := context.WithTimeout(ctx, ackWithin)
	defer cancel()
	w = c.AwaitReceipt(settling, r.in, w)
	if slices.ContainsFunc(c.cards(w), func(p shown) bool { return p.At == card }) {
		return
	}
	call, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	_, err := c.draw(call, w.For(c.Name), shown{At: card, twin: true})
	c.warn(ctx, "settle a twin card", err)
}
