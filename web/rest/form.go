package rest

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
)

// This file translates forms, as question.go does the rest of a question.

func viewSteps(steps []bridge.Step) (questions []client.FormQuestion) {
	for _, s := range steps {
		q := client.FormQuestion{Question: s.Text, Header: s.Header, Multiple: s.Multiple}
		for _, option := range s.Options {
			q.Options = append(q.Options, client.Option(option))
		}
		questions = append(questions, q)
	}
	return questions
}

// Steps returns the API's questions as the steps of a form.
func Steps(questions []client.FormQuestion) (steps []bridge.Step) {
	for _, q := range questions {
		s := bridge.Step{Text: q.Question, Header: q.Header, Multiple: q.Multiple}
		for _, option := range q.Options {
			s.Options = append(s.Options, bridge.Option(option))
		}
		steps = append(steps, s)
	}
	return steps
}

func viewStepResults(results []bridge.StepResult) (answers []client.FormAnswer) {
	for _, r := range results {
		answers = append(answers, client.FormAnswer{
			Question: r.Question, Answer: r.Answer(),
			Selected: append([]string{}, r.Selected...), Attached: r.Attached,
		})
	}
	return answers
}

func stepResults(answers []client.FormAnswer) (results []bridge.StepResult) {
	for _, a := range answers {
		r := bridge.StepResult{Question: a.Question, StepAnswer: bridge.StepAnswer{Selected: append([]string(nil), a.Selected...), Attached: a.Attached}}
		if a.Answer != strings.Join(a.Selected, ", ") {
			r.Text = a.Answer
		}
		results = append(results, r)
	}
	return results
}

func viewProgress(p bridge.Progress) (replies []client.FormReply) {
	for _, a := range p.Answers() {
		replies = append(replies, client.FormReply{Message: a.Text, Options: a.Selected, Attached: a.Attached})
	}
	return replies
}

func stepAnswers(replies []client.FormReply) (answers []bridge.StepAnswer) {
	for _, r := range replies {
		answers = append(answers, bridge.StepAnswer{Text: r.Message, Selected: r.Options})
	}
	return answers
}

// StepField names a field of the nth question, counting from 0, in a body that a browser posts.
func StepField(n int, field string) string { return fmt.Sprintf("answers[%d].%s", n, field) }

// postedSteps reads the fields that StepField names, up to the last question that has any.
func postedSteps(form url.Values) (answers []bridge.StepAnswer) {
	given := 0
	for n := range bridge.MaxSteps {
		own := url.Values{"message": form[StepField(n, "message")], "options": form[StepField(n, "options")]}
		if len(own["message"])+len(own["options"]) > 0 {
			given = n + 1
		}
		text, selected := postedChoice(own)
		answers = append(answers, bridge.StepAnswer{Text: text, Selected: selected})
	}
	if given == 0 {
		return nil
	}
	return answers[:given]
}
