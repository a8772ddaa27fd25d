// Package mcp serves askbridge's tools to agents, over stdio, Streamable HTTP and the older SSE transport.
package mcp

import (
	"bytes"
	"context"
	"errors"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
)

// Backend is where the tools send their work: the node itself in the server, and
// a REST client in the stdio process. The packages under bridge document the methods.
type Backend interface {
	Ask(ctx context.Context, r bridge.Request) (bridge.Ticket, error)
	Result(ctx context.Context, c bridge.Call) (bridge.Result, error)
	Abandon(ctx context.Context, c bridge.Call) error
	Cancel(ctx context.Context, c bridge.Caller, id string, by bridge.Actor) error
	Notify(ctx context.Context, from bridge.Asker, title, message string) (string, error)

	OpenThread(ctx context.Context, from bridge.Asker, title string) (bridge.Thread, error)
	Thread(ctx context.Context, c bridge.Caller, id string) (bridge.Thread, error)
	CloseThread(ctx context.Context, c bridge.Caller, id string, by bridge.Actor) error

	Settings(ctx context.Context, group string) (map[string]string, error)
	Counts(ctx context.Context) (bridge.Counts, error)
}

// Config is what the tools need of the config.
type Config struct {
	// CallLimit is waits.call_limit, for a client not known to allow more.
	CallLimit time.Duration
	Turn      *configs.Config
	Feedback  Feedback
	// URL returns the server's address, if it is known.
	URL func() string
}

const instructions = `askbridge lets you stop and ask a person, who may be away from the desk and answers from a phone.

Call ask_human when you need a decision, an approval or a fact that only they have, and before anything hard to undo. Do not ask what you can find out yourself, and do not end your turn with a question: they may not see it.

Only status "answered" is an answer. Anything else is not approval. While the status is "pending", call resume_wait as "next" says, as often as it takes: a person may need hours, and that is normal. Do not ask again in other words, and do not carry out the step that you asked about.

Use notify_human to tell them something that needs no reply, such as that a long task is done.`

// tool is one MCP tool. An error from its handler is shown to the model as a failed call.
type tool struct {
	mcpgo.Tool
	handle func(ctx context.Context, c *call) (*mcpgo.CallToolResult, error)
}

// errCallEnded is the reply to a call that its client has canceled.
var errCallEnded = errors.New("askbridge: the client ended this call; its wait stays open")

// answersEndedCall reports whether a message is that reply, which clients complain of since
// they no longer expect it. Inside any text the quotes would be escaped, so nothing else matches.
func answersEndedCall(message []byte) bool {
	return bytes.Contains(message, []byte(`"message":"`+errCallEnded.Error()+`"`))
}

func newServer(backend Backend, version string) *server.MCPServer {
	setOf := map[string]string{}
	s := server.NewMCPServer("askbridge", version, server.WithHooks(choiceHooks(setOf)),
		server.WithToolCapabilities(false), server.WithResourceCapabilities(false, false), server.WithRecovery())
	info := serverInfo{backend: backend, version: version, started: time.Now(), feedback: &feedbackCounts{}}
	s.AddResource(info.resource(), info.read)
	s.AddTool(mcpgo.NewTool(unknownTool), refuseUnknownTool)

	for set, tools := range toolSets(info.feedback) {
		for _, t := range tools {
			setOf[t.Name] = set
			s.AddTool(t.Tool, func(ctx context.Context, request mcpgo.CallToolRequest) (*mcpgo.CallToolResult, error) {
				c := newCall(ctx, backend, request)
				defer c.reportProgress(ctx, s)()
				result, err := c.handleWatched(ctx, t)
				switch {
				case ctx.Err() != nil:
					c.peer.outbox.drop(c.id)
					return nil, errCallEnded
				case err != nil:
					c.peer.outbox.drop(c.id)
					return mcpgo.NewToolResultError(err.Error()), nil
				}
				return c.peer.outbox.stamp(c.id, result), nil
			})
		}
	}
	return s
}
