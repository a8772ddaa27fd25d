package calls

import (
	"context"

	"github.com/askbridge/askbridge/bridge"
)

// messageWatch follows the messages to a call's agent.
type messageWatch struct {
	// changed is closed when they are worth another look. It is nil for a call that no message ends.
	changed <-chan struct{}
	// sent is how many the agent had ever been sent at the last look, which looked says there has been.
	sent   int
	looked bool
	// arrived is set once one has ended the call.
	arrived bool
}

// endedByMessage reports whether the call must end, so that its agent hears a message. That is so even when a hook
// has been quicker to take it, since the model reads nothing until the call returns.
func (c *call) endedByMessage(ctx context.Context) bool {
	if c.Messages != bridge.MessagesEnd {
		return false
	}
	m := &c.messages
	m.changed = c.waiter.roster.MessagesChanged()
	sent, unread, err := c.waiter.roster.Mail(ctx, c.AgentID())
	if err == nil { // A store that is down does not end the call. Its return is a change.
		m.arrived = unread || m.looked && sent > m.sent
		m.sent, m.looked = sent, true
	}
	return m.arrived
}

// unread is [bridge.Result.Unread]. The answer in hand matters more, so a failure only leaves it unset.
func (c *call) unread(ctx context.Context) bool {
	if c.Messages == "" || c.messages.arrived {
		return c.messages.arrived
	}
	_, unread, err := c.waiter.roster.Mail(ctx, c.AgentID())
	c.waiter.log.WarnIf(ctx, "look for messages", err)
	return unread
}
