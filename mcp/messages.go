package mcp

import (
	"context"
	"errors"
	"sync"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/askbridge/askbridge/bridge"
)

const (
	// takeTimeout bounds how long a result that is ready waits for messages. They can go with the next.
	takeTimeout = 5 * time.Second
	// settleTimeout is how long a store that is down gets to hear what became of them.
	settleTimeout, settlePause = 15 * time.Second, 250 * time.Millisecond
)

// messageReport is a message as the ask tools return it.
type messageReport struct {
	Text       string       `json:"text"`
	Files      []fileReport `json:"files,omitempty"`
	By         string       `json:"by"`
	Via        string       `json:"via"`
	At         time.Time    `json:"at"`
	Interrupt  bool         `json:"interrupt,omitempty"`
	Correction bool         `json:"correction,omitempty"`
	Repeated   bool         `json:"repeated,omitempty"`
	Note       string       `json:"note"`
}

func reportMessages(messages []bridge.Message) (reports []messageReport) {
	for _, m := range messages {
		reports = append(reports, messageReport{
			Text: m.Text, Files: reportFiles(m.Attachments), By: m.By, Via: m.Via, At: m.At.UTC().Truncate(time.Second),
			Interrupt: m.Interrupt, Correction: m.Correction, Repeated: m.Repeated, Note: m.Preface(),
		})
	}
	return reports
}

// withMessages adds what to do about any messages to a result's next step.
func withMessages(messages []bridge.Message, next string) string {
	switch {
	case len(messages) == 0:
		return next
	case messages[len(messages)-1].Interrupt:
		return `Your user has interrupted you: see "messages". Take no further step, and end your turn.`
	case next == "":
		return `Your user has also sent you "messages". Read them before you go on.`
	default:
		return `Your user has sent you "messages". Read them first, and follow them. Unless they say otherwise: ` + next
	}
}

// getsMessages reports whether the caller is an agent itself. What a subagent took would never reach that agent.
func (c *Call) getsMessages() bool { return c.Asker.AgentID() != "" && !c.subagent }

// appendMessages gives a result any messages that its tool has not, in a block of their own.
func (c *Call) appendMessages(ctx context.Context, result *Result) {
	if messages := c.takeMessages(ctx); len(messages) > 0 {
		result.Content = append(result.Content, mcpgo.NewTextContent(bridge.ForModel(messages...)))
	}
}

// takeMessages returns the agent's queued messages, at most once in a call. They count as delivered
// when this call's result has been written out, and are queued again if it is not.
func (c *Call) takeMessages(ctx context.Context) []bridge.Message {
	if c.noMessages || !c.getsMessages() || !c.givesUp.IsZero() && time.Now().After(c.givesUp) {
		return nil
	}
	c.noMessages = true
	limited, cancel := context.WithTimeout(ctx, takeTimeout)
	defer cancel()
	unlock, ok := c.takers.lock(limited, c.Asker.AgentID())
	if !ok {
		return nil
	}
	messages, err := c.Backend.Take(limited, c.Asker, c.id)
	if err == nil && len(messages) == 0 {
		unlock()
		return nil
	}
	settle := func(state bridge.MessageState) func() {
		return func() {
			c.peer.outbox.settling.Go(func() {
				defer unlock()
				c.settle(context.WithoutCancel(ctx), state, messages)
			})
		}
	}
	if err != nil {
		settle(bridge.MessageQueued)() // The take may have been stored all the same.
		return nil
	}
	c.peer.outbox.expect(c.id, settle(bridge.MessageQueued))
	c.peer.outbox.then(c.id, settle(bridge.MessageDelivered))
	for i, m := range messages {
		messages[i] = m.ServedBy(c.peer.base)
	}
	return messages
}

// settle says what became of the messages. If it cannot, they are later queued again and marked as repeated.
func (c *Call) settle(ctx context.Context, state bridge.MessageState, messages []bridge.Message) {
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	outcome := bridge.Outcome{Claim: c.id, State: state}
	for _, m := range messages {
		outcome.IDs = append(outcome.IDs, m.ID)
	}
	for errors.Is(c.Backend.Settle(ctx, c.Asker, outcome), bridge.ErrUnavailable) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(settlePause):
		}
	}
}

// takers lets one of an agent's calls at a time hand over messages. A call that follows
// closely on another would otherwise find that one's claim still open, and get none.
type takers struct {
	// busy holds a channel for each such agent, which is closed when its call is done.
	busy sync.Map
}

func (t *takers) lock(ctx context.Context, agentID string) (unlock func(), ok bool) {
	for done := make(chan struct{}); ; {
		other, busy := t.busy.LoadOrStore(agentID, done)
		if !busy {
			return func() {
				t.busy.Delete(agentID)
				close(done)
			}, true
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, false
		}
	}
}
