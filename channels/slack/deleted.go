package slack

import (
	"context"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// queueDeletion takes back the message that m says is deleted, behind any of its thread that are still being taken.
func (r *receiver) queueDeletion(ctx context.Context, m message) {
	turn := m.Channel
	if was := m.Previous; was != nil && was.inThread() {
		turn = address{m.Channel, was.Thread}.ref()
	}
	r.tasks.InTurn(turn, func() {
		for r.conversation.Deleted(ctx, address{m.Channel, m.Deleted}.ref()) != nil {
			if !channels.Sleep(ctx, r.timing.Retry) {
				return
			}
		}
	})
}

// findDeletedVotes takes back each typed yes that was deleted while there was no socket.
// It reports whether there is nothing to try again.
func (r *receiver) findDeletedVotes(ctx context.Context, c *channel, votes []bridge.Vote) (done bool) {
	done = true
	for _, vote := range votes {
		// The source of a tap has more parts, and that of a dialog starts with no conversation.
		at := strings.Split(vote.Answer.Source, "/")
		if vote.Via != c.Name || len(at) != 2 || !conversationID().MatchString(at[0]) {
			continue
		}
		_, _, err := c.listPage(ctx, address{at[0], at[1]}, true, "")
		if code(err) == "thread_not_found" {
			err = r.conversation.Deleted(ctx, vote.Answer.Source)
		}
		done = done && (err == nil || permanent(err))
	}
	return done
}
