package mcp

import (
	"cmp"
	"context"

	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/compat/interactive"
)

func interactiveTools() []tool {
	text := func(name, description string) mcpgo.ToolOption {
		return mcpgo.WithString(name, mcpgo.Required(), mcpgo.Description(description))
	}
	project := text("projectName", "The project's name, which heads the message.")
	chat := text("sessionId", "The id that start_intensive_chat gave.")
	options := mcpgo.WithArray("predefinedOptions", mcpgo.WithStringItems(), mcpgo.Description("Replies to offer as buttons. They can still type another."))
	return []tool{
		interactiveTool(interactive.RequestInput, requestUserInput, harmless("Ask the user"),
			mcpgo.WithDescription("Ask the user one question and wait for the reply. A time-out is not approval."),
			project, text("message", "The question."), options),
		interactiveTool(interactive.Complete, completeNotification, harmless("Say that you are done"),
			mcpgo.WithDescription("Tell the user, on their desktop and phone, that your response is complete. Call it once, at the end."),
			project, text("message", "What was done, in a sentence.")),
		interactiveTool(interactive.StartChat, startChat, harmless("Start a series of questions"),
			mcpgo.WithDescription("Open a titled thread for several questions in a row. Ask them with ask_intensive_chat, then call stop_intensive_chat."),
			text("sessionTitle", "What the questions are about.")),
		interactiveTool(interactive.AskChat, askChat, harmless("Ask the next question"),
			mcpgo.WithDescription("Ask a question in an open thread and wait for the reply. A time-out is not approval, and leaves the thread open."),
			chat, text("question", "The question."), options),
		interactiveTool(interactive.StopChat, stopChat, harmless("End a series of questions"),
			mcpgo.WithDescription("Close a thread that start_intensive_chat opened."), chat),
	}
}

// interactiveTool returns a tool whose handler is given arguments that fit its schema.
func interactiveTool(name string, handle func(context.Context, *call, interactive.Arguments) (*mcpgo.CallToolResult, error), options ...mcpgo.ToolOption) tool {
	t := mcpgo.NewTool(name, options...)
	return tool{Tool: t, handle: func(ctx context.Context, c *call) (*mcpgo.CallToolResult, error) {
		a, err := interactive.Decode(name, c.arguments, t.InputSchema.Required)
		if err != nil {
			return nil, err
		}
		return handle(ctx, c, a)
	}}
}

func requestUserInput(ctx context.Context, c *call, a interactive.Arguments) (*mcpgo.CallToolResult, error) {
	r, err := c.askAndWait(ctx, a.Input(c.peer.tools.InputTimeout))
	if err != nil {
		return nil, noAnswer(err)
	}
	return textResult(interactive.InputText(r), r.Images), nil
}

func completeNotification(ctx context.Context, c *call, a interactive.Arguments) (*mcpgo.CallToolResult, error) {
	from := c.asker
	from.Project = cmp.Or(a.ProjectName, from.Project)
	if _, err := c.backend.Notify(ctx, from, a.ProjectName, a.Notification()); err != nil {
		return nil, err
	}
	return textResult(interactive.Notified, nil), nil
}

func startChat(ctx context.Context, c *call, a interactive.Arguments) (*mcpgo.CallToolResult, error) {
	return textResult(interactive.StartText(c.backend.OpenThread(ctx, c.asker, a.SessionTitle)), nil), nil
}

func askChat(ctx context.Context, c *call, a interactive.Arguments) (*mcpgo.CallToolResult, error) {
	if !a.NamesChat() {
		return textResult(interactive.UnknownChat, nil), nil
	}
	var r bridge.Result
	chat, err := c.backend.Thread(ctx, c.caller(), a.SessionID)
	if err == nil {
		r, err = c.askAndWait(ctx, a.InChat(chat, c.peer.tools.InputTimeout))
	}
	return textResult(interactive.ChatText(r, err), r.Images), nil
}

func stopChat(ctx context.Context, c *call, a interactive.Arguments) (*mcpgo.CallToolResult, error) {
	if !a.NamesChat() {
		return textResult(interactive.UnknownChat, nil), nil
	}
	err := c.backend.CloseThread(ctx, c.caller(), a.SessionID, bridge.Actor{By: c.asker.Credential, Via: "mcp"})
	return textResult(interactive.StopText(err), nil), nil
}
