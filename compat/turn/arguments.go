// Package turn translates the conventions of turn-mcp-web to askbridge's.
package turn

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/internal/settings"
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

type arguments struct {
	Context        string   `json:"context"`
	Question       string   `json:"question"`
	Options        []string `json:"options"`
	TimeoutSeconds *float64 `json:"timeoutSeconds"`
	AgentName      string   `json:"agentName"`
}

// Allowed returns the time-out that a call asked for, unless time-outs are off: then even
// a call that gives one waits for ever. Until one is stored, a waits.timeout of zero turns them off.
func Allowed(cfg *configs.Config, asked *time.Duration, stored settings.Values) *time.Duration {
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
			return bridge.Request{}, invalid(field, "must be left out rather than null")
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
		return r, invalid("context", "must be a string that is not blank")
	case length(r.Question.Context) > maxContext:
		return r, invalid("context", "must be at most %d characters", maxContext)
	case len(a.Options) > maxOptions:
		return r, invalid("options", "must have at most %d items", maxOptions)
	case length(r.Asker.Agent) > maxAgentName:
		return r, invalid("agentName", "must be at most %d characters", maxAgentName)
	}
	for _, option := range a.Options {
		option = strings.TrimSpace(option)
		if option == "" || length(option) > maxOption {
			return r, invalid("options", "must each be 1 to %d characters", maxOption)
		}
		if !slices.Contains(r.Question.Options, option) {
			r.Question.Options = append(r.Question.Options, option)
		}
	}
	if seconds := a.TimeoutSeconds; seconds != nil {
		if *seconds != math.Trunc(*seconds) || *seconds < minTimeout || *seconds > maxTimeout {
			return r, invalid("timeoutSeconds", "must be a whole number from %d to %d", minTimeout, maxTimeout)
		}
		r.Timeout = new(time.Duration(*seconds) * time.Second)
	}
	return r, nil
}

// length counts UTF-16 units, as turn-mcp-web's limits do.
func length(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

func invalid(field, rule string, args ...any) error {
	return &bridge.InvalidError{Field: field, Rule: fmt.Sprintf(rule, args...)}
}
