// Package interactive stands in for interactive-mcp. It owns that tool's command name and its five MCP tools.
package interactive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/fit"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/mcp"
)

const (
	// Command is the name that interactive-mcp is run by.
	Command = "interactive-mcp"
	// SetName is the name of its tool set.
	SetName = "interactive"

	chatGroup      = "intensive_chat"
	defaultTimeout = time.Minute
)

// Tools returns interactive-mcp's tools.
func Tools() mcp.Set {
	text := func(name, description string) mcpgo.ToolOption {
		return mcpgo.WithString(name, mcpgo.Required(), mcpgo.Description(description))
	}
	project := text("projectName", "The project's name, which heads the message.")
	chat := text("sessionId", "The id that start_intensive_chat gave.")
	options := mcpgo.WithArray("predefinedOptions", mcpgo.WithStringItems(), mcpgo.Description("Replies to offer as buttons. They can still type another."))
	return mcp.Set{Name: SetName, Tools: []mcp.Tool{
		tool("request_user_input", "", requestInput, mcp.Harmless("Ask the user"),
			mcpgo.WithDescription("Ask the user one question and wait for the reply. A time-out is not approval."),
			project, text("message", "The question."), options),
		tool("message_complete_notification", "", notify, mcp.Harmless("Say that you are done"),
			mcpgo.WithDescription("Tell the user, on their desktop and phone, that your response is complete. Call it once, at the end."),
			project, text("message", "What was done, in a sentence.")),
		tool("start_intensive_chat", chatGroup, startChat, mcp.Harmless("Start a series of questions"),
			mcpgo.WithDescription("Open a titled thread for several questions in a row. Ask them with ask_intensive_chat, then call stop_intensive_chat."),
			text("sessionTitle", "What the questions are about.")),
		tool("ask_intensive_chat", chatGroup, askChat, mcp.Harmless("Ask the next question"),
			mcpgo.WithDescription("Ask a question in an open thread and wait for the reply. A time-out is not approval, and leaves the thread open."),
			chat, text("question", "The question."), options),
		tool("stop_intensive_chat", chatGroup, stopChat, mcp.Harmless("End a series of questions"),
			mcpgo.WithDescription("Close a thread that start_intensive_chat opened."), chat),
	}}
}

// tool returns a tool whose handler is given arguments that fit its schema.
func tool(name, group string, handle func(context.Context, *mcp.Call, Arguments) (*mcp.Result, error), options ...mcpgo.ToolOption) mcp.Tool {
	t := mcpgo.NewTool(name, options...)
	return mcp.Tool{Tool: t, Group: group, Handle: func(ctx context.Context, c *mcp.Call) (*mcp.Result, error) {
		a, err := Decode(name, c.Arguments, t.InputSchema.Required)
		if err != nil {
			return nil, fmt.Errorf("Invalid arguments for tool %s: %w", name, err) //nolint:staticcheck // the replaced tool's words
		}
		return handle(ctx, c, a)
	}}
}

// Arguments are those of any of the five tools.
type Arguments struct {
	ProjectName  string   `json:"projectName"`
	Message      string   `json:"message"`
	SessionTitle string   `json:"sessionTitle"`
	SessionID    string   `json:"sessionId"`
	Question     string   `json:"question"`
	Options      []string `json:"predefinedOptions"`
}

// Decode reads a call's arguments. Any error is a *bridge.InvalidError.
func Decode(tool string, data []byte, required []string) (a Arguments, err error) {
	object, err := jsonarg.Object(data)
	if err := cmp.Or(err, object.DecodeKnownArguments(&a)); err != nil {
		return a, err
	}
	for _, field := range required {
		if value := object[field]; value == nil || string(value) == "null" {
			return a, bridge.Invalid(field, "is required, and must be a string")
		}
	}
	a.ProjectName = bridge.Label(strings.TrimSpace(a.ProjectName), bridge.MaxLabel)
	a.SessionTitle = bridge.Label(strings.TrimSpace(a.SessionTitle), bridge.MaxLabel)
	switch tool {
	case "request_user_input":
		err = checkQuestion("message", a.Message, "question", a.Question)
	case "ask_intensive_chat":
		err = checkQuestion("question", a.Question, "message", a.Message)
	}
	return a, err
}

// checkQuestion refuses a blank question, and a different one under the name that the other asking tool uses.
func checkQuestion(field, text, otherField, otherText string) error {
	switch {
	case bridge.Blank(text):
		return bridge.Invalid(field, "must not be blank")
	case otherText != "" && otherText != text:
		return &bridge.InvalidError{Field: otherField, Rule: "would not be shown; put it in " + field}
	default:
		return nil
	}
}

// Request returns the request of either asking tool. timeout is nil when --timeout was not given.
func (a Arguments) Request(chat bridge.Thread, timeout *time.Duration) bridge.Request {
	q := bridge.Question{Text: cmp.Or(a.Message, a.Question), Options: a.Options, Thread: chat}
	return bridge.Request{Question: fit.Question(q), Timeout: timeout, DefaultTimeout: new(defaultTimeout)}
}

// requestInput reports every ending but an answer as a time-out.
func requestInput(ctx context.Context, c *mcp.Call, a Arguments) (*mcp.Result, error) {
	request := a.Request(bridge.Thread{}, c.Timeout)
	request.Asker.Project = a.ProjectName
	r, err := c.AskAndWait(ctx, request)
	switch reply := strings.TrimSpace(r.Message()); {
	case err != nil:
		return nil, mcp.NoAnswer(err)
	case r.Status != bridge.Answered:
		return mcp.Text("User did not reply: Timeout occurred."), nil
	case reply == "":
		return mcp.Answer("User replied with empty input.", r), nil
	default:
		return mcp.Answer("User replied: "+reply, r), nil
	}
}

func notify(ctx context.Context, c *mcp.Call, a Arguments) (*mcp.Result, error) {
	message := fit.Question(bridge.Question{Text: cmp.Or(strings.TrimSpace(a.Message), "Done.")}).Text
	return mcp.Text("Notification sent. You can now wait for user input."), c.Notify(ctx, a.ProjectName, a.ProjectName, message)
}

func startChat(ctx context.Context, c *mcp.Call, a Arguments) (*mcp.Result, error) {
	chat, err := c.Backend.OpenThread(ctx, c.Asker, a.SessionTitle)
	if err != nil {
		return mcp.Text("Failed to start intensive chat session: " + err.Error()), nil
	}
	return mcp.Text("Intensive chat session started successfully. Session ID: " + chat.ID), nil
}

// askChat does not trim the reply.
func askChat(ctx context.Context, c *mcp.Call, a Arguments) (*mcp.Result, error) {
	var r bridge.Result
	chat, err := bridge.Thread{}, checkChatID(a.SessionID)
	if err == nil {
		chat, err = c.Backend.Thread(ctx, c.Caller(), a.SessionID)
	}
	if err == nil {
		r, err = c.AskAndWait(ctx, a.Request(chat, c.Timeout))
	}
	switch {
	case err != nil:
		return chatFailure("Failed to ask question in session: ", err), nil
	case r.Status != bridge.Answered:
		return mcp.Text("User did not reply to question in intensive chat: Timeout occurred."), nil
	case r.Message() == "":
		return mcp.Answer("User replied with empty input in intensive chat.", r), nil
	default:
		return mcp.Answer("User replied: "+r.Message(), r), nil
	}
}

func stopChat(ctx context.Context, c *mcp.Call, a Arguments) (*mcp.Result, error) {
	err := checkChatID(a.SessionID)
	if err == nil {
		err = c.Backend.CloseThread(ctx, c.Caller(), a.SessionID, c.Actor())
	}
	if err != nil {
		return chatFailure("Failed to stop intensive chat session: ", err), nil
	}
	return mcp.Text("Session stopped successfully."), nil
}

// checkChatID returns bridge.ErrNotFound for an id that is not 16 hex digits.
func checkChatID(id string) error {
	if _, err := strconv.ParseUint(id, 16, 64); err != nil || len(id) != 16 {
		return bridge.ErrNotFound
	}
	return nil
}

// chatFailure is an ordinary result, as in interactive-mcp, and not a failed call.
func chatFailure(prefix string, err error) *mcp.Result {
	if errors.Is(err, bridge.ErrNotFound) {
		return mcp.Text("Error: Invalid or expired session ID.")
	}
	return mcp.Text(prefix + err.Error())
}
