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

	QuestionType string      `json:"question_type"`
	Header       string      `json:"header_label"`
	Placeholder  string      `json:"feedback_placeholder"`
	Countdown    json.Number `json:"auto_resubmit_timeout"`

	loop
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
	q := bridge.Question{
		Multiple: true, YesNo: jsonarg.Fold(a.QuestionType) == "yesno",
		Header: shortLine(a.Header, maxHeader), Placeholder: shortLine(a.Placeholder, maxPlaceholder),
		Labels: a.labels(),
	}
	if id := q.Labels["loop_id"]; id != "" {
		q.Thread = bridge.Thread{ID: id, Title: shortLine(cmp.Or(q.Labels["loop_objective"], id), bridge.MaxLabel)}
	}
	q.Options, q.Recommended = a.options()
	if q.Context, err = a.message(); err != nil {
		return bridge.Request{}, err
	}
	return bridge.Request{Question: fit.Question(q), Timeout: a.countdown(), Overtime: true}, nil
}

func shortLine(s string, n int) string { return bridge.Label(strings.TrimSpace(s), n) }

func (a feedbackArguments) message() (string, error) {
	var err error = &bridge.InvalidError{Field: "message", Rule: "is required: say what you want the person to decide"}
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

func (a feedbackArguments) countdown() *time.Duration {
	if a.Countdown == "" {
		return nil
	}
	seconds, _ := a.Countdown.Float64() // Out of range gives an infinity, which is brought into range too.
	if seconds <= 0 {
		return new(time.Duration)
	}
	return new(time.Duration(min(max(seconds, settings.MinCountdown), settings.MaxCountdown)) * time.Second)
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
		return firstSet(item, "label", "text", "value"), firstSet(item, "default", "selected", "checked")
	case []any:
		item = append(item, nil, nil)
		return item[0], item[1]
	default:
		return item, nil
	}
}

func firstSet(object map[string]any, keys ...string) any {
	for _, key := range keys {
		if object[key] != nil {
			return object[key]
		}
	}
	return nil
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

// loop holds the fields with which the tool and the task routes tie a question to a piece of work.
type loop struct {
	LoopID    string `json:"loop_id"`
	Phase     string `json:"loop_phase"`
	Iteration string `json:"iteration_label"`
	Objective string `json:"loop_objective"`
	Criteria  string `json:"success_criteria"`
}

// fields returns every field by its name, cut to its length.
func (l loop) fields() map[string]string {
	return map[string]string{
		"loop_id": shortLine(l.LoopID, 64), "loop_phase": shortLine(l.Phase, 32), "iteration_label": shortLine(l.Iteration, 32),
		"loop_objective": shortLine(l.Objective, 500), "success_criteria": shortLine(l.Criteria, 500),
	}
}

// labels returns the fields that were given.
func (l loop) labels() map[string]string {
	labels := l.fields()
	maps.DeleteFunc(labels, func(_, value string) bool { return value == "" })
	return labels
}
