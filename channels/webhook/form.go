package webhook

import "github.com/askbridge/askbridge/bridge"

// formQuestion and formAnswer are the parts of a form under the REST API's names.
type formQuestion struct {
	Question string          `json:"question"`
	Header   string          `json:"header,omitempty"`
	Options  []bridge.Option `json:"options,omitempty"`
	Multiple bool            `json:"multiple,omitempty"`
}

type formAnswer struct {
	Question string   `json:"question"`
	Answer   string   `json:"answer"`
	Selected []string `json:"selected"`
}

func formQuestions(steps []bridge.Step) (questions []formQuestion) {
	for _, s := range steps {
		questions = append(questions, formQuestion{s.Text, s.Header, s.Options, s.Multiple})
	}
	return questions
}

func formAnswers(results []bridge.StepResult) (answers []formAnswer) {
	for _, r := range results {
		answers = append(answers, formAnswer{r.Question, r.Answer(), append([]string{}, r.Selected...)})
	}
	return answers
}
