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
	// maxClientLabel bounds what a client says of itself, which no model could correct.
	maxClientLabel = 80
)

// The transports, by the names that MCP clients use.
const transportStdio, transportHTTP, transportSSE = "stdio", "streamable-http", "sse"

// peer is what a transport knows of the client behind a request.
type peer struct {
	// asker returns the credential, the session and the place. It is called for
	// each question, because a branch can change.
	asker func() bridge.Asker
	// caller has the limits of the client's key. Over stdio it is zero, since the server applies them.
	caller bridge.Caller
	// owner is whose that key is, over Streamable HTTP.
	owner     string
	transport string
	choice    Choice
	// timeout is the client's own default for questions, if it has one.
	timeout *time.Duration
	limits  limits
	outbox  *outbox
	watch   Watcher
	// conversation is [Stdio.Conversation].
	conversation func(arguments []byte) (id string, subagent bool)
	// openFiles is set where the client is on this machine, and base is the server's address where it is not.
	openFiles func(paths []string) ([]bridge.Attachment, func(), error)
	base      string
	// orphaned, if set, is told of a session that was made up for a call whose result was lost.
	orphaned func(bridge.Caller)
}

// The library gives a transport no way to reach a tool but the context.
type peerKey struct{}

func peerFrom(ctx context.Context) *peer { return ctx.Value(peerKey{}).(*peer) }

// Call is one call of a tool, or one read of a resource.
type Call struct {
	Backend   Backend
	Arguments json.RawMessage
	Asker     bridge.Asker
	// Transport is "stdio", "streamable-http" or "sse", and Timeout is the client's [Choice.Timeout].
	Transport string
	Timeout   *time.Duration

	id    string
	began time.Time
	peer  *peer
	// progress is the client's token, or nil when it wants none.
	progress mcpgo.ProgressToken
	// block is the longest that a tool which can be resumed may take. givesUp is
	// when the client is known to stop listening, or zero.
	block   time.Duration
	givesUp time.Time

	takers   *takers
	subagent bool
	// noMessages is set once the call has taken the agent's messages, or has heard that there are none.
	noMessages bool
}

func newCall(ctx context.Context, backend Backend, params mcpgo.CallToolParams) *Call {
	p := peerFrom(ctx)
	c := &Call{Backend: backend, Arguments: params.RawArguments, Asker: p.asker(), Transport: p.transport, Timeout: p.choice.Timeout, id: bridge.NewID("call"), began: time.Now(), peer: p}
	c.Asker.Client, c.Asker.MCP = clientName(ctx), true
	if meta := params.Meta; meta != nil {
		c.progress = meta.ProgressToken
		// An editor runs many conversations over one connection, and each is an agent of its own.
		if conversation := conversationID(meta); conversation != "" {
			c.Asker.Session = strings.TrimPrefix(c.Asker.Session+"/"+conversation, "/")
			c.Asker.Conversation = conversation
		}
	}
	if p.conversation != nil && c.Asker.Conversation == "" {
		c.Asker.Conversation, c.subagent = p.conversation(c.Arguments)
	}
	block, givesUp := p.limits.of(c.Asker.Client, p.transport == transportStdio, c.progress != nil)
	if c.block = block; givesUp > 0 {
		c.givesUp = time.Now().Add(givesUp)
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

func oneLine(s string) string { return bridge.Label(s, maxClientLabel) }

// Caller returns who is calling.
func (c *Call) Caller() bridge.Caller {
	caller := c.peer.caller
	caller.Credential, caller.Session = c.Asker.Credential, c.Asker.Session
	return caller
}

// Actor returns the caller as the author of a cancel.
func (c *Call) Actor() bridge.Actor {
	return bridge.Actor{By: c.Asker.Credential, Person: c.peer.caller.Member, Via: "mcp"}
}

// Notify sends a message that needs no reply. project may be empty.
func (c *Call) Notify(ctx context.Context, project, title, message string, files ...bridge.Attachment) error {
	from := c.Asker
	from.Project = cmp.Or(project, from.Project)
	_, err := c.Backend.Notify(ctx, from, title, message, files...)
	return err
}

// Ask stores a question for this call's agent. The request's own project and agent name win.
func (c *Call) Ask(ctx context.Context, r bridge.Request) (bridge.Ticket, error) {
	asker := c.Asker
	asker.Agent, asker.Project = r.Asker.Agent, cmp.Or(r.Asker.Project, asker.Project)
	if asker.Session == "" {
		asker.Session, asker.Anonymous = bridge.NewID("mcp"), true
	}
	r.Asker, r.Attended, r.Call, r.DefaultTimeout = asker, true, c.id, cmp.Or(r.DefaultTimeout, c.peer.timeout)
	ticket, err := c.Backend.Ask(ctx, r)
	if asker.Anonymous && r.Key == "" && (err == nil || errors.Is(err, bridge.ErrUnavailable)) {
		// With no session and no key, nobody is waiting once this call's result is lost. A store that failed may have the wait too.
		c.peer.outbox.expect(c.id, func() {
			c.peer.orphaned(bridge.Caller{Credential: asker.Credential, Session: asker.Session})
		})
	}
	return ticket, err
}

// Await blocks on a wait for up to block. The answer counts as collected only if
// this call's result is then written out.
func (c *Call) Await(ctx context.Context, waitID string, block time.Duration) (bridge.Result, error) {
	return c.await(ctx, waitID, block, bridge.MessagesNote)
}

func (c *Call) await(ctx context.Context, waitID string, block time.Duration, messages bridge.MessageMode) (bridge.Result, error) {
	call := bridge.Call{ID: c.id, WaitID: waitID, Caller: c.Caller(), Block: block, Began: c.began, GivesUp: c.givesUp}
	if c.getsMessages() {
		call.Messages, call.Conversation = messages, c.Asker.Conversation
	}
	result, err := c.Backend.Result(ctx, call)
	c.noMessages = !result.Unread
	if c.peer.base != "" {
		result = result.ServedBy(c.peer.base)
	}
	if err == nil && result.Status == bridge.Answered {
		c.peer.outbox.expect(c.id, func() {
			// If this fails too, the answer can still be read by id.
			_ = c.Backend.Abandon(context.WithoutCancel(ctx), call)
		})
	}
	return result, err
}

// AskAndWait is for a tool that cannot be resumed. It blocks until the wait ends or the server stops.
func (c *Call) AskAndWait(ctx context.Context, r bridge.Request) (bridge.Result, error) {
	ticket, err := c.Ask(ctx, r)
	if err != nil {
		return bridge.Result{}, err
	}
	return c.Await(ctx, ticket.WaitID, bridge.Forever)
}

// reportProgress tells the client, at once and then steadily, that the call is
// alive. Several clients and HTTP stacks drop a call that is silent.
func (c *Call) reportProgress(ctx context.Context, s *server.MCPServer) (stop func()) {
	if c.progress == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	wg.Go(func() {
		for n, ticks := 1, time.Tick(progressEvery); ; n++ {
			// A message that cannot be queued is made up for by the next.
			_ = s.SendNotificationToClient(ctx, "notifications/progress", map[string]any{
				"progressToken": c.progress, "progress": n, "message": "Waiting for a person to answer",
			})
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
		}
	})
	return func() {
		cancel()
		wg.Wait()
	}
}
