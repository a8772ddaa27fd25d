package slack

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// link is how the socket stands, for the health that catching up reports.
type link struct {
	mu sync.Mutex
	// changes counts the sockets that have opened or failed, and down is why the latest cannot be used.
	changes int
	down    error
	// caughtUp is set once the replies typed before the socket opened have been read.
	caughtUp atomic.Bool
}

// connected starts catching up on a new socket. err is why the bot cannot work all the same.
func (r *receiver) connected(ctx context.Context, err error) {
	r.disconnected(ctx, err)
	r.catchUpSoon()
}

// disconnected notes that replies may be missed from now on, and reports err unless it is nil.
func (r *receiver) disconnected(ctx context.Context, err error) {
	r.link.mu.Lock()
	defer r.link.mu.Unlock()
	r.link.changes, r.link.down = r.link.changes+1, err
	r.link.caughtUp.Store(false)
	if err != nil {
		r.conversation.Report(ctx, err)
	}
}

// catchUpSoon asks for the threads of the open waits to be read again.
func (r *receiver) catchUpSoon() {
	select {
	case r.missed <- struct{}{}:
	default:
	}
}

// runCatchUp finds the replies that were typed while there was no socket, and then reports that all is well.
func (r *receiver) runCatchUp(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.missed:
		}
		r.link.mu.Lock()
		changes := r.link.changes
		r.link.mu.Unlock()
		if !r.catchUp(ctx) {
			r.catchUpSoon()
			channels.Sleep(ctx, r.timing.rest)
			continue
		}
		r.link.mu.Lock()
		if r.link.changes == changes && r.link.down == nil && ctx.Err() == nil {
			r.link.caughtUp.Store(true)
			r.conversation.Report(ctx, nil)
		}
		r.link.mu.Unlock()
	}
}

// catchUp reads the threads of each open wait's cards, newest wait first. It returns once
// their replies have been dealt with, and reports whether there is nothing to try again.
func (r *receiver) catchUp(ctx context.Context) (done bool) {
	var queued sync.WaitGroup
	defer queued.Wait()
	open, err := r.in.OpenWaits(ctx)
	done = err == nil
	for _, w := range slices.Backward(open) {
		for _, c := range r.routes {
			for _, head := range heads(w.Deliveries[c.Name]) {
				replies, err := c.replies(ctx, head)
				if ctx.Err() != nil {
					return false
				}
				c.warn(ctx, "catch up on a thread", err)
				done = done && (err == nil || permanent(err))
				queued.Add(1)
				r.tasks.InTurn(head.ref(), func() {
					defer queued.Done()
					for _, m := range replies {
						r.receive(ctx, m, m.source(), false)
					}
				})
			}
		}
	}
	return done
}

// replies returns what people have written in a thread, oldest first. With an error, it returns as much as it read.
func (c *channel) replies(ctx context.Context, head address) (all []message, err error) {
	for cursor := ""; ; {
		var page []slack.Message
		page, cursor, err = c.threadPage(ctx, head, cursor)
		for _, reply := range page {
			if m := listed(head.Channel, reply.Msg); m.inThread() && m.human() {
				all = append(all, m)
			}
		}
		if err != nil || cursor == "" {
			return all, err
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
