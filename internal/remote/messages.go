package remote

import (
	"context"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

// Report tells the server an agent's state, and returns how many messages it has queued. It tries once, and starts no server.
func (b *Backend) Report(ctx context.Context, r bridge.Report) (queued int, err error) {
	err = b.try(ctx, false, func(c *client.Client) error {
		agent, err := c.Report(ctx, client.Report{Origin: rest.ViewAsker(r.Asker), State: string(r.State), Task: r.Task, LastMessage: r.LastMessage, Wakes: r.Wakes})
		queued = agent.Queued
		return err
	})
	return queued, translate(err)
}

// Peek returns the messages that Take would, and takes none. It waits up to block, or for
// one poll, for there to be one whose Seq is above after. It tries once, and starts no server.
func (b *Backend) Peek(ctx context.Context, from bridge.Asker, after int, block time.Duration) (messages []bridge.Message, err error) {
	block = min(block, pollLength)
	ctx, cancel := context.WithTimeout(ctx, block+pollSlack)
	defer cancel()
	err = b.try(ctx, false, func(c *client.Client) error {
		views, err := c.Peek(ctx, client.Peek{Origin: rest.ViewAsker(from), After: after, WaitSeconds: block.Seconds()})
		messages = rest.Messages(views...)
		return err
	})
	return messages, translate(err)
}

// Take implements mcp.Backend. The claim makes it safe to repeat. The messages' files are saved on this machine.
func (b *Backend) Take(ctx context.Context, from bridge.Asker, claim string) (messages []bridge.Message, err error) {
	err = b.retry(ctx, func(c *client.Client) error {
		views, err := c.Take(ctx, client.Take{Origin: rest.ViewAsker(from), Claim: claim})
		messages = rest.Messages(views...)
		return err
	})
	if err == nil {
		err = b.saveMessageFiles(ctx, from, messages)
	}
	return messages, err
}

// Settle implements mcp.Backend. It waits a little for a server that has gone.
func (b *Backend) Settle(ctx context.Context, from bridge.Asker, o bridge.Outcome) error {
	return b.retry(ctx, func(c *client.Client) error {
		return c.Settle(ctx, client.Outcome{Origin: rest.ViewAsker(from), State: string(o.State), IDs: o.IDs, Claim: o.Claim, Reason: o.Reason})
	})
}

// Hold keeps a session's connection open until Close, across restarts of the server. An agent that has reported that session is alive for as long.
func (b *Backend) Hold(ctx context.Context, session string) {
	p := b.enter(session)
	b.hold(ctx, p)
	b.exit(p, "", false)
}

// holdConnection shows that an MCP client's agents are alive, also between their calls.
func (b *Backend) holdConnection(ctx context.Context, from bridge.Asker) {
	if from.MCP {
		b.Hold(ctx, from.Connection())
	}
}
