package chat

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// A form is one card that shows a step at a time. The step is an ordinary question to the rest
// of this package. What is here keeps an answer from landing on a step that its giver did not see.

// Subject names a wait in a button, with the step that a form's card was showing. No wait's id has a slash.
func Subject(waitID string, step int) string {
	if step == 0 {
		return waitID
	}
	return waitID + "/" + strconv.Itoa(step)
}

// ParseSubject is the reverse of [Subject].
func ParseSubject(subject string) (waitID string, step int) {
	waitID, number, _ := strings.Cut(subject, "/")
	step, _ = strconv.Atoi(number) // most have none
	return waitID, step
}

// Filled is one question of a form, as a person has filled it in in a dialog.
type Filled struct {
	Text string
	// Ticks are the positions of the chosen options.
	Ticks []int
}

// refuseTap says why a tap does nothing at the step that t's form is at. The outcome is zero if it may go ahead.
func (c *Conversation) refuseTap(t target, tap Tap) Outcome {
	w := t.wait
	if !w.Open() || !slices.Contains([]Verb{Choose, Tick, Untick, Ticked, Done, Submit, GoTo}, tap.Verb) {
		return Outcome{}
	}
	moved := slices.MaxFunc([]time.Time{w.Progress.MovedAt, w.Deliveries[t.Name].StepShownAt}, time.Time.Compare)
	switch {
	case t.stepOf(tap.Source) > 0:
		// The service has sent it again.
		return t.stepSaved()
	case tap.Step != w.Step():
		return t.otherStep()
	case tap.Verb != Ticked && tap.Verb != Submit && time.Since(moved).Abs() < c.account.Timing.DoubleTap:
		// The card can change between the two halves of a double tap, so the second has the new step's button under it.
		return Outcome{Alert: true, Text: t.Say("form.too_quick", w.Step())}
	}
	return Outcome{}
}

// mayMeanOtherStep reports whether d may have been written for another step than the one that t's form is at. It was not if
// its writer moved the form there themselves, and then had time to read the card. Anyone else may have moved it as they typed.
func (c *Conversation) mayMeanOtherStep(t target, d draft) bool {
	m, progress := d.first(), t.wait.Progress
	if !t.wait.Open() || progress.Step == 0 || d.Assigned || t.stepOf(m.Source) > 0 {
		return false
	}
	// A duplicate card is never redrawn.
	if q := m.ReplyTo; q != nil && !slices.ContainsFunc(t.cards(), func(card Address) bool { return card.same(q.At) || q.Thread && m.At.near(card) }) {
		return true
	}
	// The service's clock may be ahead of ours.
	written, shown := slices.MinFunc([]time.Time{m.SentAt, time.Now()}, time.Time.Compare), t.wait.Deliveries[t.Name].StepShownAt
	own := progress.MovedBy.Via == t.Name && progress.MovedBy.User == m.From.ID
	return !own || shown.IsZero() || written.Sub(shown) < c.account.Timing.Reading
}

// step returns the step of t's form that d answers: the one on the button that assigned it, or else the current one.
func (d draft) step(t target) int {
	if d.Assigned {
		return d.Step
	}
	return t.wait.Step()
}

// stepOf returns the step of t's form that a message or a tap has answered, or 0.
func (t target) stepOf(source string) int { return t.wait.Progress.StepOf(t.Name, source) }

// underQuestion puts the new words of an edited message under the question of the form that it answered, if it did.
func (t target) underQuestion(m Message) string {
	n := t.stepOf(m.Source)
	if n == 0 {
		return m.Text
	}
	return strconv.Itoa(n) + ". " + t.wait.Question.Step(n).Text + "\n" + m.Text
}

// stepSaved confirms an answer that has left t's form open, and names the next question.
func (t target) stepSaved() Outcome {
	return Outcome{Taken: true, Text: t.Say("form.step_saved", t.wait.Step(), len(t.wait.Question.Steps)) + "\n" + t.Card(t.view()).Title}
}

func (t target) otherStep() Outcome {
	return Outcome{Alert: true, Text: t.Say("form.other_step", t.wait.Step())}
}

// submitForm answers the steps from tap.Step on with what a dialog holds. The earlier ones keep their answers.
func (c *Conversation) submitForm(ctx context.Context, t *target, tap Tap) (Outcome, error) {
	q, steps := t.wait.Question, t.wait.Progress.Answers()
	steps = steps[:min(max(tap.Step-1, 0), len(steps))]
	for _, filled := range tap.Form[:min(len(tap.Form), len(q.Steps)-len(steps))] {
		steps = append(steps, bridge.StepAnswer{Text: filled.Text, Selected: Labels(q.Step(len(steps)+1), filled.Ticks)})
	}
	return c.answer(ctx, t, bridge.Answer{Source: tap.Source, Steps: steps}, tap.From, nil)
}

// screen names a person's own ticks. Those of a form start afresh each time that it moves.
func (t target) screen(p Person) string {
	if moved := t.wait.Progress.MovedAt; !moved.IsZero() {
		return p.ID + " " + moved.UTC().Format(time.RFC3339Nano)
	}
	return p.ID
}
