package faults

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const (
	// People send each listener some messages, and each listener takes a step, about this often.
	tellEvery, stepEvery = round / 2, round / 5
	// backlog is how far a sender gets ahead of its listener, which keeps under the most that may be queued.
	backlog = 50
	// burst is how many it sends for each look at the agents, which is slow on a loaded machine.
	burst = 10
)

// heard is a message as an agent got it.
type heard struct {
	text     string
	repeated bool
}

// exchange is what one listener was sent and what it got, each in order.
type exchange struct {
	// desk is that of the listener's owner.
	desk int
	// confirmed holds the messages that the sender was told were stored.
	confirmed []string
	heard     []heard
	refusal   string
}

// listener is an agent that works on and on, and is sent messages. All are on one branch of one project.
type listener struct {
	*play
	name string
	// desk is its owner's, and 0 if it has none.
	desk int
	// step is one step of its work, and returns the messages that came with it.
	step func(context.Context) []heard
}

// listeners returns an agent for each way of getting messages. The two with hooks take turns on all the nodes.
// They are two people's, and have the same conversation id.
func (p *play) listeners() []listener {
	stdio := p.cluster.any().Agent(harness.Stdio)
	return []listener{
		{p, "stdio", 0, func(ctx context.Context) []heard { return notify(ctx, stdio, "stdio") }},
		{p, "http", 0, func(ctx context.Context) []heard {
			session, err := p.cluster.any().TryConnect(harness.Connection{Transport: harness.HTTP, Query: "session=listener"})
			if err != nil {
				return nil
			}
			defer session.Close()
			return notify(ctx, session, "http")
		}},
		{p, "hook1", 1, p.hook("hook1", 1)},
		{p, "hook2", 2, p.hook("hook2", 2)},
	}
}

func notify(ctx context.Context, session *harness.Agent, name string) (got []heard) {
	for _, m := range session.Try(ctx, "notify_human", harness.Args{"message": name, "project": "listeners"}).Messages {
		got = append(got, heard{m.Text, m.Repeated})
	}
	return got
}

// hook takes and settles over REST, and repeats each request until it has a reply.
func (p *play) hook(name string, desk int) func(context.Context) []heard {
	origin := client.Origin{Conversation: "same", Project: "listeners"}
	return func(ctx context.Context) (got []heard) {
		take, outcome := client.Take{Origin: origin, Claim: bridge.NewID("claim")}, client.Outcome{Origin: origin, State: client.Delivered}
		// A hook that is refused hears nothing, which the checker sees.
		_ = p.persist(ctx, machineKey(desk), func(ctx context.Context, api *client.Client) error {
			if _, err := api.Report(ctx, client.Report{Origin: origin, State: client.Working, LastMessage: name}); err != nil {
				return err
			}
			messages, err := api.Take(ctx, take)
			for _, m := range messages {
				got, outcome.IDs = append(got, heard{m.Text, m.Repeated}), append(outcome.IDs, m.ID)
			}
			return err
		})
		_ = p.persist(ctx, machineKey(desk), func(ctx context.Context, api *client.Client) error { return api.Settle(ctx, outcome) })
		return got
	}
}

// persist makes a request on one node after another, until it is done or refused, or ctx ends.
func (p *play) persist(ctx context.Context, key string, request func(context.Context, *client.Client) error) error {
	for {
		limited, cancel := context.WithTimeout(ctx, callLimit)
		err := request(limited, p.cluster.any().as(key))
		if cancel(); !passing(err) || !sleep(ctx, retryPause) {
			return err
		}
	}
}

// run has the listener work until ctx ends, and be sent messages until storm does.
func (l listener) run(ctx, storm context.Context) {
	var wg sync.WaitGroup
	defer wg.Wait()
	l.note(func(e *exchange) { e.desk = l.desk })
	l.waiting.Add(1)
	wg.Go(func() {
		defer l.waiting.Add(-1)
		if err := l.send(ctx, storm); err != nil && ctx.Err() == nil {
			l.note(func(e *exchange) { e.refusal = err.Error() })
		}
	})
	for sleep(ctx, stepEvery) {
		// A step is not cut short, or messages that were written out would go unread.
		got := l.step(l.t.Context())
		l.note(func(e *exchange) { e.heard = append(e.heard, got...) })
	}
}

// send sends each message once the last is confirmed, which fixes their order. It returns when none is still queued.
func (l listener) send(ctx, storm context.Context) error {
	for n := 1; sleep(ctx, tellEvery); {
		var agents []client.Agent
		err := l.persist(ctx, personalKey(l.desk), func(ctx context.Context, api *client.Client) (err error) {
			agents, err = api.Agents(ctx)
			return err
		})
		i := slices.IndexFunc(agents, func(a client.Agent) bool { return a.LastMessage == l.name })
		switch calm := storm.Err() != nil && n > 1; {
		case err != nil:
			return err
		case i >= 0 && calm && agents[i].Queued == 0:
			return nil
		case i < 0 || calm || agents[i].Queued > backlog:
			continue
		}
		if l.desk > 0 {
			// A colleague tries too. The checker finds their message if it is stored.
			_ = l.persist(ctx, personalKey(l.script.colleague(l.desk)), func(ctx context.Context, api *client.Client) error {
				_, err := api.Tell(ctx, agents[i].ID, client.NewMessage{Message: l.name + "-colleague"})
				return err
			})
		}
		for range burst {
			text := fmt.Sprintf("%s-%06d", l.name, n)
			if err := l.persist(ctx, personalKey(l.desk), func(ctx context.Context, api *client.Client) error {
				_, err := api.Tell(ctx, agents[i].ID, client.NewMessage{Message: text, Key: text})
				return err
			}); err != nil {
				return err
			}
			l.note(func(e *exchange) { e.confirmed = append(e.confirmed, text) })
			n++
		}
	}
	return errors.New("the run ended first")
}

func (l listener) note(f func(*exchange)) {
	l.ledger.write(func(h *history) {
		e := h.exchanges[l.name]
		f(&e)
		h.exchanges[l.name] = e
	})
}

// checkMessages: a confirmed message is stored once, and reaches its own agent in order. It comes again only
// marked as a repeat. It is stored as delivered only if it was heard, and as never delivered only if it was not.
func (c *checker) checkMessages() {
	stored := map[string][]bridge.Message{}
	for _, m := range c.messages {
		stored[m.Text] = append(stored[m.Text], m)
	}
	for name, e := range c.exchanges {
		if e.refusal != "" {
			c.report(turnedAway, "a message to %s: %s", name, e.refusal)
		}
		got, newest := map[string]bool{}, ""
		for _, m := range e.heard {
			switch {
			case !strings.HasPrefix(m.text, name+"-"):
				c.report(strayMessage, "%s got %s", name, m.text)
			case got[m.text] && m.repeated:
				c.tally.add("messages", "heard again, marked", 1)
			case got[m.text]:
				c.report(messageTwice, "%s got %s again, unmarked", name, m.text)
			case m.text < newest:
				c.report(outOfOrder, "%s got %s after %s", name, m.text, newest)
			default:
				newest = m.text
			}
			got[m.text] = true
		}
		for _, text := range e.confirmed {
			c.checkMessage(text, stored[text], got[text])
		}
	}
}

func (c *checker) checkMessage(text string, stored []bridge.Message, wasHeard bool) {
	switch {
	case len(stored) == 0:
		c.report(messageLost, "%s was confirmed, and is not stored", text)
	case len(stored) > 1:
		c.report(messageTwice, "%s is stored %d times", text, len(stored))
	case stored[0].State == bridge.MessageQueued:
		c.report(neverEnded, "%s is still queued", text)
	case stored[0].State == bridge.MessageDelivered && !wasHeard:
		c.report(messageLost, "%s is stored as delivered, and was never heard", text)
	case stored[0].Reason == bridge.ReasonGone && wasHeard:
		c.report(falseReceipt, "%s is stored as undeliverable, and was heard", text)
	default:
		c.tally.add("messages", string(stored[0].State), 1)
	}
}
