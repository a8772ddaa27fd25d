// Package hook turns the hook events of Claude Code and Codex into questions, and answers into decisions.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/fit"
)

const (
	askUserQuestion = "AskUserQuestion"
	letItStop       = "Let it stop"
)

// Event is the part of a hook's input that both agents share.
type Event struct {
	Name        string          `json:"hook_event_name"`
	Dir         string          `json:"cwd"`
	Tool        string          `json:"tool_name"`
	ToolInput   json.RawMessage `json:"tool_input"`
	LastMessage string          `json:"last_assistant_message"`
}

// Ask puts a question to a person. It returns an error unless they answer.
type Ask func(ctx context.Context, q bridge.Question) (bridge.Result, error)

type object = map[string]any

// Handler returns what a hook should print. Nil is no decision, which leaves the agent to its own prompt.
type Handler func(ctx context.Context, ask Ask) (decision any, err error)

// Handler returns nil for an event that is not for a person.
func (e Event) Handler() Handler {
	switch {
	case e.Name == "PermissionRequest" && e.Tool != askUserQuestion:
		return e.permission
	case e.Name == "PreToolUse" && e.Tool == askUserQuestion:
		return e.questions
	case e.Name == "Stop":
		return e.stop
	default:
		return nil
	}
}

func (e Event) permission(ctx context.Context, ask Ask) (any, error) {
	if e.Tool == "" || len(e.ToolInput) == 0 {
		return nil, errors.New("the event lacks tool_name or tool_input")
	}
	r, err := ask(ctx, bridge.Question{
		Text: "Allow " + visible(bridge.Label(e.Tool, bridge.MaxLabel)) + "?", Context: describe(e.ToolInput, e.Dir),
		Header: "Permission", YesNo: true, Permission: true,
	})
	if err != nil {
		return nil, err
	}
	// Codex takes any other field as a refusal.
	decision := object{"behavior": "allow"}
	if r.Approved == nil || !*r.Approved {
		decision = object{"behavior": "deny", "message": cmp.Or(r.Typed(), "The user denied this.")}
	}
	return object{"hookSpecificOutput": object{"hookEventName": e.Name, "decision": decision}}, nil
}

// questions answers Claude Code's own multiple-choice questions, one wait after another.
func (e Event) questions(ctx context.Context, ask Ask) (any, error) {
	var input struct {
		Questions []struct {
			Question, Header string
			MultiSelect      bool
			Options          []struct{ Label, Description string }
		}
	}
	var updated map[string]json.RawMessage
	if json.Unmarshal(e.ToolInput, &input) != nil || json.Unmarshal(e.ToolInput, &updated) != nil || len(input.Questions) == 0 {
		return nil, errors.New("tool_input has no questions that can be read")
	}
	answers := map[string]string{}
	for i, asked := range input.Questions {
		q := bridge.Question{Text: asked.Question, Header: bridge.Label(asked.Header, bridge.MaxLabel/2), Multiple: asked.MultiSelect}
		if len(input.Questions) > 1 {
			q.Header = strings.TrimSpace(fmt.Sprintf("%s %d/%d", q.Header, i+1, len(input.Questions)))
		}
		for _, option := range asked.Options {
			if q.Options = append(q.Options, option.Label); option.Description != "" {
				q.Context += fmt.Sprintf("- **%s**: %s\n", option.Label, option.Description)
			}
		}
		r, err := ask(ctx, fit.Question(q))
		if err != nil {
			return nil, err
		}
		answers[asked.Question] = words(r)
	}
	updated["answers"], _ = json.Marshal(answers) // Strings cannot fail.
	return object{"hookSpecificOutput": object{"hookEventName": e.Name, "permissionDecision": "allow", "updatedInput": updated}}, nil
}

func (e Event) stop(ctx context.Context, ask Ask) (any, error) {
	r, err := ask(ctx, fit.Question(bridge.Question{
		Text: "The agent has stopped. Reply to send it on.", Context: e.LastMessage,
		Header: "Stopped", Options: []string{letItStop}, Placeholder: "What should it do next?",
	}))
	if err != nil || r.Typed() == "" && len(r.Images) == 0 {
		return nil, err
	}
	r.Answer, r.Selected = r.Typed(), nil
	return object{"decision": "block", "reason": words(r)}, nil
}

// words returns an answer as text, which is all that a hook can hand over, and says where its images are.
func words(r bridge.Result) string {
	if len(r.Images) == 0 {
		return r.Message()
	}
	return strings.TrimSpace(fmt.Sprintf("%s\n\n(The user attached %d image(s). To see them, call askbridge's resume_wait with wait_id %s.)",
		r.Message(), len(r.Images), r.WaitID))
}
