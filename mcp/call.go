package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/askbridge/askbridge/bridge"
)

const (
	progressEvery = 10 * time.Second
	// maxClientWords bounds what a client says of itself, which no model could correct.
	maxClientWords = 80
)

// The transports, by the names that MCP clients use.
const transportStdio, transportHTTP, transportSSE = "stdio", "streamable-http", "sse"

// peer is what a transport knows of the client behind a request.
type peer struct {
	// asker returns the credential, the session and the place. It is called for
	// each question, because a branch can change.
	asker     func() bridge.Asker
	confined  bool
	transport string
	tools     Tools
	config    Config
	// timeout is the client's own default for questions, if it has one.
	timeout *time.Duration
	limits  limits
	outbox  *outbox
	watch   Watcher
	// orphaned, if set, is told of a session that was made up for a call whose result was lost.
	orphaned func(bridge.Caller)
}

// The library gives a transport no way to reach a tool but the context.
type peerKey struct{}

func peerFrom(ctx context.Context) *peer { return ctx.Value(peerKey{}).(*peer) }

// call is one call of a tool.
type call struct {
	id        string
	backend   Backend
	peer      *peer
	arguments json.RawMessage
	asker     bridge.Asker
	// progress is the client's token, or nil when it wants none.
	progress mcpgo.ProgressToken
	// block is the longest that a tool which can be resumed may take. givesUp is
	// when the client is known to stop listening, or zero.
	block   time.Duration
	givesUp time.Time
}

func newCall(ctx context.Context, backend Backend, request mcpgo.CallToolRequest) *call {
	c := &call{id: bridge.NewID("call"), backend: backend, peer: peerFrom(ctx), arguments: request.Params.RawArguments}
	c.asker = c.peer.asker()
	c.asker.Client = clientName(ctx)
	if meta := request.Params.Meta; meta != nil {
		c.progress = meta.ProgressToken
		// An editor runs many conversations over one connection, and each is an agent of its own.
		if conversation := conversationID(meta); conversation != "" {
			c.asker.Session = strings.TrimPrefix(c.asker.Session+"/"+conversation, "/")
		}
	}
	block, patience := c.peer.limits.of(c.asker.Client, c.peer.transport == transportStdio, c.progress != nil)
	if c.block = block; patience > 0 {
		c.givesUp = time.Now().Add(patience)
	}
	return c
}

func clientName(ctx context.Context) string {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil {
		return oneLine(info.ClientInfo.Name)
	}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		return oneLine(session.GetClientInfo().Name)
	}
	return ""
}

// conversationID reads the id that VS Code or Codex sends.
func conversationID(meta *mcpgo.Meta) string {
	vscode, _ := meta.AdditionalFields["vscode.conversationId"].(string)
	codex, _ := meta.AdditionalFields["threadId"].(string)
	return oneLine(cmp.Or(vscode, codex))
}

func oneLine(s string) string { return bridge.Label(s, maxClientWords) }

func (c *call) caller() bridge.Caller {
	return bridge.Caller{Credential: c.asker.Credential, Session: c.asker.Session, Confined: c.peer.confined}
}

// ask stores a question for this call's agent. The request's own project and agent name win.
func (c *call) ask(ctx context.Context, r bridge.Request) (bridge.Ticket, error) {
	asker := c.asker
	asker.Agent, asker.Project = r.Asker.Agent, cmp.Or(r.Asker.Project, asker.Project)
	if asker.Session == "" {
		asker.Session, asker.Anonymous = bridge.NewID("mcp"), true
	}
	r.Asker, r.Attended, r.Call, r.DefaultTimeout = asker, true, c.id, cmp.Or(r.DefaultTimeout, c.peer.timeout)
	ticket, err := c.backend.Ask(ctx, r)
	if asker.Anonymous && r.Key == "" && (err == nil || errors.Is(err, bridge.ErrUnavailable)) {
		// With no session and no key, nobody is waiting once this call's result is lost. A store that failed may have the wait too.
		c.peer.outbox.expect(c.id, func() {
			c.peer.orphaned(bridge.Caller{Credential: asker.Credential, Session: asker.Session})
		})
	}
	return ticket, err
}

// await blocks on a wait for up to block. The answer counts as collected only if
// this call's result is then written out.
func (c *call) await(ctx context.Context, waitID string, block time.Duration) (bridge.Result, error) {
	look := bridge.Call{ID: c.id, WaitID: waitID, Caller: c.caller(), Block: block, GivesUp: c.givesUp}
	result, err := c.backend.Result(ctx, look)
	if err == nil && result.Status == bridge.Answered {
		c.peer.outbox.expect(c.id, func() {
			// If this fails too, the answer can still be read by id.
			_ = c.backend.Abandon(context.WithoutCancel(ctx), look)
		})
	}
	return result, err
}

// askAndWait is for a tool that cannot be resumed. It blocks until the wait ends or the server stops.
func (c *call) askAndWait(ctx context.Context, r bridge.Request) (bridge.Result, error) {
	ticket, err := c.ask(ctx, r)
	if err != nil {
		return bridge.Result{}, err
	}
	return c.await(ctx, ticket.WaitID, bridge.Forever)
}

// reportProgress tells the client, at once and then steadily, that the call is
// alive. Several clients and HTTP stacks drop a call that is silent.
func (c *call) reportProgress(ctx context.Context, s *server.MCPServer) (stop func()) {
	if c.progress == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	wg.Go(func() {
		ticker := time.NewTicker(progressEvery)
		defer ticker.Stop()
		for n := 1; ; n++ {
			// A message that cannot be queued is made up for by the next.
			_ = s.SendNotificationToClient(ctx, "notifications/progress", map[string]any{
				"progressToken": c.progress, "progress": n, "message": "Waiting for a person to answer",
			})
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
		}
	})
	return func() {
		cancel()
		wg.Wait()
	}
}
