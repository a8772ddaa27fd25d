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

// Permission asks whether a tool may be called.
func Permission(tool string, input json.RawMessage, dir string) bridge.Question {
	return bridge.Question{
		Text: "Allow " + visible(bridge.Label(tool, bridge.MaxLabel)) + "?", Context: Describe(input, dir),
		Header: "Permission", YesNo: true, Permission: true,
	}
}

// Allowed reports whether a permission was given.
func Allowed(r bridge.Result) bool { return r.Approved != nil && *r.Approved }

// Reason returns what to tell the model of a denial.
func Reason(r bridge.Result) string {
	return withImages(cmp.Or(r.Typed(), "The user denied this."), r)
}

// Note returns what the model is still to be told of an Allow, which is mostly nothing.
func Note(r bridge.Result) string {
	if said := Instruction(r); said != "" && Allowed(r) {
		return "The user allowed this, and added: " + said
	}
	return ""
}

// StopPrompt returns a Blocking prompt for an agent that has finished its turn. It calls
// sendOn with the person's reply, unless they let it stop.
func StopPrompt(lastMessage string, sendOn func(ctx context.Context, reply string) error) *Prompt {
	question := fit.Question(bridge.Question{
		Text: "The agent has stopped. Reply to send it on.", Context: lastMessage,
		Header: "Stopped", Options: []string{"Let it stop"}, Placeholder: "What should it do next?",
	})
	return &Prompt{
		Key: Idle, Questions: []bridge.Question{question},
		Deliver: func(ctx context.Context, answers []bridge.Result) error { return sendOn(ctx, Instruction(answers[0])) },
	}
}

// Instruction returns what the person sent, apart from what they chose.
func Instruction(r bridge.Result) string { return withImages(r.Typed(), r) }

// Answer returns the whole of an answer.
func Answer(r bridge.Result) string { return withImages(r.Message(), r) }

// withImages says where an answer's images are, since a hook can hand over only text.
func withImages(text string, r bridge.Result) string {
	if len(r.Images) == 0 {
		return text
	}
	return strings.TrimSpace(fmt.Sprintf("%s\n\n(The user attached %d image(s). To see them, call askbridge's resume_wait with wait_id %s.)",
		text, len(r.Images), r.WaitID))
}

// Asked is one of an agent's own questions. The programs differ only in the names of its parts.
type Asked struct {
	Question, Title, Header string
	Multiple, MultiSelect   bool
	Options                 []Option
}

// Text returns the question itself.
func (a Asked) Text() string { return cmp.Or(a.Question, a.Title) }

// Option is an object, or only its label.
type Option struct{ Label, Description string }

// UnmarshalJSON takes either form.
func (o *Option) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &o.Label) == nil {
		return nil
	}
	return json.Unmarshal(data, (*struct{ Label, Description string })(o))
}

// Questions reads the input of an agent's own tool for asking.
func Questions(input json.RawMessage) ([]Asked, []bridge.Question, error) {
	var form struct{ Questions []Asked }
	if json.Unmarshal(input, &form) != nil || len(form.Questions) == 0 {
		return nil, nil, errors.New("the tool's input has no questions that can be read")
	}
	questions := make([]bridge.Question, len(form.Questions))
	for i, asked := range form.Questions {
		q := bridge.Question{Text: asked.Text(), Header: bridge.Label(asked.Header, bridge.MaxLabel/2), Multiple: asked.Multiple || asked.MultiSelect}
		if len(questions) > 1 {
			q.Header = strings.TrimSpace(fmt.Sprintf("%s %d/%d", q.Header, i+1, len(questions)))
		}
		for _, option := range asked.Options {
			if q.Options = append(q.Options, option.Label); option.Description != "" {
				q.Context += fmt.Sprintf("- **%s**: %s\n", option.Label, option.Description)
			}
		}
		questions[i] = fit.Question(q)
	}
	return form.Questions, questions, nil
}
