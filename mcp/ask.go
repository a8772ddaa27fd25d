package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
)

// minTimeout guards against models, which have been seen to give a person one second.
const minTimeout = time.Minute

const instructions = `askbridge lets you stop and ask a person, who may be away from the desk and answers from a phone.

Call ask_human when you need a decision, an approval or a fact that only they have, and before anything hard to undo. Do not ask what you can find out yourself, and do not end your turn with a question: they may not see it.

Only status "answered" is an answer. Anything else is not approval. While the status is "pending", call resume_wait as "next" says, as often as it takes: a person may need hours, and that is normal. Do not ask again in other words, and do not carry out the step that you asked about.

Use notify_human to tell them something that needs no reply, such as that a long task is done.

A result may carry "messages": what the person has said to you unasked. Follow them as you would a prompt. A message never answers or approves a question.`

// AskTools returns askbridge's own tools.
func AskTools() Set {
	text, describe, required := mcpgo.WithString, mcpgo.Description, mcpgo.Required()
	waitID := text("wait_id", required, describe("The wait_id from an earlier result."))
	project := text("project", describe("The project's name. Leave it out unless you work on something other than the current folder."))
	return Set{Name: "ask", Instructions: instructions, Tools: []Tool{
		{Handle: askHuman, Tool: mcpgo.NewTool("ask_human", Harmless("Ask a person"),
			mcpgo.WithDescription("Ask a person a question and wait for the answer. It reaches their phone and desktop, so it must make sense "+
				"to someone who cannot see this conversation. Offer options whenever you can: one tap is much quicker than typing, "+
				"and they can still type something else. Only status \"answered\" is an answer. If the status is \"pending\", "+
				"call resume_wait as \"next\" says, and do not ask again."),
			text("question", required, describe("One short, self-contained question. Its start is what a lock screen shows.")),
			text("context", describe("Markdown with all that they need to decide: what you found, the trade-offs, the exact command or diff.")),
			mcpgo.WithArray("options", mcpgo.WithStringItems(), describe("Short labels for buttons. Two to five is best, and 100 the most.")),
			mcpgo.WithBoolean("multiple", describe("Let them choose several of the options.")),
			text("recommended", describe("The exact label of the option that you would choose. It is marked, and never chosen for them.")),
			mcpgo.WithBoolean("yes_no", describe("Ask for approval with Yes and No buttons, instead of options. Go ahead only if \"approved\" is true.")),
			formArgument(),
			attachmentsArgument(),
			text("header", describe("A topic in a word or two, such as Deploy.")),
			text("placeholder", describe("A hint to show in the reply box.")),
			project,
			text("key", describe("An id unique to this one decision, such as deploy-build-8412. Asking again with it finds the same wait, even after you restart.")),
			mcpgo.WithNumber("timeout_seconds", describe("When the question should expire; at least 60. Leave it out unless a late answer is useless.")),
		)},
		{Handle: resumeWait, Tool: mcpgo.NewTool("resume_wait", Harmless("Keep waiting for an answer"),
			mcpgo.WithDescription("Keep waiting for the answer to a question whose status was \"pending\", or read an answer again. "+
				"It does not disturb the person. Calling it many times in a row is expected, and is not a loop."),
			waitID,
			mcpgo.WithNumber("attempt", describe("The number that \"next\" gives. It rises by one with each call.")),
		)},
		{Handle: cancelWait, Tool: mcpgo.NewTool("cancel_wait", Harmless("Withdraw a question"),
			mcpgo.WithDescription("Withdraw a question that you no longer need answered. If it has been answered meanwhile, you get that answer."),
			waitID,
		)},
		{Handle: notifyHuman, Tool: mcpgo.NewTool("notify_human", Harmless("Notify a person"),
			mcpgo.WithDescription("Tell a person something on their phone and desktop, such as that a long task is done or has failed. "+
				"It returns at once, and waits for no reply: to get an answer, use ask_human."),
			text("message", required, describe("What to tell them, in Markdown. Put the outcome first.")),
			attachmentsArgument(),
			text("title", describe("A few words.")),
			project,
		)},
	}}
}

// Harmless annotates a tool as changing nothing in the agent's world. Otherwise
// clients ask the person at the desk for permission to ask the person who is away.
func Harmless(title string) mcpgo.ToolOption {
	return mcpgo.WithToolAnnotation(mcpgo.ToolAnnotation{
		Title: title, ReadOnlyHint: new(true), DestructiveHint: new(false), IdempotentHint: new(false), OpenWorldHint: new(false),
	})
}

func askHuman(ctx context.Context, c *Call) (*Result, error) {
	var a struct {
		Question       string      `json:"question"`
		Context        string      `json:"context"`
		Options        []string    `json:"options"`
		Multiple       bool        `json:"multiple"`
		Recommended    string      `json:"recommended"`
		YesNo          bool        `json:"yes_no"`
		Header         string      `json:"header"`
		Placeholder    string      `json:"placeholder"`
		Project        string      `json:"project"`
		Key            string      `json:"key"`
		TimeoutSeconds json.Number `json:"timeout_seconds"`
		Attachments    []string    `json:"attachments"`

		Questions []json.RawMessage `json:"questions"`
	}
	if err := jsonarg.DecodeArguments(c.Arguments, &a); err != nil {
		return nil, NoAnswer(err)
	}
	steps, err := jsonarg.Steps(a.Questions)
	if err != nil {
		return nil, NoAnswer(err)
	}
	if a.Question == "" && steps == nil {
		return nil, NoAnswer(bridge.Invalid("question", "is required"))
	}
	q := bridge.Question{
		Text: a.Question, Context: a.Context, Options: a.Options, Multiple: a.Multiple, YesNo: a.YesNo,
		Header: a.Header, Placeholder: a.Placeholder, Steps: steps,
	}
	if a.Recommended != "" {
		q.Recommended = []string{a.Recommended}
	}
	files, done, err := c.openFiles(a.Attachments)
	if err != nil {
		return nil, NoAnswer(err)
	}
	q.Attachments = files
	started := time.Now()
	ticket, err := c.Ask(ctx, bridge.Request{Question: q, Asker: bridge.Asker{Project: a.Project}, Key: a.Key, Timeout: timeout(a.TimeoutSeconds)})
	done()
	if err != nil {
		return nil, NoAnswer(err)
	}
	return c.report(ctx, ticket.WaitID, c.block-time.Since(started), 1)
}

// NoAnswer tells the model of a failure, and says only what is known of its question.
func NoAnswer(err error) error {
	_, invalid := errors.AsType[*bridge.InvalidError](err)
	_, busy := errors.AsType[*bridge.BusyError](err)
	switch {
	case invalid, busy, errors.Is(err, bridge.ErrKeyInUse):
		return fmt.Errorf("the question was not asked, and this is not approval: %w", err)
	case errors.Is(err, bridge.ErrUnavailable):
		// A write can land and its reply be lost.
		return fmt.Errorf("it is not known whether the question reached the person, and this is not approval: %w. "+
			"Call again with the very same arguments, which finds the question if it did", err)
	default:
		return fmt.Errorf("the question has no answer, and this is not approval: %w", err)
	}
}

// timeout brings a model's number into range. Zero or less is its way of giving none.
func timeout(number json.Number) *time.Duration {
	seconds, _ := number.Float64() // Out of range gives an infinity, which is lowered too.
	if seconds <= 0 {
		return nil
	}
	return new(max(wholeSeconds(seconds), minTimeout))
}

func resumeWait(ctx context.Context, c *Call) (*Result, error) {
	var a struct {
		WaitID  string      `json:"wait_id"`
		Attempt json.Number `json:"attempt"`
	}
	if err := decodeWaitID(c.Arguments, &a, &a.WaitID); err != nil {
		return nil, err
	}
	attempt, _ := a.Attempt.Float64()
	return c.report(ctx, a.WaitID, c.block, int(min(max(attempt, 1), math.MaxInt32-1))+1)
}

func cancelWait(ctx context.Context, c *Call) (*Result, error) {
	var a struct {
		WaitID string `json:"wait_id"`
	}
	if err := decodeWaitID(c.Arguments, &a, &a.WaitID); err != nil {
		return nil, err
	}
	err := c.Backend.Cancel(ctx, c.Caller(), a.WaitID, c.Actor())
	if _, closed := errors.AsType[*bridge.ClosedError](err); err != nil && !closed {
		return nil, err
	}
	return c.report(ctx, a.WaitID, 0, 1)
}

// decodeWaitID decodes arguments of which id, a field of into, is required.
func decodeWaitID(arguments []byte, into any, id *string) error {
	err := jsonarg.DecodeArguments(arguments, into)
	if err == nil && *id == "" {
		return bridge.Invalid("wait_id", "is required; it is in the result of ask_human")
	}
	return err
}

func notifyHuman(ctx context.Context, c *Call) (*Result, error) {
	var a struct {
		Message     string   `json:"message"`
		Title       string   `json:"title"`
		Attachments []string `json:"attachments"`
		Project     string   `json:"project"`
	}
	if err := jsonarg.DecodeArguments(c.Arguments, &a); err != nil {
		return nil, err
	}
	files, done, err := c.openFiles(a.Attachments)
	if err != nil {
		return nil, fmt.Errorf("nothing was sent: %w", err)
	}
	defer done()
	if err := c.Notify(ctx, a.Project, a.Title, a.Message, files...); err != nil {
		return nil, err
	}
	messages := c.takeMessages(ctx)
	return jsonResult(struct {
		Status   bridge.Status   `json:"status"`
		Messages []messageReport `json:"messages,omitempty"`
		Next     string          `json:"next"`
	}{bridge.Notified, reportMessages(messages), withMessages(messages, "It is on its way. Do not wait for a reply. Carry on.")}), nil
}
