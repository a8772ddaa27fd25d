package agenttest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askbridge/askbridge/internal/harness"
)

// Model stands in for an agent's language model. The test gives each of its replies.
type Model struct {
	URL string

	t        *testing.T
	program  *Program
	turns    chan *Turn
	requests atomic.Int64
	started  bool
}

// Turn is a request of the agent's conversation, which waits for Say, Ask, Shell or Call.
type Turn struct {
	// Body is the whole request.
	Body string
	// News is the text that came after the model's last reply: tool results and the user's words.
	News string
	// Tools are the names of the tools on offer. One in a namespace is "namespace.name".
	Tools []string

	model *Model
	reply chan reply
	// together gathers the calls of Shells.
	together *[]reply
}

// reply is some text, or a call of a tool.
type reply struct {
	id, text, tool string
	input          any
	// more are other calls in the same reply.
	more []reply
}

func startModel(t *testing.T, p *Program) *Model {
	m := &Model{t: t, program: p, turns: make(chan *Turn)}
	server := httptest.NewServer(http.HandlerFunc(m.serve))
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

// Requests counts all that the agent has asked of the model, side jobs such as titles included.
func (m *Model) Requests() int { return int(m.requests.Load()) }

// Next waits for the conversation's next request.
func (m *Model) Next() *Turn {
	m.t.Helper()
	patience := harness.Patience
	if !m.started {
		patience, m.started = startPatience, true
	}
	select {
	case turn := <-m.turns:
		return turn
	case <-time.After(patience):
		m.t.Fatal("gave up waiting for the agent to call the model")
		return nil
	}
}

// Connected is Next for the first prompt. That can reach the model while the agent is still
// starting askbridge, so the model does other work until it is offered askbridge's tools.
func (m *Model) Connected() *Turn {
	m.t.Helper()
	turn := m.Next()
	for tries := 0; tries < 20 && !slices.Contains(turn.Tools, m.program.toolPrefix+"ask_human"); tries++ {
		time.Sleep(time.Second)
		turn.Shell("echo working")
		turn = m.Next()
	}
	return turn
}

// Turns is Next for a select statement.
func (m *Model) Turns() <-chan *Turn { return m.turns }

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	var request object
	if err != nil || !strings.HasSuffix(r.URL.Path, m.program.wire.route()) || json.Unmarshal(body, &request) != nil {
		http.NotFound(w, r)
		return
	}
	id := fmt.Sprintf("call_%d", m.requests.Add(1))
	tools, news := m.program.wire.read(request)
	turn := &Turn{Body: string(body), News: strings.Join(texts(news), "\n"), Tools: tools, model: m, reply: make(chan reply, 1)}
	turns := m.turns
	// Codex offers its tools even when it only wants a title.
	if len(tools) == 0 || strings.Contains(turn.News, "words where possible. Start with an imperative") {
		turns = nil // A side job, such as naming the conversation, is not for the test.
		turn.Say("A title")
	}
	for {
		select {
		case turns <- turn:
			turns = nil
		case answer := <-turn.reply:
			answer.id = id
			w.Header().Set("Content-Type", "text/event-stream")
			m.program.wire.write(w, answer)
			return
		case <-r.Context().Done():
			return
		case <-m.t.Context().Done():
			return
		}
	}
}

// Heard fails the test unless News has every one of the parts.
func (t *Turn) Heard(parts ...string) *Turn {
	t.model.t.Helper()
	harness.Contains(t.model.t, t.News, parts...)
	return t
}

// Say replies with text, which ends the agent's turn.
func (t *Turn) Say(text string) { t.reply <- reply{text: text} }

// Call replies with a call of a tool, and fails the test if the agent did not offer it.
// The input is an object, or a string for a tool that takes free text.
func (t *Turn) Call(tool string, input any) {
	t.model.t.Helper()
	if !slices.Contains(t.Tools, tool) {
		t.model.t.Fatalf("the model was not offered %s, only %v", tool, t.Tools)
	}
	if t.together != nil {
		*t.together = append(*t.together, reply{tool: tool, input: input})
		return
	}
	t.reply <- reply{tool: tool, input: input}
}

// Use calls one of askbridge's tools, by the name that askbridge gives it.
func (t *Turn) Use(tool string, args harness.Args) {
	t.model.t.Helper()
	t.Call(t.model.program.toolPrefix+tool, args)
}

// Ask calls ask_human.
func (t *Turn) Ask(args harness.Args) {
	t.model.t.Helper()
	t.Use("ask_human", args)
}

// Shell calls the agent's own tool for running a command.
func (t *Turn) Shell(command string) {
	t.model.t.Helper()
	t.model.program.shell(t, command)
}

// Shells is Shell for several commands at once, in Claude Code and opencode.
func (t *Turn) Shells(commands ...string) {
	t.model.t.Helper()
	var calls []reply
	t.together = &calls
	for _, command := range commands {
		t.Shell(command)
	}
	t.reply <- reply{tool: calls[0].tool, input: calls[0].input, more: calls[1:]}
}

// all returns the reply and its other calls, each with an id.
func (r reply) all() []reply {
	all := append([]reply{r}, r.more...)
	for i := 1; i < len(all); i++ {
		all[i].id = fmt.Sprintf("%sand%d", r.id, i)
	}
	return all
}
