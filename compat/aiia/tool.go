package aiia

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/fit"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/mcp"
)

// SetName is the name of ai-intervention-agent's tool set.
const SetName = "feedback"

// toolSet is the state behind the tool and the resource, in the process that speaks MCP.
type toolSet struct {
	config  func() *configs.Config
	version string
	url     func() string
	started time.Time
	// These count the calls of interactive_feedback. A failed one brought no answer.
	created, completed, failed atomic.Int64
}

// Tools returns ai-intervention-agent's tool, and its resource about itself. url gives the server's address, if it is known.
func Tools(config func() *configs.Config, version string, url func() string) mcp.Set {
	s := &toolSet{config: config, version: version, url: url, started: time.Now()}
	info := mcpgo.NewResource("aiia://server/info", "Server Info", mcpgo.WithMIMEType("application/json"),
		mcpgo.WithResourceDescription("The version, the console's address and the number of open questions."))
	return mcp.Set{Name: SetName, Tools: []mcp.Tool{{Tool: feedbackSchema(), Handle: s.feedback}}, Resources: []mcp.Resource{{Resource: info, Read: s.info}}}
}

func feedbackSchema() mcpgo.Tool {
	text, describe := mcpgo.WithString, mcpgo.Description
	option := mcpgo.Items(object{"anyOf": []object{
		{"type": "string"},
		{"type": "object", "properties": object{"label": object{"type": "string"}, "default": object{"type": "boolean"}}},
	}})
	return mcpgo.NewTool("interactive_feedback",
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
	)
}

func (s *toolSet) feedback(ctx context.Context, c *mcp.Call) (*mcp.Result, error) {
	config := s.config().Feedback
	resubmit := mcp.Text(config.ResubmitPrompt)
	request, err := FeedbackRequest(c.Arguments)
	if errors.Is(err, ErrBlankMessage) {
		return resubmit, nil
	}
	if err != nil {
		return nil, fmt.Errorf("Invalid argument: %w", err) //nolint:staticcheck // the replaced tool's words
	}

	s.created.Add(1)
	earlier, r, err := askFeedback(ctx, c, request, config.Countdown)
	if err != nil || r.Status != bridge.Answered {
		s.failed.Add(1)
		// Trying again helps with a full queue or a store that is away, but not with a wrong key.
		if _, busy := errors.AsType[*bridge.BusyError](err); err == nil || busy || errors.Is(err, bridge.ErrUnavailable) {
			return resubmit, nil
		}
		return nil, mcp.NoAnswer(err)
	}
	s.completed.Add(1)
	text := feedbackText(r, config.PromptSuffix)
	if earlier != nil {
		text = earlierText(*earlier, r)
	}
	return &mcp.Result{Content: slices.Concat(mcp.ImageBlocks(r.Images), mcp.Text(text).Content, mcp.FileBlocks(r.Files))}, nil
}

// askFeedback waits for one round. When earlier is set, the result is that question's.
func askFeedback(ctx context.Context, c *mcp.Call, request bridge.Request, countdown time.Duration) (earlier *bridge.Question, r bridge.Result, err error) {
	stored, err := c.Backend.Settings(ctx, settings.General)
	if err != nil {
		return nil, r, err
	}
	request.Timeout = cmp.Or(request.Timeout, new(settings.Values(stored).Countdown(countdown)))
	ticket, err := c.Ask(ctx, request)
	if err != nil {
		return nil, r, err
	}
	r, err = c.Await(ctx, ticket.WaitID, bridge.Forever)
	return ticket.Earlier, r, err
}

// quotedLength is enough of a question for its author to know it again.
const quotedLength = 2000

// feedbackText lays an answer out as interactive_feedback does. The labels are
// Chinese in every language, since users' prompts refer to them.
func feedbackText(r bridge.Result, suffix string) string {
	var parts []string
	typed := cmp.Or(r.Typed(), r.TypedAs)
	switch {
	case r.Approved != nil:
		typed = r.Message()
	case len(r.Selected) > 0:
		parts = append(parts, "选择的选项: "+strings.Join(r.Selected, ", "))
	}
	if typed = strings.TrimSpace(typed); typed != "" {
		parts = append(parts, "用户输入: "+typed)
	}
	for i, image := range r.Images {
		name := cmp.Or(image.Name, fmt.Sprint("image_", i+1))
		parts = append(parts, fmt.Sprintf("=== 图片 %d ===\n文件名: %s\n类型: %s\n大小: %s", i+1, name, image.Type, fileSize(image.Size)))
	}
	return strings.TrimSuffix(strings.Join(parts, "\n\n"), suffix) + suffix
}

func fileSize(bytes int) string {
	switch {
	case bytes < 1<<10:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 1<<20:
		return fmt.Sprintf("%.1f KB", float64(bytes)/(1<<10))
	default:
		return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20))
	}
}

// earlierText gives the answer to an earlier question in place of asking a new one.
// It avoids the layout of an answer, so that the agent cannot take it for the new one's.
func earlierText(earlier bridge.Question, r bridge.Result) string {
	quote := func(text string) string { return "> " + strings.ReplaceAll(text, "\n", "\n> ") }
	return "Your new question has not been asked. The person has meanwhile answered your earlier question:\n\n" +
		quote(fit.Cut(earlier.Context, quotedLength)) +
		"\n\nTheir answer to that earlier question:\n\n" +
		quote(cmp.Or(strings.TrimSpace(r.Message()), "(only the attached files)")) +
		"\n\nThis does not answer or approve the new question. Call interactive_feedback again if you still need to ask it."
}

type object = map[string]any

// info reads the resource aiia://server/info.
func (s *toolSet) info(ctx context.Context, c *mcp.Call) ([]byte, error) {
	counts, err := c.Backend.CountsFor(ctx, c.Caller())
	queue, console := object{"initialized": err == nil}, object{"host": nil, "port": nil, "running": err == nil}
	if err == nil {
		queue["size"], queue["pending"] = counts.Open, counts.Open
	}
	if address, err := url.Parse(s.url()); err == nil && address.Host != "" {
		console["host"] = address.Hostname()
		if port, err := strconv.Atoi(address.Port()); err == nil {
			console["port"] = port
		}
	}
	totals := object{"created_total": s.created.Load(), "completed_total": s.completed.Load(), "failed_total": s.failed.Load()}
	if counts.Partial {
		totals = nil // They count everyone's calls.
	}
	return json.Marshal(object{
		"name": "askbridge", "version": s.version, "transport": c.Transport, "build": buildInfo(),
		"runtime": object{
			"platform": runtime.GOOS + "-" + runtime.GOARCH, "started_at_unix": s.started.Unix(), "uptime_seconds": int(time.Since(s.started).Seconds()),
		},
		"process": object{"pid": os.Getpid()}, "web_ui": console, "task_queue": queue,
		"interactive_feedback": totals,
	})
}

// buildInfo gives what Go records of the checkout, which does not include its branch.
func buildInfo() object {
	build := object{"git_commit": nil, "git_branch": nil, "git_dirty": nil}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return build
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			build["git_commit"] = setting.Value
		case "vcs.modified":
			build["git_dirty"] = setting.Value == "true"
		}
	}
	return build
}
