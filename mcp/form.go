package mcp

import (
	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/askbridge/askbridge/bridge"
)

// formArgument describes ask_human's questions. It keeps to the part of JSON Schema that every model's API takes.
func formArgument() mcpgo.ToolOption {
	type schema = map[string]any
	text := func(description string) schema { return schema{"type": "string", "description": description} }
	option := schema{"type": "object", "required": []string{"label"}, "properties": schema{
		"label": text("A short label for a button."), "description": text("What choosing it means, in a sentence."),
	}}
	return mcpgo.WithArray("questions",
		mcpgo.Description(`Up to 10 related questions to answer in one go, instead of options. "question" then says what they are about. The result has "answers".`),
		mcpgo.Items(schema{"type": "object", "required": []string{"question"}, "properties": schema{
			"question": text("One short question."),
			"header":   text("Its topic in a word or two."),
			"options":  schema{"type": "array", "items": option, "description": "Leave them out to ask for text."},
			"multiple": schema{"type": "boolean", "description": "Let them choose several of the options."},
		}}),
	)
}

// stepReport is the answer to one question of a form.
type stepReport struct {
	Question string   `json:"question"`
	Answer   string   `json:"answer"`
	Selected []string `json:"selected"`
	Attached []string `json:"attached,omitempty"`
}

func stepReports(results []bridge.StepResult) (reports []stepReport) {
	for _, r := range results {
		reports = append(reports, stepReport{r.Question, r.Answer(), append([]string{}, r.Selected...), r.Attached})
	}
	return reports
}
