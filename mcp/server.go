// Package mcp serves sets of tools to agents, over stdio, Streamable HTTP and the older SSE
// transport. It owns askbridge's own set, [AskTools], and the rules of a [Call] that all tools share.
package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/askbridge/askbridge/bridge"
)

// Backend is where the tools send their work: the node itself in the server, and
// a REST client in the stdio process. The packages under bridge document the methods.
type Backend interface {
	Ask(ctx context.Context, r bridge.Request) (bridge.Ticket, error)
	Result(ctx context.Context, c bridge.Call) (bridge.Result, error)
	Abandon(ctx context.Context, c bridge.Call) error
	Cancel(ctx context.Context, c bridge.Caller, id string, by bridge.Actor) error
	Notify(ctx context.Context, from bridge.Asker, title, message string, files ...bridge.Attachment) (string, error)

	Take(ctx context.Context, from bridge.Asker, claim string) ([]bridge.Message, error)
	Settle(ctx context.Context, from bridge.Asker, o bridge.Outcome) error

	OpenThread(ctx context.Context, from bridge.Asker, title string) (bridge.Thread, error)
	Thread(ctx context.Context, c bridge.Caller, id string) (bridge.Thread, error)
	CloseThread(ctx context.Context, c bridge.Caller, id string, by bridge.Actor) error

	Settings(ctx context.Context, group string) (map[string]string, error)
	CountsFor(ctx context.Context, c bridge.Caller) (bridge.Counts, error)
}

// errCallEnded is the reply to a call that its client has canceled.
var errCallEnded = errors.New("askbridge: the client ended this call; its wait stays open")

// answersEndedCall reports whether a message is that reply, which clients complain of since
// they no longer expect it. Inside any text the quotes would be escaped, so nothing else matches.
func answersEndedCall(message []byte) bool {
	return bytes.Contains(message, []byte(`"message":"`+errCallEnded.Error()+`"`))
}

func newServer(backend Backend, version string, sets []Set) *server.MCPServer {
	tools, takers := map[string]Tool{}, &takers{}
	s := server.NewMCPServer("askbridge", version, server.WithHooks(choiceHooks(tools)),
		server.WithToolCapabilities(false), server.WithResourceCapabilities(false, false), server.WithRecovery())
	s.AddTool(mcpgo.NewTool(unknownTool), func(_ context.Context, request mcpgo.CallToolRequest) (*Result, error) {
		return mcpgo.NewToolResultError(fmt.Sprint("Unknown tool: ", request.Params.Arguments)), nil
	})
	for _, set := range sets {
		for _, t := range set.Tools {
			tools[t.Name] = t
			s.AddTool(t.Tool, func(ctx context.Context, request mcpgo.CallToolRequest) (*Result, error) {
				c := newCall(ctx, backend, request.Params)
				c.takers = takers
				defer c.reportProgress(ctx, s)()
				return c.run(ctx, t)
			})
		}
		for _, r := range set.Resources {
			s.AddResource(r.Resource, func(ctx context.Context, _ mcpgo.ReadResourceRequest) ([]mcpgo.ResourceContents, error) {
				text, err := r.Read(ctx, newCall(ctx, backend, mcpgo.CallToolParams{}))
				return []mcpgo.ResourceContents{mcpgo.TextResourceContents{URI: r.URI, MIMEType: r.MIMEType, Text: string(text)}}, err
			})
		}
	}
	return s
}

// run returns a tool's result, and undoes a call that has none to write.
func (c *Call) run(ctx context.Context, t Tool) (*Result, error) {
	result, err := c.handleWatched(ctx, t)
	if err == nil && ctx.Err() == nil {
		c.appendMessages(ctx, result)
	}
	if err == nil && ctx.Err() == nil {
		return c.peer.outbox.stamp(c.id, result), nil
	}
	if c.peer.outbox.drop(c.id); ctx.Err() != nil {
		return nil, errCallEnded
	}
	return mcpgo.NewToolResultError(err.Error()), nil
}

const abandonCheckEvery = time.Second

// Watcher is for a client that drops a call without a cancel, but leaves some other sign of it.
// It is told of each call as it starts, and returns a check for that sign, or nil for any other client.
type Watcher func(client, tool string, arguments []byte) (abandoned func() bool)

// errAbandoned is read only by a model whose call was mistaken for another.
var errAbandoned = errors.New("this call seemed to have been interrupted. This is not approval, and the question is kept: make the same call again")

// handleWatched runs a tool, and ends it if its client is found to have stopped listening.
func (c *Call) handleWatched(ctx context.Context, t Tool) (*Result, error) {
	var abandoned func() bool
	if c.peer.watch != nil {
		abandoned = c.peer.watch(c.Asker.Client, t.Name, c.Arguments)
	}
	if abandoned == nil {
		return t.Handle(ctx, c)
	}
	ctx, cancel := context.WithCancel(ctx)
	var found bool
	var wg sync.WaitGroup
	wg.Go(func() {
		for ticks := time.Tick(abandonCheckEvery); !found && ctx.Err() == nil; found = abandoned() {
			select {
			case <-ctx.Done():
			case <-ticks:
			}
		}
		cancel()
	})
	result, err := t.Handle(ctx, c)
	cancel()
	// The answer may have come between two checks.
	if wg.Wait(); found || abandoned() {
		return nil, errAbandoned
	}
	return result, err
}
