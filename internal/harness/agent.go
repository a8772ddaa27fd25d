package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/askbridge/askbridge/bridge"

	"github.com/askbridge/askbridge/web/client"
)

// Args are the arguments of a tool call, or any other JSON object.
type Args = map[string]any

// Transport is a way for an agent to connect.
type Transport string

// The transports. OlderHTTP speaks the last revision that has MCP sessions.
const (
	Stdio     Transport = "stdio"
	HTTP      Transport = "http"
	OlderHTTP Transport = "older-http"
)

// EachWay runs a test on each store over each transport.
func EachWay(t *testing.T, test func(t *testing.T, h *Home, transport Transport)) {
	t.Parallel()
	for _, transport := range []Transport{Stdio, HTTP, OlderHTTP} {
		t.Run(string(transport), func(t *testing.T) {
			EachStore(t, func(t *testing.T, h *Home) { test(t, h, transport) })
		})
	}
}

// Agent is an MCP client that is not ours: the protocol's own Go SDK.
type Agent struct {
	*sdk.ClientSession
	// Progress receives the client's progress messages.
	Progress <-chan *sdk.ProgressNotificationParams
	// Process and Stdin are those of a stdio server.
	Process *Process
	Stdin   io.Closer

	t *testing.T
}

// Connection says how an agent connects. Only Transport is required.
type Connection struct {
	Transport Transport
	// Client is the client's name, and Revision the protocol's.
	Client, Revision string
	// Flags go to `askbridge mcp`.
	Flags []string
	// Query follows /mcp?. Without one, an HTTP agent names a session of its own there.
	Query string
	// Key is the HTTP agent's, when it differs from the home's.
	Key string
}

// Agent connects with the usual settings.
func (h *Home) Agent(transport Transport) *Agent { return h.Connect(Connection{Transport: transport}) }

// Connect connects an agent. A stdio agent starts a server if there is none.
func (h *Home) Connect(c Connection) *Agent {
	h.T.Helper()
	a, err := h.TryConnect(c)
	Must(h.T, err)
	return a
}

// TryConnect is Connect for a server that may be down.
func (h *Home) TryConnect(c Connection) (*Agent, error) {
	h.T.Helper()
	progress := make(chan *sdk.ProgressNotificationParams, 100)
	a := &Agent{Progress: progress, t: h.T}
	var transport sdk.Transport = &sdk.StreamableClientTransport{
		Endpoint:   h.URL + "/mcp?" + cmp.Or(c.Query, "session="+bridge.NewID("agent")),
		HTTPClient: &http.Client{Transport: bearer(cmp.Or(c.Key, h.Key))},
	}
	switch c.Transport {
	case Stdio:
		transport = a.spawn(h, c.Flags)
	case OlderHTTP:
		c.Revision = cmp.Or(c.Revision, "2025-11-25")
	case HTTP:
	}
	client := sdk.NewClient(&sdk.Implementation{Name: cmp.Or(c.Client, "test-agent"), Version: "1"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) { progress <- r.Params },
	})
	var err error
	a.ClientSession, err = client.Connect(h.T.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: c.Revision})
	if err != nil {
		return nil, err
	}
	h.T.Cleanup(func() { _ = a.Close() })
	// If its first request fails, the library tries an older revision, whose session would be another agent.
	if c.Transport == HTTP && c.Revision == "" && a.ID() != "" {
		_ = a.Close()
		return nil, errors.New("the client fell back to an older revision of MCP")
	}
	return a, nil
}

func (a *Agent) spawn(h *Home, flags []string) sdk.Transport {
	cmd := h.Command(append([]string{"mcp"}, flags...)...)
	stdin, err := cmd.StdinPipe()
	Must(h.T, err)
	stdout, childStdout, err := os.Pipe()
	Must(h.T, err)
	defer childStdout.Close()
	cmd.Stdout = childStdout
	a.Process, a.Stdin = Launch(h.T, cmd), stdin
	return &sdk.IOTransport{Reader: stdout, Writer: stdin}
}

type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if key != "" {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+string(key))
	}
	return http.DefaultTransport.RoundTrip(r)
}

// Result is a tool's result. The tagged fields are read from its first text block, if that is JSON.
type Result struct {
	Status      string        `json:"status"`
	WaitID      string        `json:"wait_id"`
	Answer      string        `json:"answer"`
	Selected    []string      `json:"selected"`
	Approved    *bool         `json:"approved"`
	By          string        `json:"by"`
	Via         string        `json:"via"`
	Next        string        `json:"next"`
	Uncollected []string      `json:"uncollected"`
	AnsweredAt  time.Time     `json:"answered_at"`
	Messages    []Message     `json:"messages"`
	Files       []client.File `json:"files"`
	ImagePaths  []string      `json:"image_paths"`

	Text   string              `json:"-"`
	Images []*sdk.ImageContent `json:"-"`
	Raw    *sdk.CallToolResult `json:"-"`
	// Err is set when the call itself failed.
	Err error `json:"-"`
}

// Message is one of a result's messages.
type Message struct {
	Text, By, Via       string
	At                  time.Time
	Interrupt, Repeated bool
}

// Call is a tool call in progress.
type Call struct {
	// GiveUp ends the call, as a client's time-out does.
	GiveUp context.CancelFunc

	t      *testing.T
	result chan Result
}

// Ask starts ask_human.
func (a *Agent) Ask(args Args) *Call { return a.Start("ask_human", args) }

// Call calls a tool and waits for its result.
func (a *Agent) Call(tool string, args Args) Result {
	a.t.Helper()
	return a.Start(tool, args).Result()
}

// Try calls a tool for as long as ctx lasts. It never fails the test, so any goroutine may use it.
func (a *Agent) Try(ctx context.Context, tool string, args Args) Result {
	return newResult(a.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: args}))
}

// Start starts a tool call.
func (a *Agent) Start(tool string, args Args) *Call {
	return a.Send(&sdk.CallToolParams{Name: tool, Arguments: args})
}

// Send is Start, for a call with _meta.
func (a *Agent) Send(params *sdk.CallToolParams) *Call {
	ctx, giveUp := context.WithCancel(a.t.Context())
	call := &Call{GiveUp: giveUp, t: a.t, result: make(chan Result, 1)}
	go func() { call.result <- newResult(a.CallTool(ctx, params)) }()
	return call
}

func newResult(raw *sdk.CallToolResult, err error) Result {
	r := Result{Raw: raw, Err: err}
	if err != nil {
		return r
	}
	for _, block := range raw.Content {
		switch block := block.(type) {
		case *sdk.TextContent:
			r.Text = cmp.Or(r.Text, block.Text)
		case *sdk.ImageContent:
			r.Images = append(r.Images, block)
		}
	}
	_ = json.Unmarshal([]byte(r.Text), &r) // Not every tool returns JSON.
	return r
}

// End waits for the call to end, however it does.
func (c *Call) End() Result {
	c.t.Helper()
	return Await(c.t, "the tool call to end", c.result)
}

// Result waits for the call's result, and fails the test if the call failed.
func (c *Call) Result() Result {
	c.t.Helper()
	r := c.End()
	Must(c.t, r.Err)
	return r
}

// Answered waits for the call, and fails the test unless it brings this answer.
func (c *Call) Answered(answer string) Result {
	c.t.Helper()
	r := c.Result()
	if r.Status != "answered" || r.Answer != answer {
		c.t.Fatalf("want the answer %q, got %s", answer, r.Text)
	}
	return r
}

func (r Result) String() string { return fmt.Sprint(r.Text, r.Err) }
