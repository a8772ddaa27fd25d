// Package aiia stands in for ai-intervention-agent. It owns that tool's command name, its MCP
// tool and resource, its task routes, its variables and its config file.
package aiia

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/fit"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/internal/settings"
)

// The lengths at which texts are cut.
const maxHeader, maxPlaceholder, maxOptionLabel = 16, 200, 10_000

// ErrBlankMessage is for a message that was given but says nothing.
var ErrBlankMessage = errors.New("the message is blank")

type feedbackArguments struct {
	Message *string `json:"message"`
	Summary *string `json:"summary"`
	Prompt  *string `json:"prompt"`

	PredefinedOptions []any `json:"predefined_options"`
	Options           []any `json:"options"`

	common
	Countdown json.Number `json:"auto_resubmit_timeout"`
}

// FeedbackRequest turns the arguments of interactive_feedback into a request that lacks
// its caller, and its Timeout unless the call gave a countdown. What is too long is cut.
// Any error is ErrBlankMessage or a *bridge.InvalidError.
func FeedbackRequest(data []byte) (bridge.Request, error) {
	var a feedbackArguments
	object, err := jsonarg.Object(data)
	if err := cmp.Or(err, object.DecodeKnownArguments(&a)); err != nil {
		return bridge.Request{}, err
	}
	q := a.question()
	q.Multiple, q.YesNo = true, jsonarg.Fold(a.Type) == "yesno"
	if id := q.Labels["loop_id"]; id != "" {
		q.Thread = bridge.Thread{ID: id, Title: shortLine(cmp.Or(q.Labels["loop_objective"], id), bridge.MaxLabel)}
	}
	q.Options, q.Recommended = a.options()
	if q.Context, err = a.message(); err != nil {
		return bridge.Request{}, err
	}
	r := bridge.Request{Question: fit.Question(q), Overtime: true}
	if a.Countdown != "" {
		seconds, _ := a.Countdown.Float64() // Out of range gives an infinity, which is brought into range too.
		r.Timeout = new(clampCountdown(seconds))
	}
	return r, nil
}

func shortLine(s string, n int) string { return bridge.Label(strings.TrimSpace(s), n) }

func (a feedbackArguments) message() (string, error) {
	err := bridge.Invalid("message", "is required: say what you want the person to decide")
	for _, given := range []*string{a.Message, a.Summary, a.Prompt} {
		if given == nil {
			continue
		}
		if text := strings.TrimSpace(*given); text != "" {
			return text, nil
		}
		err = ErrBlankMessage
	}
	return "", err
}

// clampCountdown brings a countdown into range, in whole seconds. Zero or less is off.
func clampCountdown(seconds float64) time.Duration {
	if seconds <= 0 {
		return 0
	}
	return time.Duration(min(max(seconds, settings.MinCountdown), settings.MaxCountdown)) * time.Second
}

// options returns the labels, and those among them that the agent ticked.
func (a feedbackArguments) options() (labels, ticked []string) {
	items := a.PredefinedOptions
	if items == nil {
		items = a.Options
	}
	for _, item := range items {
		value, tick := splitOption(item)
		label, _ := value.(string)
		label = fit.Cut(strings.TrimSpace(label), maxOptionLabel)
		if labels = append(labels, label); meansTicked(tick) {
			ticked = append(ticked, label)
		}
	}
	return labels, ticked
}

// splitOption takes any of an option's three shapes apart.
func splitOption(item any) (label, tick any) {
	switch item := item.(type) {
	case map[string]any:
		return cmp.Or(item["label"], item["text"], item["value"]), cmp.Or(item["default"], item["selected"], item["checked"])
	case []any:
		item = append(item, nil, nil)
		return item[0], item[1]
	default:
		return item, nil
	}
}

func meansTicked(value any) bool {
	switch value := value.(type) {
	case bool:
		return value
	case float64:
		return value != 0
	case string:
		return slices.Contains([]string{"true", "1", "yes", "y", "on", "selected"}, strings.ToLower(strings.TrimSpace(value)))
	default:
		return false
	}
}

// common holds the fields that the tool and POST /api/tasks share.
type common struct {
	Type        string `json:"question_type"`
	Header      string `json:"header_label"`
	Placeholder string `json:"feedback_placeholder"`
	// These tie a question to a piece of work.
	LoopID    string `json:"loop_id"`
	Phase     string `json:"loop_phase"`
	Iteration string `json:"iteration_label"`
	Objective string `json:"loop_objective"`
	Criteria  string `json:"success_criteria"`
}

// loop returns the fields of the piece of work by name, each cut to its length.
func (c common) loop() map[string]string {
	return map[string]string{
		"loop_id": shortLine(c.LoopID, 64), "loop_phase": shortLine(c.Phase, 32), "iteration_label": shortLine(c.Iteration, 32),
		"loop_objective": shortLine(c.Objective, 500), "success_criteria": shortLine(c.Criteria, 500),
	}
}

func (c common) question() bridge.Question {
	labels := c.loop()
	maps.DeleteFunc(labels, func(_, value string) bool { return value == "" })
	return bridge.Question{Header: shortLine(c.Header, maxHeader), Placeholder: shortLine(c.Placeholder, maxPlaceholder), Labels: labels}
}
