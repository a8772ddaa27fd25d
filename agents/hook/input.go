package hook

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/askbridge/askbridge/agents/scope"
	"github.com/askbridge/askbridge/bridge"
)

// Object is a JSON object.
type Object = map[string]any

// Input is the shape of an event in Claude Code, which Codex and Gemini CLI have taken up.
type Input struct {
	Name       string          `json:"hook_event_name"`
	Session    string          `json:"session_id"`
	Subagent   string          `json:"agent_id"`
	Dir        string          `json:"cwd"`
	Transcript string          `json:"transcript_path"`
	Tool       string          `json:"tool_name"`
	ToolInput  json.RawMessage `json:"tool_input"`
	// Prompt comes when a turn begins.
	Prompt string `json:"prompt"`
	// LastMessage comes with Stop. Continued says that a hook had the agent carry on from its last one.
	LastMessage string `json:"last_assistant_message"`
	Continued   bool   `json:"stop_hook_active"`
}

// ToolKey is the [Prompt.Key] of a tool call. A permission request has no id, and the rest of
// its input may differ from that of the call which follows, so the key is made from its subject.
// Reads and MCP calls keep their input, and several with one subject can prompt at once, so all of theirs counts.
func ToolKey(tool string, input json.RawMessage) string {
	var fields Object
	_ = json.Unmarshal(input, &fields) // Input of another shape has no subject but its tool.
	var subject any = fields
	for _, name := range []string{"command", "file_path", "questions"} {
		if fields[name] != nil && tool != "Read" && !strings.HasPrefix(tool, "mcp__") {
			subject = fields[name]
			break
		}
	}
	canonical, _ := json.Marshal(subject)
	return digest(tool + string(canonical))
}

// Event returns an event of the call's conversation. A subagent has its own, since it can outlast its parent's turn.
func (c Call) Event() Event {
	return Event{Conversation: c.Session + "/" + c.Subagent, Dir: c.Dir, Agent: Agent{ID: c.Session, Subagent: c.Subagent != ""}}
}

// AddContext is the [Event.AddContext] of the events whose output the model sees.
func (c Call) AddContext(text string) error { return c.Reply(Object{"additionalContext": text}) }

// Reply prints the part of a decision that is particular to the event.
func (c Call) Reply(fields Object) error {
	fields["hookEventName"] = c.Name
	return c.Print(Object{"hookSpecificOutput": fields})
}

// PermissionPrompt returns a Blocking prompt for a PermissionRequest. allow is the decision for a yes.
func (c Call) PermissionPrompt(allow Object) (*Prompt, error) {
	if c.Tool == "" || len(c.ToolInput) == 0 {
		return nil, errors.New("the event lacks tool_name or tool_input")
	}
	question := Permission(c.Tool, c.ToolInput, c.Dir)
	question.Scope = scope.Of(c.Tool, c.ToolInput, c.Dir)
	return &Prompt{
		Key: ToolKey(c.Tool, c.ToolInput), Question: question, NoteLater: true,
		Deliver: func(_ context.Context, answer bridge.Result) error {
			decision := allow
			if !Allowed(answer) {
				decision = Object{"behavior": "deny", "message": Reason(answer)}
			}
			return c.Reply(Object{"decision": decision})
		},
	}, nil
}

// Size returns the size of a transcript, or 0 if there is none.
func Size(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// ReadFrom returns as much of a transcript after an offset as can be read.
func ReadFrom(path string, offset int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, offset, Size(path)-offset))
	return data
}
