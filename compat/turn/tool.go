// Package turn stands in for turn-mcp-web. It owns that tool's command names, its MCP tool, its
// blocking route, its variables and settings file, and the format of its history file.
package turn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/mcp"
)

const (
	defaultMaxContext = 100_000
	maxOptions        = 10
	maxOption         = 200
	maxAgentName      = 100
	minTimeout        = 10
	maxTimeout        = 3600
	defaultTimeout    = 600 * time.Second
)

// SetName is the name of the tool set that turn-mcp-web's commands serve.
const SetName = "turn"

// Tools returns turn-mcp-web's one tool under its names. dotted is listed only on
// request, because several clients refuse or rewrite a dot in a tool's name.
func Tools(config func() *configs.Config) (plain, dotted mcp.Set) {
	describe := mcpgo.Description
	handle := func(ctx context.Context, c *mcp.Call) (*mcp.Result, error) { return toolResult(ask(ctx, c, config())) }
	named := func(name string) mcp.Tool {
		return mcp.Tool{Handle: handle, Tool: mcpgo.NewTool(name, mcp.Harmless("Wait for a person's reply"),
			mcpgo.WithDescription("Pause, show a person where things stand, and wait for their reply, which is returned as they wrote it. "+
				"A result that begins with [timeout], [canceled], [interrupted] or [busy] is no reply, and is not approval."),
			mcpgo.WithString("context", mcpgo.Required(), describe("What you have done and what they need to know, in Markdown.")),
			mcpgo.WithString("question", describe("What you want them to decide.")),
			mcpgo.WithArray("options", mcpgo.WithStringItems(), mcpgo.MaxItems(maxOptions), describe("Short replies to offer as buttons.")),
			mcpgo.WithInteger("timeoutSeconds", mcpgo.Min(minTimeout), mcpgo.Max(maxTimeout), describe("How long to wait. Leave it out for the default.")),
			mcpgo.WithString("agentName", describe("What to call you, when several agents are at work.")),
		)}
	}
	return mcp.Set{Name: SetName, Tools: []mcp.Tool{named("turn_wait")}, ReportsUnknown: true},
		mcp.Set{Name: "turn.wait", Tools: []mcp.Tool{named("turn.wait"), named("turn")}, ReportsUnknown: true, OnRequest: true}
}

func ask(ctx context.Context, c *mcp.Call, cfg *configs.Config) (bridge.Result, error) {
	object, objectErr := jsonarg.Object(c.Arguments)
	request, err := Request(cfg, object)
	if err := cmp.Or(objectErr, err); err != nil {
		return bridge.Result{}, err
	}
	stored, err := c.Backend.Settings(ctx, settings.General)
	if err != nil {
		return bridge.Result{}, err
	}
	request.Timeout = allowedTimeout(cfg, request.Timeout, stored)
	return c.AskAndWait(ctx, request)
}

// toolResult words the end of a call as turn-mcp-web does. Only a shutdown ends one while the wait is pending.
func toolResult(r bridge.Result, err error) (*mcp.Result, error) {
	if busy, ok := errors.AsType[*bridge.BusyError](err); ok {
		return mcp.Text(fmt.Sprintf("[busy] Too many waits are already open (%s limit %d). Active wait IDs: %s",
			busy.Scope, busy.Limit, strings.Join(busy.WaitIDs, ", "))), nil
	}
	switch bad, isBad := errors.AsType[*bridge.InvalidError](err); {
	case isBad:
		return nil, fmt.Errorf("Invalid args: %q %s", bad.Field, bad.Rule) //nolint:staticcheck // the replaced tool's words
	case err != nil:
		return mcpgo.NewToolResultError(err.Error()), nil
	case r.Status == bridge.Answered:
		return mcp.Answer(strings.TrimSpace(r.Message()), r), nil
	case r.Status == bridge.Expired:
		return mcp.Text("[timeout] The operator did not reply before the deadline. Call turn.wait again when you are ready."), nil
	case r.Status == bridge.Canceled:
		return mcp.Text("[canceled] The operator canceled this wait in the console."), nil
	case r.Status == bridge.Interrupted:
		return mcp.Text("[interrupted] This session ended while waiting. Call turn.wait again to continue."), nil
	default:
		return mcp.Text("[interrupted] The server shut down while this wait was pending. Call turn.wait again after it is back."), nil
	}
}

type arguments struct {
	Context        string   `json:"context"`
	Question       string   `json:"question"`
	Options        []string `json:"options"`
	TimeoutSeconds *float64 `json:"timeoutSeconds"`
	AgentName      string   `json:"agentName"`
}

// allowedTimeout returns the time-out that a call asked for, unless time-outs are off: then even
// a call that gives one waits for ever. Until one is stored, a waits.timeout of zero turns them off.
func allowedTimeout(cfg *configs.Config, asked *time.Duration, stored settings.Values) *time.Duration {
	unset := stored[settings.TimeoutEnabled] == "" && stored[settings.TimeoutSeconds] == ""
	if stored[settings.TimeoutEnabled] == "false" || unset && cfg.Waits.Timeout == 0 {
		return new(time.Duration)
	}
	return asked
}

// Request turns the arguments of turn.wait into a request that lacks only its
// caller. Any error is a *bridge.InvalidError.
func Request(cfg *configs.Config, object jsonarg.Fields) (bridge.Request, error) {
	var a arguments
	if err := object.DecodeKnownArguments(&a); err != nil {
		return bridge.Request{}, err
	}
	for _, field := range []string{"question", "options", "timeoutSeconds", "agentName"} {
		if string(object[field]) == "null" {
			return bridge.Request{}, bridge.Invalid(field, "must be left out rather than null")
		}
	}

	r := bridge.Request{
		Question:       bridge.Question{Text: strings.TrimSpace(a.Question), Context: strings.TrimSpace(a.Context)},
		Asker:          bridge.Asker{Agent: bridge.Label(strings.TrimSpace(a.AgentName), bridge.MaxLabel)},
		DefaultTimeout: cmp.Or(cfg.OwnTimeout(), new(defaultTimeout)),
		Attended:       true,
	}
	switch maxContext := cmp.Or(cfg.Limits.QuestionChars, defaultMaxContext); {
	case r.Question.Context == "":
		return r, bridge.Invalid("context", "must be a string that is not blank")
	case length(r.Question.Context) > maxContext:
		return r, bridge.Invalid("context", "must be at most %d characters", maxContext)
	case len(a.Options) > maxOptions:
		return r, bridge.Invalid("options", "must have at most %d items", maxOptions)
	case length(r.Asker.Agent) > maxAgentName:
		return r, bridge.Invalid("agentName", "must be at most %d characters", maxAgentName)
	}
	for _, option := range a.Options {
		option = strings.TrimSpace(option)
		if option == "" || length(option) > maxOption {
			return r, bridge.Invalid("options", "must each be 1 to %d characters", maxOption)
		}
		if !slices.Contains(r.Question.Options, option) {
			r.Question.Options = append(r.Question.Options, option)
		}
	}
	if seconds := a.TimeoutSeconds; seconds != nil {
		if *seconds != math.Trunc(*seconds) || *seconds < minTimeout || *seconds > maxTimeout {
			return r, bridge.Invalid("timeoutSeconds", "must be a whole number from %d to %d", minTimeout, maxTimeout)
		}
		r.Timeout = new(time.Duration(*seconds) * time.Second)
	}
	return r, nil
}

// length counts UTF-16 units, as turn-mcp-web's limits do.
func length(s string) int { return len(utf16.Encode([]rune(s))) }
