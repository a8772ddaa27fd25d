package bridge

import (
	"errors"
	"slices"
	"time"
)

// ErrOtherStep refuses an answer or a tap that was meant for a step which the form is not at.
var ErrOtherStep = errors.New("the form is at another question")

// Progress is how far people have got through a form, one step at a time. Every card of
// the wait shows the same step. No agent is told of any of it until the form is complete.
type Progress struct {
	// Replies answer the first steps, in order. Once the form is answered, they are the ones that stood.
	Replies []StepReply `json:"replies,omitempty"`
	// Step is the one that the form last moved to, and zero until it has moved.
	Step    int       `json:"step,omitempty"`
	MovedAt time.Time `json:"movedAt,omitzero"`
	MovedBy Actor     `json:"movedBy,omitzero"`
}

// StepReply is the answer to one step, and who gave it.
type StepReply struct {
	Actor
	Answer Answer `json:"answer"`
}

// Answers returns what has been said so far.
func (p Progress) Answers() (answers []StepAnswer) {
	for _, r := range p.Replies {
		answers = append(answers, r.Answer.asStep())
	}
	return answers
}

// Step returns the step that a form is at, counting from 1. It is 0 for any other wait.
func (w Wait) Step() int {
	if !w.Question.IsForm() {
		return 0
	}
	return max(w.Progress.Step, 1)
}

// Asking returns the question that a card with buttons shows: a form's current step, or else the wait's own.
func (w Wait) Asking() Question {
	if !w.Question.IsForm() {
		return w.Question
	}
	return w.Question.Step(w.Step())
}

// StepOf returns the step that a channel's message or tap has answered, or 0.
func (p Progress) StepOf(channel, source string) int {
	return 1 + slices.IndexFunc(p.Replies, func(r StepReply) bool { return source != "" && r.Answer.Source == source && r.Via == channel })
}

// acceptStep stores the answer to the current step, and moves to the first that has none. The last one closes the form.
func (w Wait) acceptStep(a Answer, by Actor, now time.Time) (Wait, error) {
	switch {
	case w.Deliveries[by.Via].Detail == DetailLink:
		return w, &ForbiddenError{"this card does not show the form's questions; open its link or the console to answer them"}
	case a.ForStep != w.Step():
		return w, ErrOtherStep
	}
	a, err := a.checked(w.Asking())
	if err != nil {
		return w, err
	}
	replies := slices.Clone(w.Progress.Replies)
	if a.ForStep > len(replies) {
		replies = append(replies, StepReply{})
	}
	replies[a.ForStep-1] = StepReply{by, a}
	if len(replies) == len(w.Question.Steps) {
		return w.finishForm(replies, Answer{Source: a.Source}, by, now)
	}
	files := 0
	for _, r := range replies {
		files += len(r.Answer.Attachments)
	}
	if err := checkFileCount(files); err != nil {
		return w, err
	}
	return w.moveTo(len(replies)+1, replies, by, now), nil
}

// GoTo moves a form from one step to another that has been reached before. The answers so far stay.
func (w Wait) GoTo(from, to int, by Actor, now time.Time) (Wait, error) {
	if !w.Open() {
		return w, w.closedError()
	}
	switch err := w.permit(Answer{}, false, by); {
	case err != nil:
		return w, err
	case from == 0 || from != w.Step():
		return w, ErrOtherStep
	case to < 1 || to > len(w.Progress.Replies)+1:
		return w, Invalid("step", "is not one that this form has reached")
	}
	return w.moveTo(to, w.Progress.Replies, by, now), nil
}

// moveTo has every card show a step, with nothing ticked.
func (w Wait) moveTo(step int, replies []StepReply, by Actor, now time.Time) Wait {
	w = w.edit()
	w.Progress = Progress{Replies: replies, Step: step, MovedAt: now, MovedBy: by}
	for channel, d := range w.Deliveries {
		d.Picked, d.StepShownAt = nil, time.Time{}
		w.Deliveries[channel] = d
	}
	return w.record(Event{Type: EventStepped, At: now, Actor: by})
}

// checkProgress refuses progress that no form could have made.
func (w Wait) checkProgress() error {
	p, steps := w.Progress, w.Question.Steps
	complete := len(steps) > 0 && len(p.Replies) == len(steps)
	if p.Step < 0 || p.Step > min(len(p.Replies)+1, len(steps)) || len(p.Replies) > len(steps) || complete && w.Open() {
		return Invalid("progress", "must be within the form's questions")
	}
	for i, r := range p.Replies {
		if slices.ContainsFunc(r.Answer.Selected, func(label string) bool { return !slices.Contains(steps[i].Labels(), label) }) {
			return Invalid("progress", "must hold only labels that the questions offer")
		}
	}
	return nil
}
