package chat

import (
	"context"
	"errors"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/mask"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

const (
	// postTimeout bounds one try at sending a post.
	postTimeout = time.Minute
	// recheck is how often a queued message is read, in case the notice of its change is lost.
	recheck = 30 * time.Second
)

// follow sends a post, and keeps a receipt in step with its message. If ctx ends first, the next run goes on.
func (c *Conversation) follow(ctx context.Context, p post) {
	for failures := 0; ctx.Err() == nil; {
		changed, was := c.in.MessagesChanged(), p
		err := c.draw(ctx, &p)
		if is[*bridge.PermanentError](err) || errors.Is(err, bridge.ErrNoAgent) || errors.Is(err, bridge.ErrNotFound) || errors.Is(err, bridge.ErrDamaged) {
			c.account.Logger.Warn("give up a post about an agent", "agent", p.AgentID, "error", err)
			p.Finished, err = true, nil
		}
		if p != was {
			c.posts.put(p, true)
			// This outlives ctx, or a stop at this moment would have the post sent twice.
			if c.savePosts(context.WithoutCancel(ctx)) != nil {
				c.persist(ctx, func() error { return c.savePosts(ctx) }, func() {})
			}
		}
		switch throttled, paced := errors.AsType[*bridge.ThrottledError](err); {
		case p.Finished:
			return
		case paced:
			channels.Sleep(ctx, throttled.After)
		case err != nil:
			failures++
			channels.Sleep(ctx, channels.Backoff(c.account.Timing.Retry, failures))
		case p.Shown == "":
			// The receipt has been sent, and has yet to say how far its message has got.
		default:
			select {
			case <-changed:
			case <-time.After(recheck):
			case <-ctx.Done():
			}
		}
	}
}

// draw makes the chat show p as it should now be, and notes in p what it has shown.
func (c *Conversation) draw(ctx context.Context, p *post) error {
	var m bridge.Message
	if p.Kind == receipt {
		var err error
		if m, err = c.in.Message(ctx, p.AgentID, p.Key); err != nil || m.State == p.Shown {
			return err
		}
	}
	routes := c.routes(p.Route)
	if p.Kind != receipt {
		// A receipt adds only the outcome of what was in reach when it was sent.
		routes = c.routesFor(p.To, routes)
	}
	a, err := c.agent(ctx, routes, p.AgentID)
	if err != nil {
		return err
	}
	var response Response
	// A send that is repeated after a crash leaves a copy that nothing can edit. So what is
	// first sent stays true, and "Queued" is written only into a message whose address is stored.
	provisional := p.At.ID == "" && m.State == bridge.MessageQueued
	switch {
	case provisional:
		response.Text = card.Join("\n", card.Literal(a.Say("to_agent.for", a.view.Name), 0), card.Literal(p.Note, 0))
	case p.Kind == receipt:
		response.Text = card.Join("\n", card.Literal(a.progress(m), 0), card.Literal(p.Note, 0))
	case p.Kind == renamePrompt:
		response.Text = card.Literal(a.Say("agents.rename_prompt", a.view.Name), 0)
	default:
		response = c.cardOf(ctx, a, p.Kind == topicCard)
	}
	if response.To, response.At = p.To, p.Under; p.At.ID != "" {
		response.At, response.Replace = p.At, true
	}

	c.posts.sending.Add(1)
	defer c.posts.sending.Add(-1)
	// A send that is under way may finish after a stop, so that the next run does not repeat it.
	call, cancel := context.WithTimeout(context.WithoutCancel(ctx), postTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(c.account.Timing.Finish, cancel) })()
	at, err := a.Post(call, response)
	if err != nil {
		return err
	}
	if response.Replace && m.State == bridge.MessageUndeliverable {
		// An edit makes no sound, and the person has walked away.
		a.Reply(ctx, Message{From: p.To, At: p.Under}, a.progress(m))
	}
	p.At, p.Shown, p.Finished = at, m.State, m.State != bridge.MessageQueued
	if provisional {
		p.Shown = ""
	}
	c.posts.put(*p, true)
	return nil
}

// progress says how far a message to the agent has got.
func (a agent) progress(m bridge.Message) string {
	name := a.view.Name
	switch {
	case m.State == bridge.MessageDelivered && m.Interrupt:
		return a.Say("to_agent.interrupt_delivered", name)
	case m.State == bridge.MessageDelivered:
		return a.Say("to_agent.delivered", name)
	case m.State == bridge.MessageQueued && m.Interrupt:
		return a.Say("to_agent.interrupt_queued", name) + a.Say("format.sentence_gap") + a.when()
	case m.State == bridge.MessageQueued:
		return a.Say("to_agent.queued", name) + a.Say("format.sentence_gap") + a.when()
	case m.Reason == bridge.ReasonGone:
		return a.Say("to_agent.agent_gone", name)
	case m.Reason == bridge.ReasonUnconfirmed:
		return a.Say("to_agent.unconfirmed", name)
	case m.Reason == bridge.ReasonIdle:
		return a.Say("to_agent.nothing_to_stop", name)
	}
	mask.Texts(&m.Reason)
	return a.Say("to_agent.undeliverable", name, m.Reason)
}

// when says at what point the agent takes what is queued.
func (a agent) when() string {
	switch v := a.view; {
	case !v.Hooks:
		return a.Say("to_agent.with_next_result")
	case v.State == bridge.AgentWaiting:
		return a.Say("to_agent.once_answered")
	case v.State != bridge.AgentIdle:
		return a.Say("to_agent.at_next_step")
	case v.Wakes:
		return a.Say("to_agent.being_woken")
	}
	return a.Say("to_agent.at_next_prompt")
}
