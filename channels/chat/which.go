package chat

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
)

// maxListed bounds a list of open waits.
const maxListed = 20

// askWhich keeps a message that could be for any of the open waits, and offers a button for each.
func (c *Conversation) askWhich(ctx context.Context, routes []Route, d draft) error {
	r, m := routes[0], d.first()
	open, err := c.open(ctx, routes)
	if m.inThread() {
		here := slices.DeleteFunc(slices.Clone(open), func(t target) bool { return !slices.ContainsFunc(t.cards(), m.At.near) })
		if len(here) > 0 {
			open = here
		}
	}
	switch {
	case err != nil:
		return err
	case len(open) == 0:
		r.reply(ctx, m, r.say("which.none_open"))
		return nil
	case d.empty():
		r.reply(ctx, m, notSent(r, d.leftOut()))
		return nil
	}
	d.KeptAt = time.Now()
	if err := c.remember(ctx, func(all *memory) bool {
		all.Kept = append(without(all.Kept, m.Source), d)
		return true
	}); err != nil {
		return err
	}
	var buttons []Button
	for i, t := range open[:min(len(open), maxListed)] {
		buttons = append(buttons, Button{t.listed(i), Action{Verb: Assign, WaitID: t.wait.ID, Message: m.Source}})
	}
	r.reply(ctx, m, r.say("which.ask")+"\n\n"+list(r, open), buttons...)
	return nil
}

// assign gives a kept message to the wait that its writer has tapped. For a yes or no it
// only shows the card again, since a title does not say what would be approved.
func (c *Conversation) assign(ctx context.Context, t target, tap Tap) (Outcome, error) {
	laid := t.Card(t.view())
	conclude := func(o Outcome) Outcome {
		t.Tell(ctx, Remark{To: tap.From, At: tap.On, Replace: true, Text: card.Literal(laid.Title+"\n"+o.Text, 0)})
		return o
	}
	refuse := func(o Outcome) Outcome {
		// The other buttons stay while they may be of use.
		if open, err := c.open(ctx, []Route{t.Route}); err != nil || len(open) > 0 {
			return o
		}
		return conclude(o)
	}
	d, kept := c.kept(tap)
	switch {
	case tap.Message != "" && tap.Message == t.wait.Answer.Source:
		return conclude(t.saved()), nil
	case !t.wait.Open() && (!kept || t.wait.Question.IsYesNo()):
		o, _ := t.outcome(&bridge.ClosedError{Status: t.wait.Status}) // a refusal is no error
		return refuse(o), nil
	case !kept:
		return Outcome{Alert: true, Text: t.say("which.message_gone")}, nil
	case t.wait.Question.IsYesNo():
		t.Tell(ctx, Remark{To: tap.From, At: d.first().At, Text: laid.Text(), Buttons: choices(t)})
		return Outcome{Text: t.say("which.tap_answer")}, nil
	}

	d.WaitID, d.Routes, d.Assigned = t.wait.ID, []string{t.Name}, true
	if len(d.images()) > 0 {
		if err := c.begin(ctx, d); err != nil {
			return Outcome{}, err
		}
		return conclude(Outcome{Taken: true, Text: t.say("which.sending")}), nil
	}
	o, err := c.offer(ctx, t, d, nil, nil)
	switch {
	case err != nil:
		return o, err
	case !o.Taken:
		return refuse(o), nil
	}
	c.forgetKept(ctx, d)
	return conclude(o), nil
}

// kept returns the message that a tap would assign, if it is the tapper's own.
func (c *Conversation) kept(tap Tap) (d draft, ok bool) {
	all := c.memory().Kept
	// A quote is all of a message unless that came in parts.
	if m := tap.Quoted; m != nil && !c.inParts(*m) {
		all = append(slices.Clip(all), draft{Parts: []Message{*m}})
	}
	i := slices.IndexFunc(all, func(d draft) bool { return d.first().Source == tap.Message && d.first().From.ID == tap.From.ID })
	if i < 0 {
		return draft{}, false
	}
	return all[i], true
}

func (c *Conversation) forgetKept(ctx context.Context, d draft) {
	if err := c.remember(ctx, func(all *memory) bool {
		all.Kept = without(all.Kept, d.first().Source)
		return true
	}); err != nil {
		c.account.Logger.Warn("forget a message that has become an answer", "error", err)
	}
}

// choices returns the buttons of t's card that answer it.
func choices(t target) (buttons []Button) {
	for i, label := range t.Card(t.view()).Buttons {
		if label != "" {
			buttons = append(buttons, Button{label, Action{Verb: Choose, Option: i, WaitID: t.wait.ID}})
		}
	}
	return buttons
}

func (t target) listed(i int) string { return fmt.Sprintf("%d. %s", i+1, t.Card(t.view()).Title) }

// list numbers the oldest of the open waits.
func list(r Route, open []target) string {
	if len(open) == 0 {
		return r.say("command.none_pending")
	}
	var lines []string
	for i, t := range open[:min(len(open), maxListed)] {
		lines = append(lines, t.listed(i))
	}
	if more := len(open) - maxListed; more > 0 {
		lines = append(lines, r.say("command.more_pending", more))
	}
	return strings.Join(lines, "\n")
}
