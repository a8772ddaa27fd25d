package bridge

import (
	"slices"

	"github.com/askbridge/askbridge/bridge/mask"
)

// showForm copies a form's steps, and the answers that it has so far.
func (v *View) showForm(w Wait) {
	for _, s := range w.Question.Steps {
		step := Step{Text: s.Text, Header: s.Header, Multiple: s.Multiple}
		for _, option := range s.Options {
			step.Options = append(step.Options, Option{Label: option.Label, Description: option.Description})
		}
		v.Question.Steps = append(v.Question.Steps, step)
	}
	answers := w.Answer.Steps
	if w.Open() {
		answers = w.Progress.Answers()
	}
	for _, a := range answers[:min(len(answers), len(w.Question.Steps))] {
		v.Answer.Steps = append(v.Answer.Steps, StepAnswer{Text: a.Text, Selected: a.Selected, Attached: slices.Clone(a.Attached)})
	}
	v.Step, v.OneStep = w.Step(), w.OneStep
}

// stepTexts returns all that the asker wrote in a form's steps.
func (q *Question) stepTexts() (texts []*string) {
	for i := range q.Steps {
		s := &q.Steps[i]
		texts = append(texts, &s.Text, &s.Header)
		for j := range s.Options {
			texts = append(texts, &s.Options[j].Label, &s.Options[j].Description)
		}
	}
	return texts
}

// maskForm finishes masking a form whose stepTexts are masked.
func (v *View) maskForm(original Question) {
	for i, s := range v.Question.Steps {
		was, is := Question{Options: original.Steps[i].Labels()}, Question{Options: s.Labels()}
		keepApart(is.Options, was.Options)
		for j, label := range is.Options {
			s.Options[j].Label = label
		}
		if i >= len(v.Answer.Steps) {
			continue
		}
		a := &v.Answer.Steps[i]
		a.Selected = relabel(a.Selected, was, is)
		if len(s.Options) == 0 {
			a.Text = mask.Reply(original.Steps[i].Text, a.Text)
		}
		texts := []*string{&a.Text}
		for j := range a.Attached {
			texts = append(texts, &a.Attached[j])
		}
		mask.Texts(texts...)
	}
	if original.Title() == "" {
		v.Question.Text = v.Question.topics()
	}
	if v.Answer.Text != "" {
		v.Answer.Text = formText(v.Question.Steps, v.Answer.Steps)
	}
}

// withholdDescriptions removes the descriptions of a form's options, which count as context.
func (v *View) withholdDescriptions() {
	for _, s := range v.Question.Steps {
		for i := range s.Options {
			if s.Options[i].Description != "" {
				s.Options[i].Description, v.Withheld = "", DetailQuestion
			}
		}
	}
}

// AtStep returns an open form's view with its current step as the Question, for a channel whose card can step
// through it. In any other view a form has no options, so that no tap can answer only a part of it.
func (v View) AtStep() View {
	if v.Open() && v.Question.IsForm() {
		v.Form, v.Question = v.Question, v.Question.Step(v.Step)
	}
	return v
}
