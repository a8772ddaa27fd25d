package slack

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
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
	// unbroken is set while no message to an agent can have been missed. A socket that is replaced in good time leaves it set.
	unbroken atomic.Bool
}

// disconnected notes that replies may be missed from now on, and reports err unless it is nil.
func (r *receiver) disconnected(ctx context.Context, err error) (changes int64) {
	r.connection.mu.Lock()
	defer r.connection.mu.Unlock()
	r.connection.caughtUp.Store(false)
	if err != nil {
		r.connection.unbroken.Store(false)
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
			channels.Sleep(ctx, r.timing.retryDelay)
		}
		r.connection.mu.Lock()
		if current() && err == nil {
			r.connection.caughtUp.Store(true)
			r.conversation.Report(ctx, nil)
		}
		r.connection.mu.Unlock()
		r.tasks.InTurn("finding missed messages", func() {
			// The reads grow with the number of people, and Slack counts them for the whole app.
			if current() && !r.connection.unbroken.Swap(true) && !r.findMissedMessages(ctx) {
				r.connection.unbroken.Store(false)
			}
		})
	})
}

// catchUp reads the threads of each open wait's cards, newest wait first, and then what was written beside the
// cards in a direct message. It returns once all that is dealt with, and reports whether there is nothing to try again.
func (r *receiver) catchUp(ctx context.Context) (done bool) {
	var queued sync.WaitGroup
	open, err := r.in.OpenWaits(ctx)
	done = err == nil
	read := func(c *channel, turn string, from address, thread bool) {
		missed, err := c.list(ctx, from, thread)
		c.warn(ctx, "catch up on missed messages", err)
		done = done && (err == nil || permanent(err))
		queued.Add(1)
		r.tasks.InTurn(turn, func() {
			defer queued.Done()
			for _, m := range missed {
				r.receive(ctx, m, false)
			}
		})
	}
	oldestDirect := map[*channel]address{}
	for _, w := range slices.Backward(open) {
		for _, c := range r.all() {
			done = r.findDeletedVotes(ctx, c, w.Quorum.Votes) && done
			for _, head := range heads(w.Deliveries[c.Name]) {
				read(c, head.ref(), head, true)
				if oldest, ok := oldestDirect[c]; !c.shared() && (!ok || head.TS < oldest.TS) {
					oldestDirect[c] = head
				}
			}
		}
	}
	queued.Wait()
	for c, oldest := range oldestDirect {
		read(c, oldest.Channel, oldest, false)
	}
	queued.Wait()
	return done
}

// list returns what people have written after a message, in its thread or else
// outside any, oldest first. With an error, it returns as much as it read.
func (c *channel) list(ctx context.Context, from address, thread bool) (all []message, err error) {
	for cursor, more := "", true; more; more = err == nil && cursor != "" {
		var page []slack.Message
		page, cursor, err = c.listPage(ctx, from, thread, cursor)
		for _, item := range page {
			m := message{Channel: from.Channel} // A listed message names none.
			raw, _ := json.Marshal(item.Msg)    // It was decoded from JSON.
			if json.Unmarshal(raw, &m) == nil && m.inThread() == thread && m.human() {
				all = append(all, m)
			}
		}
	}
	slices.SortFunc(all, func(a, b message) int { return a.written().Compare(b.written()) })
	return all, err
}

// listPage returns one page for list, and waits for its turn. A thread's first message is its head.
func (c *channel) listPage(ctx context.Context, from address, thread bool, cursor string) (page []slack.Message, next string, err error) {
	for {
		call, cancel := context.WithTimeout(ctx, callTimeout)
		if err = c.reads.Take(); err == nil && thread {
			page, _, next, err = c.api.GetConversationRepliesContext(call, &slack.GetConversationRepliesParameters{ChannelID: from.Channel, Timestamp: from.TS, Cursor: cursor})
		} else if err == nil {
			var history *slack.GetConversationHistoryResponse
			if history, err = c.api.GetConversationHistoryContext(call, &slack.GetConversationHistoryParameters{ChannelID: from.Channel, Oldest: from.TS, Cursor: cursor}); err == nil {
				page, next = history.Messages, history.ResponseMetaData.NextCursor
			}
		}
		cancel()
		if throttled, ok := errors.AsType[*bridge.ThrottledError](c.explain(err)); !ok || !channels.Sleep(ctx, throttled.After) {
			return page, next, err
		}
	}
}

const (
	handledDocument = "handled"
	maxHandled      = 1000
)

// handledList lists the latest messages that have been dealt with. It is stored, so that
// neither Slack's retries nor catching up after a restart turns anyone away twice.
// The one message that wins a wait does not depend on it: that is the answer's Source.
type handledList struct {
	in bridge.Inbox

	mu      sync.Mutex
	sources []string
}

func (l *handledList) has(source string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Contains(l.sources, source)
}

// add lists a message, and its version. If it cannot be stored, it is still remembered for this run.
func (l *handledList) add(ctx context.Context, m message) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sources = slices.Compact(append(l.sources, m.source(), m.version()))
	l.sources = l.sources[max(0, len(l.sources)-maxHandled):]
	return l.in.Save(ctx, handledDocument, []byte(strings.Join(l.sources, "\n")))
}
