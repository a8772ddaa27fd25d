package card

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// answerLength bounds an earlier answer, and its question, on a form's card.
const answerLength = 40

// context returns what goes under a card's question. For a form that is where the person stands in it,
// or, on a card that cannot step through it, a list of its questions.
func (l Layout) context(v bridge.View) Text {
	context := Markdown(v.Question.Context)
	switch {
	case v.Form.IsForm():
		var lines []string
		for i, a := range v.Answer.Steps {
			topic := cmp.Or(v.Form.Steps[i].Header, v.Form.Steps[i].Text)
			lines = append(lines, "✓ "+channels.Shorten(topic, answerLength)+" → "+channels.Shorten(a.Message(), answerLength))
		}
		return Join("\n\n", Join("\n", Literal(strings.TrimSpace(v.Form.Title()), Bold), Literal(strings.Join(lines, "\n"), 0)), context)
	case v.Question.IsForm() && v.Status != bridge.Answered:
		// An answer repeats the questions.
		return Join("\n\n", StepList(v.Question), context)
	}
	return context
}

// StepList numbers a form's questions. It is empty for any other question.
func StepList(q bridge.Question) Text {
	var lines []string
	for i, step := range q.Steps {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, strings.TrimSpace(step.Text)))
	}
	return Literal(strings.Join(lines, "\n"), 0)
}

// header returns a question's topic, after its place in a form.
func (l Layout) header(v bridge.View) string {
	if !v.Form.IsForm() {
		return v.Question.Header
	}
	return joinStrings(" · ", v.Form.Header, l.Say("form.step", v.Step, len(v.Form.Steps)), v.Question.Header)
}

// Move is a button that takes a form to another step.
type Move struct {
	Label string
	To    int
}

// Moves returns the buttons that lead away from the step which v shows: back, and on if it has an answer already.
func (l Layout) Moves(v bridge.View) (moves []Move) {
	if v.Form.IsForm() && v.Step > 1 {
		moves = append(moves, Move{l.Say("form.back"), v.Step - 1})
	}
	if v.Form.IsForm() && v.Step <= len(v.Answer.Steps) {
		moves = append(moves, Move{l.Say("form.next"), v.Step + 1})
	}
	return moves
}

// wholeForm returns a form as one question with every step in its context. A card gets only one file, whichever step is cut.
func wholeForm(v bridge.View) bridge.Question {
	q := v.Question
	if v.Form.IsForm() {
		q = v.Form
	}
	for i, step := range q.Steps {
		lines := []string{fmt.Sprintf("%d. %s", i+1, joinStrings(": ", step.Header, step.Text))}
		for _, option := range step.Options {
			lines = append(lines, "   - "+joinStrings(": ", option.Label, option.Description))
		}
		q.Context = joinStrings("\n\n", q.Context, strings.Join(lines, "\n"))
	}
	return q
}
