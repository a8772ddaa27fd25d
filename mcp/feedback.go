package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/compat/aiia"
	"github.com/askbridge/askbridge/internal/settings"
)

// Feedback holds the settings of interactive_feedback.
type Feedback struct {
	// Countdown of zero is off. One that an operator has stored outranks it.
	Countdown time.Duration
	// ResubmitPrompt is the result of a call that brings no answer, and PromptSuffix ends one that does.
	ResubmitPrompt, PromptSuffix string
}

// feedbackCounts counts this process's calls of interactive_feedback. A failed one brought no answer.
type feedbackCounts struct{ created, completed, failed atomic.Int64 }

func feedbackTools(counts *feedbackCounts) []tool {
	text, describe := mcpgo.WithString, mcpgo.Description
	option := mcpgo.Items(map[string]any{"anyOf": []any{
		map[string]any{"type": "string"},
		map[string]any{"type": "object", "properties": map[string]any{
			"label": map[string]any{"type": "string"}, "default": map[string]any{"type": "boolean"},
		}},
	}})
	return []tool{{handle: counts.interactiveFeedback, Tool: mcpgo.NewTool("interactive_feedback",
		mcpgo.WithToolAnnotation(mcpgo.ToolAnnotation{
			Title: "Ask for feedback", ReadOnlyHint: new(false), DestructiveHint: new(false), IdempotentHint: new(false), OpenWorldHint: new(true),
		}),
		mcpgo.WithDescription("Ask a person for a decision or for feedback, and wait for their text, choices and images. "+
			"If the result only tells you to call this tool again, nobody has answered yet and that is not approval: "+
			"call it again with the very same arguments, which does not disturb them."),
		text("message", describe("The question or report, in Markdown.")),
		mcpgo.WithArray("predefined_options", option, describe(`Choices, of which they may tick several. {"label": "…", "default": true} suggests one.`)),
		text("question_type", describe(`"yesno" shows Yes and No buttons.`)),
		text("header_label", describe("A topic of at most 16 characters.")),
		text("feedback_placeholder", describe("A hint to show in the reply box.")),
		mcpgo.WithInteger("auto_resubmit_timeout", describe("Seconds until the call returns unanswered: 10 to 3600, or 0 for never. Best left out.")),
		text("loop_id", describe("Groups the rounds of one piece of work into a thread.")),
		text("loop_objective", describe("What the loop is to achieve.")),
		text("loop_phase", describe("The loop's present stage.")),
		text("success_criteria", describe("How to tell that the loop is done.")),
		text("iteration_label", describe("A name for this round.")),
		text("summary", describe("Another name for message.")),
		text("prompt", describe("Another name for message.")),
		mcpgo.WithArray("options", option, describe("Another name for predefined_options.")),
	)}}
}

func (counts *feedbackCounts) interactiveFeedback(ctx context.Context, c *call) (*mcpgo.CallToolResult, error) {
	resubmit := textResult(c.peer.config.Feedback.ResubmitPrompt, nil)
	request, err := aiia.FeedbackRequest(c.arguments)
	if errors.Is(err, aiia.ErrBlankMessage) {
		return resubmit, nil
	}
	if err != nil {
		return nil, fmt.Errorf("Invalid argument: %w", err) //nolint:staticcheck // the replaced tool's words
	}

	counts.created.Add(1)
	earlier, r, err := askFeedback(ctx, c, request)
	if err != nil || r.Status != bridge.Answered {
		counts.failed.Add(1)
		// Trying again mends these two, but not the likes of a wrong key.
		if _, busy := errors.AsType[*bridge.BusyError](err); err == nil || busy || errors.Is(err, bridge.ErrUnavailable) {
			return resubmit, nil
		}
		return nil, noAnswer(err)
	}
	counts.completed.Add(1)
	text := aiia.FeedbackText(r, c.peer.config.Feedback.PromptSuffix)
	if earlier != nil {
		text = aiia.EarlierText(*earlier, r)
	}
	return &mcpgo.CallToolResult{Content: append(imageBlocks(r.Images), mcpgo.NewTextContent(text))}, nil
}

// askFeedback waits for one round. When earlier is set, the result is that question's.
func askFeedback(ctx context.Context, c *call, request bridge.Request) (earlier *bridge.Question, r bridge.Result, err error) {
	stored, err := c.backend.Settings(ctx, settings.General)
	if err != nil {
		return nil, r, err
	}
	request.Timeout = cmp.Or(request.Timeout, settings.Values(stored).Duration(settings.ResubmitSeconds), &c.peer.config.Feedback.Countdown)
	ticket, err := c.ask(ctx, request)
	if err != nil {
		return nil, r, err
	}
	r, err = c.await(ctx, ticket.WaitID, bridge.Forever)
	return ticket.Earlier, r, err
}
