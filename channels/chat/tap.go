package chat

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// extension is what Extend adds.
const extension = 10 * time.Minute

// Verb is what a button does.
type Verb int

// The verbs of buttons.
const (
	// Choose answers with Action.Option.
	Choose Verb = iota + 1
	// Tick and Untick change Action.Option on a card whose ticks everyone sees.
	Tick
	Untick
	// Ticked says that Tap.Screen has changed, where each person has ticks of their own.
	Ticked
	// Done answers with the ticks.
	Done
	// Submit answers with the ticks and Tap.Text, from a dialog.
	Submit
	// Extend moves the deadline.
	Extend
	// Assign gives the kept Action.Message to the wait.
	Assign
)

// Action is what a button carries.
type Action struct {
	Verb   Verb
	WaitID string
	Option int
	// Message is the Source of a kept message.
	Message string
}

// Tap is a press of a button.
type Tap struct {
	Action
	From Person
	// On is the message that has the button. It has no ID if that cannot be edited.
	On Address
	// Routes are those that may have posted it.
	Routes []Route
	// Source names the tap as the carrier of an answer.
	Source string
	// Screen holds the options that are ticked on the person's own screen. It is nil where the card holds the ticks.
	Screen []int
	Text   string
	// Quoted is the message to assign, if the service sends that along.
	Quoted *Message
}

// Tap does what a button says, and returns what to tell the person. With an error nothing is confirmed.
func (c *Conversation) Tap(ctx context.Context, tap Tap) (Outcome, error) {
	t, err := c.tapped(ctx, tap)
	switch {
	case errors.Is(err, bridge.ErrNotFound):
		return Outcome{Alert: true, Text: unknownWait(slices.Concat(tap.Routes, c.account.Routes())[0].language())}, nil
	case err != nil:
		return Outcome{}, err
	case !t.Allows(tap.From.ID):
		return Outcome{Alert: true, Text: c.turnAway(ctx, t.Route, tap.From, t.wait.ID)}, nil
	case tap.Verb == Assign:
		return c.assign(ctx, t, tap)
	}
	var o Outcome
	if t.wait, o, err = c.act(ctx, t, tap); err == nil {
		c.settleTwin(ctx, t, tap.On)
	}
	return o, err
}

// act does what a card's button says, and returns the wait as it then stands.
func (c *Conversation) act(ctx context.Context, t target, tap Tap) (_ bridge.Wait, o Outcome, err error) {
	q, ticks := t.wait.Question, tap.Screen
	if ticks == nil {
		ticks = t.wait.Deliveries[t.Name].Picked
	}
	var a bridge.Answer
	switch tap.Verb {
	case Tick, Untick:
		t.wait, err = c.in.Pick(ctx, t.wait.ID, t.Name, tap.Option, tap.Verb == Tick)
		return t.unless(err, "")
	case Ticked:
		t.wait, err = c.keepTicks(ctx, t, tap)
		return t.unless(err, "")
	case Extend:
		t.wait, err = c.in.Extend(ctx, t.wait.ID, extension)
		return t.unless(err, t.say("chat.extended"))
	case Choose:
		if a.Selected = Labels(q, []int{tap.Option}); len(a.Selected) == 0 {
			return t.unless(&bridge.InvalidError{Field: "option", Rule: "is not one that the question offers"}, "")
		}
	case Submit:
		a = t.typed(tap.Text, ticks)
	case Done:
		if a.Selected = Labels(q, ticks); len(a.Selected) == 0 && t.wait.Open() {
			return t.wait, Outcome{Alert: true, Text: t.say("chat.tick_one")}, nil
		}
	}
	a.Source = tap.Source
	return c.answer(ctx, t, a, tap.From, nil)
}

// unless returns text as the outcome of a tap that is no answer, unless err refuses it.
func (t target) unless(err error, text string) (bridge.Wait, Outcome, error) {
	if err == nil {
		return t.wait, Outcome{Text: text}, nil
	}
	o, err := t.outcome(err)
	return t.wait, o, err
}

// keepTicks stores a person's ticks: for the note that they may type next, and for the next redraw to show.
func (c *Conversation) keepTicks(ctx context.Context, t target, tap Tap) (w bridge.Wait, err error) {
	if w = t.wait; !w.Open() {
		return w, &bridge.ClosedError{Status: w.Status}
	}
	err = c.remember(ctx, func(all *memory) bool {
		screens := map[string][]int{}
		maps.Copy(screens, all.Ticks[w.ID])
		screens[tap.From.ID], all.Ticks[w.ID] = tap.Screen, screens
		return true
	})
	picked := w.Deliveries[t.Name].Picked
	for option := range w.Question.Options {
		if on := slices.Contains(tap.Screen, option); err == nil && on != slices.Contains(picked, option) {
			w, err = c.in.Pick(ctx, t.wait.ID, t.Name, option, on)
		}
	}
	return w, err
}
