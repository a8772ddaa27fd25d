package mcp

import (
	"context"

	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/compat/turn"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/internal/settings"
)

// turnTools returns turn-mcp-web's one tool under each of the names.
func turnTools(names ...string) (tools []tool) {
	describe := mcpgo.Description
	for _, name := range names {
		tools = append(tools, tool{handle: turnWait, Tool: mcpgo.NewTool(name, harmless("Wait for a person's reply"),
			mcpgo.WithDescription("Pause, show a person where things stand, and wait for their reply, which is returned as they wrote it. "+
				"A result that begins with [timeout], [canceled], [interrupted] or [busy] is no reply, and is not approval."),
			mcpgo.WithString("context", mcpgo.Required(), describe("What you have done and what they need to know, in Markdown.")),
			mcpgo.WithString("question", describe("What you want them to decide.")),
			mcpgo.WithArray("options", mcpgo.WithStringItems(), mcpgo.MaxItems(10), describe("Short replies to offer as buttons.")),
			mcpgo.WithInteger("timeoutSeconds", mcpgo.Min(10), mcpgo.Max(3600), describe("How long to wait. Leave it out for the default.")),
			mcpgo.WithString("agentName", describe("What to call you, when several agents are at work.")),
		)})
	}
	return tools
}

func turnWait(ctx context.Context, c *call) (*mcpgo.CallToolResult, error) {
	r, err := askTurn(ctx, c)
	if err != nil {
		text, failed := turn.Refusal(err)
		result := textResult(text, nil)
		result.IsError = failed
		return result, nil
	}
	return textResult(turn.Text(r), r.Images), nil
}

func askTurn(ctx context.Context, c *call) (bridge.Result, error) {
	config := c.peer.config.Turn
	arguments, err := jsonarg.Object(c.arguments)
	if err != nil {
		return bridge.Result{}, err
	}
	request, err := turn.Request(config, arguments)
	if err != nil {
		return bridge.Result{}, err
	}
	stored, err := c.backend.Settings(ctx, settings.General)
	if err != nil {
		return bridge.Result{}, err
	}
	request.Timeout = turn.Allowed(config, request.Timeout, stored)
	return c.askAndWait(ctx, request)
}
