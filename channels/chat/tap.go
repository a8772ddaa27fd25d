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
	// GoTo moves a form to the step that Action.Option names.
	GoTo
	// SubmitForm answers the rest of a form with Tap.Form.
	SubmitForm
	// Assign gives the kept Action.Message to the wait.
	Assign
	// Grant allows a permission for the session.
	Grant
	// HandOver offers the colleagues, and HandTo gives the wait to the one whom Action.Option stands for.
	HandOver
	HandTo
)

// Action is what a button carries.
type Action struct {
	Verb   Verb
	WaitID string
	// AgentID takes the place of WaitID on a button that is about an agent.
	AgentID string
	Option  int
	// Step is the step of a form that the button was drawn for, and 0 on any other card.
	Step int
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
	Form   []Filled
	// Quoted is the message to assign, if the service sends that along.
	Quoted *Message
}

// Tap does what a button says, and returns what to tell the person. With an error nothing is confirmed.
func (c *Conversation) Tap(ctx context.Context, tap Tap) (Outcome, error) {
	tap.Routes = c.withoutOthersChats(tap.From, tap.Routes)
	if tap.Verb.AboutVoice() {
		return c.tapVoice(ctx, tap)
	}
	if tap.AgentID != "" {
		return c.tapAgent(ctx, tap)
	}
	t, err := c.tapped(ctx, tap)
	switch {
	case errors.Is(err, bridge.ErrNotFound):
		return Outcome{Alert: true, Text: slices.Concat(tap.Routes, c.account.Routes())[0].Say("chat.unknown_question")}, nil
	case err != nil:
		return Outcome{}, err
	}
	admitted := c.routesFor(tap.From, []Route{t.Route})
	if len(admitted) == 0 {
		return Outcome{Alert: true, Text: c.refuseUser(ctx, t.Route, tap.From, t.wait.ID)}, nil
	}
	switch t.Route = admitted[0]; {
	case !t.inReach():
		return Outcome{Alert: true, Text: c.refuseWait(ctx, t, tap.From)}, nil
	case tap.Verb == Show:
		return c.show(ctx, t, tap.From)
	case tap.Verb == Assign:
		return c.assign(ctx, t, tap)
	case tap.Verb == HandOver:
		return c.offerColleagues(ctx, t, tap)
	case tap.Verb == HandTo:
		return c.handTo(ctx, t, tap)
	}
	o, err := c.act(ctx, &t, tap)
	if err == nil {
		c.settleDuplicate(ctx, t, tap.On)
	}
	return o, err
}

// act does what a card's button says, and leaves in t the wait as it then stands.
func (c *Conversation) act(ctx context.Context, t *target, tap Tap) (o Outcome, err error) {
	if refusal := c.refuseTap(*t, tap); refusal.Text != "" {
		return refusal, nil
	}
	q, ticks := t.wait.Asking(), tap.Screen
	if ticks == nil {
		ticks = t.wait.Deliveries[t.Name].Picked
	}
	answer := func(a bridge.Answer) (Outcome, error) {
		if c.overtakesDraft(*t, a) {
			return Outcome{Alert: true, Text: t.Say("chat.earlier_reply")}, nil
		}
		if t.wait.Question.IsYesNo() && len(a.Selected) > 0 && !q.Approves(a.Selected) && t.wait.Overdue(time.Now()) {
			// This no is too late to count, but it still takes back its maker's own yes.
			ownYes := func(d draft, p Message) bool { return d.Approves && d.WaitID == t.wait.ID && p.From.ID == tap.From.ID }
			if err := c.withdraw(ctx, ownYes); err != nil {
				return Outcome{}, err
			}
		}
		a.Source, a.ForStep = tap.Source, tap.Step
		return c.answer(ctx, t, a, tap.From, nil)
	}
	switch tap.Verb {
	case Tick, Untick:
		t.wait, err = c.in.Pick(ctx, t.wait.ID, tap.Step, tap.Option, tap.Verb == Tick, t.account(tap.From))
	case Ticked:
		t.wait, err = c.keepTicks(ctx, *t, tap)
	case Extend:
		t.wait, err = c.in.Extend(ctx, t.wait.ID, extension, t.account(tap.From))
		o.Text = t.Say("chat.extended")
	case GoTo:
		t.wait, err = c.in.GoTo(ctx, t.wait.ID, tap.Step, tap.Option, t.actor(ctx, tap.From))
	case SubmitForm:
		return c.submitForm(ctx, t, tap)
	case Choose:
		if chosen := Labels(q, []int{tap.Option}); len(chosen) > 0 {
			return answer(bridge.Answer{Selected: chosen})
		}
		err = &bridge.InvalidError{Field: "option", Rule: "is not one that the question offers"}
	case Grant:
		return answer(bridge.Answer{Selected: []string{bridge.Yes}, ForSession: true})
	case Submit:
		return answer(t.typed(tap.Text, ticks))
	case Done:
		if chosen := Labels(q, ticks); len(chosen) > 0 || !t.wait.Open() {
			return answer(bridge.Answer{Selected: chosen})
		}
		o = Outcome{Alert: true, Text: t.Say("chat.tick_one")}
		if len(q.Options) == 0 {
			o.Text = t.Say("chat.how_to_reply")
		}
	default:
		// An empty answer is refused, with the reason why the wait takes none.
		return answer(bridge.Answer{})
	}
	if err != nil {
		return t.outcome(err)
	}
	return o, nil
}

// overtakesDraft reports whether a tap would cost an earlier reply its turn. A no may always go ahead, and so may a yes
// beside another, unless the deadline has passed: a tap has no date, so it would be too late.
func (c *Conversation) overtakesDraft(t target, a bridge.Answer) bool {
	q := t.wait.Question
	if yes, _ := t.decides(a.Text); !t.wait.Open() || q.IsYesNo() && !yes && !q.Approves(a.Selected) {
		return false
	}
	return slices.ContainsFunc(c.memory().Drafts, func(d draft) bool {
		return d.WaitID == t.wait.ID && d.stage != sending && (!d.Approves || t.wait.Overdue(time.Now()))
	})
}

// keepTicks stores a person's ticks: for the note that they may type next, and for the next redraw to show.
func (c *Conversation) keepTicks(ctx context.Context, t target, tap Tap) (w bridge.Wait, err error) {
	if w = t.wait; !w.Open() {
		return w, &bridge.ClosedError{Status: w.Status}
	}
	err = c.remember(ctx, func(all *memory) bool {
		screens := map[string][]int{}
		maps.Copy(screens, all.Ticks[w.ID])
		screens[t.screen(tap.From)], all.Ticks[w.ID] = tap.Screen, screens
		return true
	})
	picked := w.Deliveries[t.Name].Picked
	for option := range w.Asking().Options {
		if on := slices.Contains(tap.Screen, option); err == nil && on != slices.Contains(picked, option) {
			w, err = c.in.Pick(ctx, t.wait.ID, tap.Step, option, on, t.account(tap.From))
		}
	}
	return w, err
}
