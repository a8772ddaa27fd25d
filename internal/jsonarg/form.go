package jsonarg

import (
	"encoding/json"
	"fmt"

	"github.com/askbridge/askbridge/bridge"
)

// Steps decodes the questions of a form as DecodeArguments would, so that a field which
// is misspelled in one of them is refused too. An option may be an object, or only its label.
func Steps(questions []json.RawMessage) (steps []bridge.Step, _ error) {
	for i, data := range questions {
		var q struct {
			Question string            `json:"question"`
			Header   string            `json:"header"`
			Options  []json.RawMessage `json:"options"`
			Multiple bool              `json:"multiple"`
			// MultiSelect is Claude Code's word, which its models bring to other tools.
			MultiSelect bool `json:"multiSelect"`
		}
		field := fmt.Sprintf("questions[%d]", i)
		if data[0] != '{' {
			return nil, bridge.Invalid(field, `must be an object, such as {"question": "Which?", "options": ["A", "B"]}`)
		}
		if err := DecodeArguments(data, &q); err != nil {
			return nil, bridge.Within(field, err)
		}
		step := bridge.Step{Text: q.Question, Header: q.Header, Multiple: q.Multiple || q.MultiSelect}
		for j, data := range q.Options {
			var option bridge.Option
			if data[0] != '{' {
				data = fmt.Appendf(nil, `{"label": %s}`, data)
			}
			if err := DecodeArguments(data, &option); err != nil {
				return nil, bridge.Within(fmt.Sprintf("%s.options[%d]", field, j), err)
			}
			step.Options = append(step.Options, option)
		}
		steps = append(steps, step)
	}
	return steps, nil
}
