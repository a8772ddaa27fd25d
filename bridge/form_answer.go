package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// StepAnswer is what a person said to one step of a form.
type StepAnswer struct {
	Text     string   `json:"text,omitempty"`
	Selected []string `json:"selected,omitempty"`
	// Attached names the files that came with it. They are among those of the whole answer.
	Attached []string `json:"attached,omitempty"`
}

// Message returns the answer as one text: the selection, what was typed, and the names of any files.
func (a StepAnswer) Message() string {
	var attached string
	if len(a.Attached) > 0 {
		attached = "(attached: " + strings.Join(a.Attached, ", ") + ")"
	}
	return strings.Join(slices.DeleteFunc([]string{strings.Join(a.Selected, ", "), a.Text, attached}, Blank), "\n")
}

// asStep returns a checked answer as that of one step.
func (a Answer) asStep() StepAnswer {
	step := StepAnswer{Text: a.Text, Selected: a.Selected}
	for _, file := range a.Attachments {
		step.Attached = append(step.Attached, cmp.Or(file.Name, file.ID))
	}
	return step
}

// StepResult is a step's question with its answer, as the agent is told it.
type StepResult struct {
	Question string
	StepAnswer
}

// Answer is the person's text unchanged, or else the chosen labels.
func (r StepResult) Answer() string { return cmp.Or(r.Text, strings.Join(r.Selected, ", ")) }

// stepResults returns the answers of an answered form, and nothing for any other wait.
func (w Wait) stepResults() (results []StepResult) {
	if w.OneStep && w.Status == Answered {
		return []StepResult{{w.Question.Text, w.Answer.asStep()}}
	}
	for i, a := range w.Answer.Steps[:min(len(w.Answer.Steps), len(w.Question.Steps))] {
		results = append(results, StepResult{w.Question.Steps[i].Text, a})
	}
	return results
}

// formText returns a form's answers as plain text, each under its question.
func formText(steps []Step, answers []StepAnswer) string {
	var parts []string
	for i, a := range answers[:min(len(answers), len(steps))] {
		parts = append(parts, fmt.Sprintf("%d. %s\n%s", i+1, strings.TrimSpace(steps[i].Text), a.Message()))
	}
	return paragraphs(parts...)
}

// Words returns what was typed in an answer, which for a whole form is under each question.
func (a Answer) Words(q Question) string {
	if a.Text == "" && slices.ContainsFunc(a.Steps, func(s StepAnswer) bool { return !Blank(s.Text) }) {
		return formText(q.Steps, a.Steps)
	}
	return a.Text
}

// acceptForm is Accept for an open form, and for an answer that takes a wait for one.
func (w Wait) acceptForm(a Answer, by Actor, now time.Time) (Wait, error) {
	steps := w.Question.Steps
	switch {
	case !w.Question.IsForm() && (!w.OneStep || len(a.Steps) != 1 || a.Text != "" || len(a.Selected) > 0):
		return w, Invalid("answers", "cannot be given, since this is one question; send message or options")
	case w.OneStep:
		a.Text, a.Selected, a.Steps = a.Steps[0].Text, a.Steps[0].Selected, nil
		return w.Accept(a, by, now)
	}
	if err := w.permit(Answer{}, false, by); err != nil {
		return w, err
	}
	switch {
	case a.ForStep > 0:
		return w.acceptStep(a, by, now)
	case len(a.Steps) != len(steps):
		return w, Invalid("answers", "must have an item for each of this form's %d questions, in their order", len(steps))
	case !Blank(a.Text) || len(a.Selected) > 0:
		return w, Invalid("answers", "cannot be given with message or options; put those in the answer that they belong to")
	}
	replies := make([]StepReply, len(steps))
	copy(replies, w.Progress.Replies)
	var senders []Actor
	for i, given := range a.Steps {
		// A step keeps the files that a chat gave it. If it was left as it was, it keeps who gave it too.
		earlier := replies[i].Answer
		own, err := Answer{Text: given.Text, Selected: given.Selected, Attachments: earlier.Attachments}.checked(w.Question.Step(i + 1))
		if err != nil {
			return w, Within(fmt.Sprintf("answers[%d]", i), err)
		}
		if len(earlier.Attachments) > 0 {
			senders = append(senders, replies[i].Actor)
		}
		if own.Text != earlier.Text || !slices.Equal(own.Selected, earlier.Selected) {
			replies[i] = StepReply{by, own}
		}
	}
	return w.finishForm(replies, Answer{Source: a.Source, Attachments: a.Attachments}, by, now, senders...)
}

// finishForm closes a form with a reply to each step. whole holds what belongs to no step.
// It is in the name of by, of those who gave the replies, and of any others who had a part in it.
func (w Wait) finishForm(replies []StepReply, whole Answer, by Actor, now time.Time, others ...Actor) (Wait, error) {
	whole.Attachments = slices.Clip(whole.Attachments)
	for _, r := range replies {
		whole.Steps, whole.Attachments = append(whole.Steps, r.Answer.asStep()), append(whole.Attachments, r.Answer.Attachments...)
		others = append(others, r.Actor)
	}
	var names []string
	for _, other := range others {
		if other.By != by.By && !slices.Contains(names, other.By) {
			names = append(names, other.By)
		}
	}
	whole.Text = formText(w.Question.Steps, whole.Steps)
	if err := cmp.Or(checkLength("answers", whole.Text, MaxText, ""), checkFileCount(len(whole.Attachments))); err != nil {
		return w, err
	}
	by.By = strings.Join(slices.DeleteFunc(append(names, by.By), Blank), ", ")
	w = w.close(Answered, EventResponded, by, now)
	w.Answer, w.Progress.Replies = whole, replies
	return w, nil
}

func checkFileCount(n int) error {
	if n > MaxAttachments {
		return Invalid("answers", "take at most %d files between them", MaxAttachments)
	}
	return nil
}
