package hook

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/fit"
)

// Permission asks whether a tool may be called.
func Permission(tool string, input json.RawMessage, dir string) bridge.Question {
	context := heading(tool, input, dir) + Describe(input, dir)
	return bridge.Question{
		Text: bridge.Lead(context), FromContext: true, Context: context,
		Header: bridge.Label(visible(tool), bridge.MaxLabel/2) + " permission", YesNo: true, Permission: true,
	}
}

// Allowed reports whether a permission was given.
func Allowed(r bridge.Result) bool { return r.Approved != nil && *r.Approved }

// Reason returns what to tell the model of a denial.
func Reason(r bridge.Result) string {
	return withFiles(cmp.Or(r.Typed(), "The user denied this."), r)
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
	lead := bridge.Lead(lastMessage)
	question := fit.Question(bridge.Question{
		Text: cmp.Or(lead, "The agent has stopped."), FromContext: lead != "", Context: lastMessage,
		Header: "Stopped", Options: []string{"Let it stop"}, Placeholder: "What should it do next?",
	})
	return &Prompt{
		Key: Idle, Question: question, SendOn: sendOn,
		Deliver: func(ctx context.Context, answer bridge.Result) error { return sendOn(ctx, Instruction(answer)) },
	}
}

// Instruction returns what the person sent, apart from what they chose.
func Instruction(r bridge.Result) string { return withFiles(r.Typed(), r) }

// Answer returns the whole of an answer.
func Answer(r bridge.Result) string { return withFiles(r.Message(), r) }

// withFiles says where an answer's files are, since a hook can hand over only text.
func withFiles(text string, r bridge.Result) string { return bridge.WithFiles(text, r.Images, r.Files) }
