package slack

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// connection is how the socket stands, for the health that catching up reports.
type connection struct {
	mu sync.Mutex
	// changes counts the sockets that have opened or failed.
	changes atomic.Int64
	// caughtUp is set once the replies typed before the socket opened have been read.
	caughtUp atomic.Bool
}

// disconnected notes that replies may be missed from now on, and reports err unless it is nil.
func (r *receiver) disconnected(ctx context.Context, err error) (changes int64) {
	r.connection.mu.Lock()
	defer r.connection.mu.Unlock()
	r.connection.caughtUp.Store(false)
	if err != nil {
		r.conversation.Report(ctx, err)
	}
	return r.connection.changes.Add(1)
}

// connected finds the replies that were typed while there was no socket, and then
// reports that all is well, unless err says why the bot cannot work all the same.
func (r *receiver) connected(ctx context.Context, err error) {
	changes := r.disconnected(ctx, err)
	current := func() bool { return r.connection.changes.Load() == changes && ctx.Err() == nil }
	r.tasks.InTurn("catching up", func() {
		for current() && !r.catchUp(ctx) {
			channels.Sleep(ctx, r.timing.rest)
		}
		r.connection.mu.Lock()
		defer r.connection.mu.Unlock()
		if current() && err == nil {
			r.connection.caughtUp.Store(true)
			r.conversation.Report(ctx, nil)
		}
	})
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
			m := message{Channel: head.Channel}  // A listed reply names none.
			listed, _ := json.Marshal(reply.Msg) // It was decoded from JSON.
			if json.Unmarshal(listed, &m) == nil && m.inThread() && m.human() {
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
