package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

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
	// LastMessage comes with Stop. SentOn says that a hook had the agent carry on from its last one.
	LastMessage string `json:"last_assistant_message"`
	SentOn      bool   `json:"stop_hook_active"`
}

// Decode reads the call's input into a struct that is, or embeds, an Input.
func (c Call) Decode(input any) error {
	if err := json.Unmarshal(c.Input, input); err != nil {
		return fmt.Errorf("stdin is not a hook's event: %w", err)
	}
	return nil
}

// Event returns an event of the input's conversation. A subagent has its own, since it can outlast its parent's turn.
func (in Input) Event() Event {
	return Event{Conversation: in.Session + "/" + in.Subagent, Dir: in.Dir}
}

// ToolKey is the [Prompt.Key] of a tool call. A permission request has no id, and the rest of
// its input may differ from that of the call which follows, so the key is made from its subject.
func ToolKey(tool string, input json.RawMessage) string {
	var fields Object
	_ = json.Unmarshal(input, &fields) // Input of another shape has no subject but its tool.
	var subject any = fields
	for _, name := range []string{"command", "file_path", "questions"} {
		if fields[name] != nil {
			subject = fields[name]
			break
		}
	}
	canonical, _ := json.Marshal(subject)
	return digest(tool + string(canonical))
}

// WithContext returns an event that ends some prompts, and whose output the model sees.
func (in Input) WithContext(c Call, ends func(key string) bridge.DeskOutcome) Event {
	e := in.Event()
	e.Ends, e.AddContext = ends, func(text string) error { return in.Reply(c, Object{"additionalContext": text}) }
	return e
}

// Reply prints the part of a decision that is particular to the event.
func (in Input) Reply(c Call, fields Object) error {
	fields["hookEventName"] = in.Name
	return c.Print(Object{"hookSpecificOutput": fields})
}

// PermissionPrompt returns a Blocking prompt for a PermissionRequest. allow is the decision for a yes.
func (in Input) PermissionPrompt(c Call, allow Object) (*Prompt, error) {
	if in.Tool == "" || len(in.ToolInput) == 0 {
		return nil, errors.New("the event lacks tool_name or tool_input")
	}
	return &Prompt{
		Key: ToolKey(in.Tool, in.ToolInput), Questions: []bridge.Question{Permission(in.Tool, in.ToolInput, in.Dir)}, NoteLater: true,
		Deliver: func(_ context.Context, answers []bridge.Result) error {
			decision := allow
			if !Allowed(answers[0]) {
				decision = Object{"behavior": "deny", "message": Reason(answers[0])}
			}
			return in.Reply(c, Object{"decision": decision})
		},
	}, nil
}

// StopPrompt returns a Blocking prompt for an agent that has finished its turn. It calls
// sendOn with the person's reply, unless they let it stop.
func StopPrompt(lastMessage string, sendOn func(ctx context.Context, reply string) error) *Prompt {
	return &Prompt{
		Key: Idle, Questions: []bridge.Question{Stopped(lastMessage)},
		Deliver: func(ctx context.Context, answers []bridge.Result) error { return sendOn(ctx, Instruction(answers[0])) },
	}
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
