package slack

import (
	"cmp"
	"context"
	"slices"
)

// maxReplyPlaces bounds each route's closed cards, and its posts about agents, whose threads are read after a gap. Each costs a call.
const maxReplyPlaces = 10

// findMissedMessages reads the threads in which a reply goes to an agent. No deadline waits for these, so they come after the open cards'.
// It reports whether there is nothing to try again.
func (r *receiver) findMissedMessages(ctx context.Context) (done bool) {
	places, err := r.conversation.ReplyPlaces(ctx, maxReplyPlaces)
	routes := r.all()
	routes[0].warn(ctx, "catch up on missed messages", err)
	done = err == nil
	var missed []message
	var read []address
	for _, p := range places {
		head := address{p.At.Chat, cmp.Or(p.At.Thread, p.At.ID)}
		i := slices.IndexFunc(routes, func(c *channel) bool { return c.Name == p.Route })
		if i < 0 || slices.Contains(read, head) {
			continue
		}
		replies, err := routes[i].list(ctx, head, true)
		routes[i].warn(ctx, "catch up on missed messages", err)
		done = done && (err == nil || permanent(err))
		missed, read = append(missed, replies...), append(read, head)
	}
	// An agent gets its messages in the order written, whichever threads they are in.
	slices.SortFunc(missed, func(a, b message) int { return a.written().Compare(b.written()) })
	for _, m := range missed {
		received := make(chan struct{})
		r.tasks.InTurn(m.thread().ref(), func() {
			defer close(received)
			r.receive(ctx, m, false)
		})
		<-received
	}
	return done
}
