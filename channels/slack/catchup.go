package slack

import (
	"context"
	"errors"
	"slices"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// catchUpSoon asks for the threads of the open waits to be read again.
func (r *receiver) catchUpSoon() {
	select {
	case r.missed <- struct{}{}:
	default:
	}
}

// runCatchUp finds the replies that were typed while there was no socket.
func (r *receiver) runCatchUp(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.missed:
		}
		if !r.catchUp(ctx) {
			r.catchUpSoon()
		}
		channels.Sleep(ctx, r.timing.rest)
	}
}

// catchUp reads the threads of each open wait's cards, newest wait first, and reports whether
// there is nothing to try again.
func (r *receiver) catchUp(ctx context.Context) (done bool) {
	open, err := r.in.OpenWaits(ctx)
	done = err == nil
	for _, w := range slices.Backward(open) {
		for _, c := range r.routes {
			for _, head := range c.heads(w) {
				if ctx.Err() != nil {
					return done
				}
				err := r.readThread(ctx, c, head)
				c.warn(ctx, "catch up on a thread", err)
				if err != nil && !permanent(err) {
					done = false
				}
			}
		}
	}
	return done
}

func (r *receiver) readThread(ctx context.Context, c *channel, head address) error {
	for cursor := ""; ; {
		page, next, err := c.threadPage(ctx, head, cursor)
		if err != nil {
			return err
		}
		for _, reply := range page {
			if m := listed(head.Channel, reply.Msg); m.inThread() {
				r.queueMessage(ctx, m, func() {})
			}
		}
		if cursor = next; cursor == "" {
			return nil
		}
	}
}

// threadPage returns one page of a thread, whose first message is its head. It waits for its turn.
func (c *channel) threadPage(ctx context.Context, head address, cursor string) (page []slack.Message, next string, err error) {
	for {
		if err = c.reads.Take(); err == nil {
			call, cancel := context.WithTimeout(ctx, callTimeout)
			page, _, next, err = c.api.GetConversationRepliesContext(call, &slack.GetConversationRepliesParameters{
				ChannelID: head.Channel, Timestamp: head.TS, Cursor: cursor,
			})
			cancel()
		}
		if throttled, ok := errors.AsType[*bridge.ThrottledError](c.explain(err)); !ok || !channels.Sleep(ctx, throttled.After) {
			return page, next, err
		}
	}
}
