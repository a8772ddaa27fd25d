package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/fit"
)

// Asked is one of an agent's own questions. The programs differ only in the names of its parts.
type Asked struct {
	Question, Title, Header string
	Multiple, MultiSelect   bool
	Options                 []Option
}

// Text returns the question itself.
func (a Asked) Text() string { return cmp.Or(a.Question, a.Title) }

// Option is an object, or only its label.
type Option bridge.Option

// UnmarshalJSON takes either form.
func (o *Option) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &o.Label) == nil {
		return nil
	}
	return json.Unmarshal(data, (*bridge.Option)(o))
}

// Questions reads the input of an agent's own tool for asking, as one form.
func Questions(input json.RawMessage) (asked []Asked, form bridge.Question, _ error) {
	var tool struct{ Questions []Asked }
	if json.Unmarshal(input, &tool) != nil || len(tool.Questions) == 0 {
		return nil, form, errors.New("the tool's input has no questions that can be read")
	}
	if len(tool.Questions) > bridge.MaxSteps {
		return nil, form, fmt.Errorf("the tool asks %d questions, and a form has at most %d", len(tool.Questions), bridge.MaxSteps)
	}
	for _, a := range tool.Questions {
		form.Steps = append(form.Steps, a.step())
	}
	return tool.Questions, form, nil
}

// step returns a within a form's limits.
func (a Asked) step() bridge.Step {
	var labels []string
	for _, option := range a.Options {
		labels = append(labels, option.Label)
	}
	q := fit.Question(bridge.Question{Text: a.Text(), Options: labels, Multiple: a.Multiple || a.MultiSelect})
	// The context lists the options that cannot be buttons.
	s := bridge.Step{Text: strings.TrimSpace(q.Text + "\n\n" + q.Context), Header: bridge.Label(a.Header, bridge.MaxLabel), Multiple: q.Multiple}
	s.Text = cmp.Or(s.Text, s.Header)
	for _, label := range q.Options {
		s.Options = append(s.Options, bridge.Option(a.Options[slices.Index(labels, label)]))
	}
	return s
}

// Answers returns the answer to each of a form's questions, as the result that it would be by itself.
// The form's files go with the last.
func Answers(form bridge.Result) []bridge.Result {
	results := make([]bridge.Result, len(form.Answers))
	for i, a := range form.Answers {
		r := bridge.Result{WaitID: form.WaitID}
		if i == len(results)-1 {
			r = form
		}
		typed := bridge.StepAnswer{Text: a.Text, Attached: a.Attached}.Message()
		r.Answers, r.TypedAs, r.Selected, r.Answer = nil, "", a.Selected, cmp.Or(typed, a.Answer())
		results[i] = r
	}
	return results
}
