package chat

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

const (
	// maxListed bounds a list of open waits.
	maxListed = 20
	// excerptLength bounds what tells two waits of one title apart.
	excerptLength = 60
)

// askWhich keeps a message that could be for any of the open waits or live agents, and offers a button for each.
func (c *Conversation) askWhich(ctx context.Context, routes []Route, d draft) error {
	r, m := routes[0], d.first()
	open, err := c.open(ctx, routes)
	if m.inThread() {
		here := slices.DeleteFunc(slices.Clone(open), func(t target) bool { return !slices.ContainsFunc(t.cards(), m.At.near) })
		if len(here) > 0 {
			open = here
		}
	}
	if err != nil {
		return err
	}
	agents, err := c.agents(ctx, routes)
	agents = slices.DeleteFunc(agents, agent.gone)
	switch {
	case err != nil:
		return err
	case len(open)+len(agents) == 0:
		r.Reply(ctx, m, r.Say("which.none_open"))
		return nil
	case d.empty():
		r.Reply(ctx, m, notSent(r, d.leftOut()))
		return nil
	}
	prompt := r.Say("which.ask")
	if len(open) == 0 {
		prompt = r.Say("which.ask_agent")
	} else if len(agents) > 0 {
		prompt += r.Say("format.sentence_gap") + r.Say("which.or_agent")
	}
	return c.keep(ctx, r, d, prompt, open, agents...)
}

// keep stores a draft until its writer taps one of the waits or agents that it is offered with.
func (c *Conversation) keep(ctx context.Context, r Route, d draft, prompt string, open []target, agents ...agent) error {
	m := d.first()
	d.KeptAt = time.Now()
	if err := c.remember(ctx, func(all *memory) bool {
		all.Kept = append(without(all.Kept, m.Source), d)
		return true
	}); err != nil {
		return err
	}
	var buttons []Button
	for i, title := range titles(open) {
		buttons = append(buttons, Button{Label: title, Action: Action{Verb: Assign, WaitID: open[i].wait.ID, Step: open[i].wait.Step(), Message: m.Source}})
	}
	for _, a := range agents[:min(len(agents), maxListed)] {
		b := a.button("💬 "+a.view.Name, Send)
		b.Message = m.Source
		buttons = append(buttons, b)
	}
	if len(open) > 0 {
		prompt += "\n\n" + list(r, open)
	}
	r.Reply(ctx, m, prompt, buttons...)
	return nil
}

// assign gives a kept message to the wait that its writer has tapped. For a yes or no it
// only shows the card again, since a title does not say what would be approved.
func (c *Conversation) assign(ctx context.Context, t target, tap Tap) (Outcome, error) {
	laid := t.Card(t.view())
	conclude := func(o Outcome) Outcome {
		t.Tell(ctx, Response{To: tap.From, At: tap.On, Replace: true, Text: card.Literal(laid.Title+"\n"+o.Text, 0)})
		return o
	}
	refuse := func(o Outcome) Outcome {
		// The other buttons stay while they may be of use.
		if open, err := c.open(ctx, []Route{t.Route}); err != nil || len(open) > 0 {
			return o
		}
		return conclude(o)
	}
	c.assigning.Lock()
	defer c.assigning.Unlock()
	d, kept := c.kept(tap)
	switch {
	case tap.Message != "" && tap.Message == t.wait.Answer.Source:
		return conclude(t.saved()), nil
	case d.Assigned && d.WaitID != t.wait.ID:
		return Outcome{Alert: true, Text: t.Say("which.already_sent")}, nil
	case !t.wait.Open() && (!kept || t.wait.Question.IsYesNo()):
		o, _ := t.outcome(&bridge.ClosedError{Status: t.wait.Status}) // a refusal is no error
		return refuse(o), nil
	case t.wait.Open() && tap.Step != t.wait.Step() && t.stepOf(tap.Message) == 0:
		return t.otherStep(), nil
	case !kept:
		return Outcome{Alert: true, Text: t.Say("which.message_gone")}, nil
	case t.wait.Question.IsYesNo():
		t.Tell(ctx, Response{To: tap.From, At: d.first().At, Text: laid.Text(), Buttons: choices(t)})
		if _, justAWord := t.decides(d.text(c.account.Limit)); !justAWord || len(d.files())+len(d.leftOut()) > 0 {
			t.Reply(ctx, d.first(), t.Say("which.words_stay_behind"))
		}
		return Outcome{Text: t.Say("which.tap_answer")}, nil
	}

	d.WaitID, d.AgentID, d.Step, d.Routes, d.Assigned = t.wait.ID, "", tap.Step, []string{t.Name}, true
	if len(d.files()) > 0 && t.wait.Open() {
		if err := c.begin(ctx, d); err != nil {
			return Outcome{}, err
		}
		return conclude(Outcome{Taken: true, Text: t.Say("which.sending")}), nil
	}
	o, err := c.offer(ctx, t, d, nil, d.leftOut())
	switch {
	case err != nil:
		return o, err
	case !o.Taken:
		return refuse(o), nil
	}
	if err := c.remember(ctx, func(all *memory) bool {
		all.markAssigned(d)
		return true
	}); err != nil {
		c.account.Logger.Warn("note that a kept message has become an answer", "error", err)
	}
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

// choices returns the buttons of t's card that answer it.
func choices(t target) (buttons []Button) {
	for i, label := range t.Card(t.view()).Buttons {
		if label != "" {
			buttons = append(buttons, Button{Label: label, Action: Action{Verb: Choose, Option: i, WaitID: t.wait.ID, Step: t.wait.Step()}})
		}
	}
	return buttons
}

// listed returns v's card for a list, where the title must say if it is a colleague's.
func (t target) listed(v bridge.View) card.Card {
	laid := t.Card(v)
	if owner := (card.Layout{Language: t.Language}).Owner(v); owner != "" {
		laid.Title = owner + " · " + laid.Title
	}
	return laid
}

// titles numbers the oldest of the open waits. A title that another shares is followed by where their cards differ.
func titles(open []target) (lines []string) {
	var cards []card.Card
	for _, t := range open[:min(len(open), maxListed)] {
		cards = append(cards, t.listed(t.view()))
	}
	for i, own := range cards {
		line, body, differs := fmt.Sprintf("%d. %s", i+1, own.Title), own.Body.Plain(), -1
		for _, other := range cards {
			if text := other.Body.Plain(); other.Title == own.Title && text != body {
				n := 0
				for n < min(len(body), len(text)) && body[n] == text[n] {
					n++
				}
				differs = max(differs, n)
			}
		}
		if differs >= 0 {
			start := max(strings.LastIndexByte(body[:differs], '\n'), differs-excerptLength/2, 0)
			line += " · " + channels.Shorten(strings.ToValidUTF8(body[start:], ""), excerptLength)
		}
		lines = append(lines, line)
	}
	return lines
}

// list numbers the oldest of the open waits.
func list(r Route, open []target) string {
	if len(open) == 0 {
		return r.Say("command.none_pending")
	}
	lines := titles(open)
	if more := len(open) - maxListed; more > 0 {
		lines = append(lines, r.Say("command.more_pending", more))
	}
	return strings.Join(lines, "\n")
}
