package roster

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Take returns the queued messages of the asker's agent, in order, and keeps them from anyone else until Settle
// says what became of them. claim is new for each take; after a lost reply, the same claim gets the same messages.
// Those of a claim that is never settled are queued again, marked as repeated.
func (r *Roster) Take(ctx context.Context, from bridge.Asker, claim string) (messages []bridge.Message, err error) {
	if err := bridge.CheckClaim(claim); err != nil {
		return nil, err
	}
	_, err = r.update(ctx, from.AgentID(), func(t *transaction, a bridge.Agent) (_ bridge.Agent, err error) {
		a = a.Take(claim, from.MCP)
		messages, err = t.queued(ctx, a, func(e bridge.QueueEntry) bool { return e.Claim == claim })
		for _, entry := range a.Queue {
			if entry.Claim == claim && !slices.ContainsFunc(messages, func(m bridge.Message) bool { return m.ID == entry.ID }) {
				a = a.Dequeue(entry.ID) // It is damaged, and would hold up the rest for ever.
			}
		}
		return a, err
	})
	if err != nil {
		return nil, exceptNoAgent(err)
	}
	return r.withText(ctx, messages), nil
}

// queued returns those of an agent's queued messages that match and can be read.
func (t *transaction) queued(ctx context.Context, a bridge.Agent, match func(bridge.QueueEntry) bool) (messages []bridge.Message, err error) {
	for _, entry := range a.Queue {
		if !match(entry) {
			continue
		}
		switch m, err := t.message(ctx, a.ID, entry.ID); {
		case err == nil:
			messages = append(messages, m)
		case !unreadable(err):
			return nil, err
		}
	}
	return messages, nil
}

// Settle says what became of messages to the asker's agent. It is safe to repeat.
func (r *Roster) Settle(ctx context.Context, from bridge.Asker, o bridge.Outcome) error {
	if err := o.Check(); err != nil {
		return err
	}
	if o.State == bridge.MessageQueued {
		return cmp.Or(bridge.CheckClaim(o.Claim), r.release(ctx, from.AgentID(), o.Claim, false))
	}
	_, err := r.update(ctx, from.AgentID(), func(t *transaction, a bridge.Agent) (_ bridge.Agent, err error) {
		for _, id := range o.IDs {
			if a, err = t.settle(ctx, a, id, o.State, o.Reason); err != nil {
				break
			}
		}
		return a, err
	})
	return err
}

// release queues a claim's messages again. It counts that in each, so that the write wakes whoever waits for one.
func (r *Roster) release(ctx context.Context, agentID, claim string, doubt bool) error {
	_, err := r.update(ctx, agentID, func(t *transaction, a bridge.Agent) (bridge.Agent, error) {
		messages, err := t.queued(ctx, a, func(e bridge.QueueEntry) bool { return e.Claim == claim && claim != "" })
		for _, m := range messages {
			m.Returns++
			m.Repeated = m.Repeated || doubt
			err = errors.Join(err, t.put(ctx, messageKind(agentID), m.ID, m))
		}
		return a.Release(claim), err
	})
	return err
}

// Peek returns the messages that Take would, and takes none. It waits up to block for there to be one whose Seq is above after.
func (r *Roster) Peek(ctx context.Context, from bridge.Asker, after int, block time.Duration) ([]bridge.Message, error) {
	for timeUp := time.After(block); ; {
		changed, t := r.MessagesChanged(), r.begin()
		a, err := t.agent(ctx, from.AgentID())
		if err = exceptNoAgent(err); err != nil {
			return nil, err
		}
		messages, err := t.queued(ctx, a, func(bridge.QueueEntry) bool { return a.HasMessages() })
		if err != nil || len(messages) > 0 && messages[len(messages)-1].Seq > after {
			return messages, err
		}
		select {
		case <-changed:
		case <-timeUp:
			return messages, nil
		case <-r.presence.Draining():
			return messages, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Mail reports how many messages an agent has ever been sent, and whether it has any to take. It seldom costs a read.
func (r *Roster) Mail(ctx context.Context, agentID string) (sent int, unread bool, err error) {
	a, err := r.cached(ctx, agentID)
	return a.Sent, a.HasMessages(), exceptNoAgent(err)
}

// exceptNoAgent is for callers to whom an agent that is not known is one with no messages.
func exceptNoAgent(err error) error {
	if errors.Is(err, bridge.ErrNoAgent) {
		return nil
	}
	return err
}
