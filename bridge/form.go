package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxSteps is the most questions in a form.
const MaxSteps = 10

// Step is one question of a form. With no options it asks for text.
type Step struct {
	Text     string   `json:"text"`
	Header   string   `json:"header,omitempty"`
	Options  []Option `json:"options,omitempty"`
	Multiple bool     `json:"multiple,omitempty"`
}

// Option is one choice of a step.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// Labels returns the labels of the step's options.
func (s Step) Labels() (labels []string) {
	for _, option := range s.Options {
		labels = append(labels, option.Label)
	}
	return labels
}

// IsForm reports whether q is several questions. It then has no options of its own.
func (q Question) IsForm() bool { return len(q.Steps) > 0 }

// Step returns a form's nth step, counting from 1, as an ordinary question. The
// descriptions of its options follow the form's context.
func (q Question) Step(n int) Question {
	s := q.Steps[n-1]
	var described []string
	for _, option := range s.Options {
		if !Blank(option.Description) {
			described = append(described, "- **"+strings.TrimSpace(option.Label)+"**: "+option.Description)
		}
	}
	q.Text, q.Header, q.Options, q.Multiple, q.Steps = s.Text, s.Header, s.Labels(), s.Multiple, nil
	q.Context = paragraphs(q.Context, strings.Join(described, "\n"))
	return q
}

// Title returns what the asker wrote about a form as a whole, which may be nothing.
func (q Question) Title() string {
	if q.Text == q.topics() {
		return ""
	}
	return q.Text
}

// topics is the Text of a form that was given none, so that lists and lock screens have something to show.
func (q Question) topics() string {
	var topics []string
	for _, s := range q.Steps {
		topics = append(topics, cmp.Or(strings.TrimSpace(s.Header), strings.TrimSpace(s.Text)))
	}
	return strings.Join(topics, " · ")
}

// checkedForm is checked for a form. A form of one step comes back as that step, which one tap can answer anywhere.
func (q Question) checkedForm() (Question, error) {
	switch {
	case len(q.Steps) > MaxSteps:
		return q, Invalid("questions", "has %d items; the most is %d", len(q.Steps), MaxSteps)
	case len(q.Options) > 0 || q.Multiple || q.YesNo || q.Permission || len(q.Recommended) > 0:
		return q, Invalid("questions", "cannot be given with options, multiple, recommended or a yes-or-no flag; give each question its own options")
	}
	size := utf8.RuneCountInString(q.Title() + q.Context)
	for i, s := range q.Steps {
		step := Question{Steps: q.Steps}.Step(i + 1)
		_, err := Question{Text: s.Text, Header: s.Header, Options: step.Options, Multiple: s.Multiple}.checked()
		if err != nil {
			return q, Within(fmt.Sprintf("questions[%d]", i), err)
		}
		size += utf8.RuneCountInString(s.Text + step.Context + strings.Join(step.Options, ""))
	}
	if size > MaxText {
		return q, Invalid("questions", "has %d characters with its context and options; the most is %d", size, MaxText)
	}
	if len(q.Steps) == 1 {
		only := q.Step(1)
		if title := q.Title(); title != only.Text {
			only.Context = paragraphs(title, only.Context)
		}
		only.Header = cmp.Or(only.Header, q.Header)
		return only.checked()
	}
	if Blank(q.Text) {
		q.Text = q.topics()
	}
	return q, q.checkExtras()
}

// checkSteps holds each step to what the policy asks of a question. Several people cannot each say yes to one step.
func (p Policy) checkSteps(form Question, project string) error {
	for i := range form.Steps {
		step, field := form.Step(i+1), fmt.Sprintf("questions[%d]", i)
		if needed := p.quorum(step, project).Needed; needed > 1 {
			return Invalid(field, "asks yes or no, which takes %d approvals in this project; ask it on its own", needed)
		}
		if err := p.checkQuestion(step); err != nil {
			return Within(field, err)
		}
	}
	return nil
}

// AdmitSteps refuses an answer that has left a form with a yes which now takes several approvals, as its rule
// has been raised. While the form is open only the step just answered counts, so that each can be changed in turn.
func (p Policy) AdmitSteps(w Wait, answered int) error {
	for i, r := range w.Progress.Replies {
		step := w.Question.Step(i + 1)
		needed := p.quorum(step, w.Asker.Project).Needed
		if w.Quorum.Needed > 0 && needed > 1 && step.Approves(r.Answer.Selected) && (i+1 == answered || !w.Open()) {
			return &ForbiddenError{fmt.Sprintf("a yes to question %d now takes %d approvals, which a form cannot collect; say no, and have the agent ask it on its own", i+1, needed)}
		}
	}
	return nil
}

// formDigest is the part of a fingerprint that stands for the steps.
func formDigest(steps []Step) string {
	var parts []string
	for _, s := range steps {
		var options []string
		for _, option := range s.Options {
			options = append(options, option.Label, option.Description)
		}
		parts = append(parts, s.Text, s.Header, fmt.Sprint(s.Multiple), Digest(options...))
	}
	return Digest(parts...)
}

// paragraphs joins the texts that are not blank.
func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, Blank), "\n\n")
}
