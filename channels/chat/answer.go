package chat

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
)

// deliver gives a draft to its wait or its agent, or asks which that is, and tells its writer of anything amiss.
func (c *Conversation) deliver(ctx context.Context, d draft, files []bridge.Attachment, problems []string) error {
	if d.withdrawn() {
		return nil
	}
	m := d.first()
	m.Routes = c.routes(d.Routes...)
	// The writer may have been taken off the list while the draft waited.
	routes := c.admit(ctx, m, d.WaitID)
	if len(routes) == 0 {
		return nil
	}
	if d.WaitID == "" && d.AgentID != "" {
		return c.send(ctx, routes, d, bridge.Wait{}, files, problems)
	}
	if d.WaitID == "" {
		return c.askWhich(ctx, routes, d)
	}
	w, err := c.in.Get(ctx, d.WaitID)
	t := target{routes[0], w}
	switch {
	case errors.Is(err, bridge.ErrNotFound):
		t.Reply(ctx, m, t.Say("chat.unknown_question"))
		return nil
	case err != nil:
		return err
	case !t.inReach():
		t.Reply(ctx, m, c.refuseWait(ctx, t, m.From))
		return nil
	case d.Assigned && d.AgentID != "", !d.Assigned && t.becomesMessage(m.Source, d.text(c.account.Limit)):
		d.AgentID = w.Agent.ID
		return c.send(ctx, routes, d, w, files, problems)
	}
	problems = append(d.leftOut(), problems...)
	if text := c.whyLeftOpen(t, d, problems); text != "" {
		t.Reply(ctx, m, text, choices(t)...)
		return nil
	}
	if t.wait.Open() && !d.Assigned && c.restMayBeHidden(d) {
		return c.keep(ctx, t.Route, d, t.Say("chat.rest_may_be_hidden"), []target{t})
	}
	if c.mayMeanOtherStep(t, d) {
		return c.keep(ctx, t.Route, d, t.Say("form.which_step"), []target{t})
	}
	if t.wait.Open() && c.mayBeTalk(t, d) {
		return c.keep(ctx, t.Route, d, t.Say("chat.may_be_talk"), []target{t})
	}
	o, err := c.offer(ctx, t, d, files, problems)
	if err == nil && o.Alert {
		t.Reply(ctx, m, o.Text)
	}
	return err
}

// offer answers with whatever of a draft is usable, so that a refused file never costs the person their text.
func (c *Conversation) offer(ctx context.Context, t target, d draft, files []bridge.Attachment, problems []string) (o Outcome, err error) {
	m := d.first()
	a := t.typed(d.text(c.account.Limit), c.ticks(t, m.From))
	a.Source, a.Attachments = m.Source, files
	a.ForStep = d.step(t)
	if !d.Assigned {
		a.SentAt = m.SentAt
	}
	o, err = c.answer(ctx, &t, a, m.From, problems)
	if err != nil {
		return o, err
	}
	if o.Taken && d.inOrder()[len(d.Parts)-1].Length == c.account.Limit {
		o.Alert, o.Text = true, o.Text+" "+t.Say("chat.split_text")
	}
	// In a thread, the card that shows a form's next question may be out of sight.
	o.Alert = o.Alert || m.inThread() && t.wait.Open() && t.wait.Question.IsForm()
	// In a thread that cards share, the first one is no duplicate of the others.
	if q := m.ReplyTo; q != nil && !d.Assigned && !slices.ContainsFunc(t.cards(), func(card Address) bool { return q.Thread && m.At.near(card) }) {
		c.settleDuplicate(ctx, t, q.At)
	}
	return o, nil
}

// answer stores an answer. It leaves in t the wait as it then stands, and returns what to tell
// the person, which includes problems: a phrase about each thing that the answer is without.
func (c *Conversation) answer(ctx context.Context, t *target, a bridge.Answer, by Person, problems []string) (Outcome, error) {
	w, refused, err := c.in.Answer(ctx, t.wait.ID, a, t.actor(ctx, by))
	for _, reason := range refused {
		problems = append(problems, reason.Error())
	}
	t.wait = w
	if len(problems) > 0 && is[*bridge.InvalidError](err) {
		return Outcome{Alert: true, Text: notSent(t.Route, problems)}, nil
	}
	if is[*bridge.ClosedError](err) && w.ClosedBy.Via == t.Name && w.ClosedBy.User == by.ID &&
		a.Text == "" && len(a.Attachments) == 0 && len(a.Selected) > 0 && slices.Equal(a.Selected, w.Answer.Selected) && a.ForSession == w.Answer.ForSession {
		return Outcome{Alert: true, Text: t.Say("chat.already_saved")}, nil
	}
	late := is[*bridge.ClosedError](err)
	o, err := t.outcome(err)
	if late && w.Agent.ID != "" && !t.agentInReach() && (a.Text != "" || len(a.Attachments) > 0) {
		o.Text = t.notToAgent() + "\n" + o.Text
	}
	if len(problems) > 0 && o.Taken {
		text := t.Say("chat.saved_without")
		if w.Open() {
			text = o.Text + t.Say("chat.it_is_without")
		}
		o.Alert, o.Text = true, text+bullets(problems)
	}
	if o.Taken && !w.Open() && w.Agent.ID != "" && !w.StoppedWaiting() {
		// Its conversation can end while its connection lasts, which the card does not show.
		if a, err := c.agent(ctx, []Route{t.Route}, w.Agent.ID); err == nil && a.gone() {
			o.Alert, o.Text = true, o.Text+"\n"+t.Say("chat.agent_gone", a.view.Name)
		}
	}
	return o, err
}

// typed returns the answer that text makes, along with the options that are ticked.
func (t target) typed(text string, ticks []int) bridge.Answer {
	q := t.wait.Asking()
	label, isLabel := q.Choice(text)
	numbers := t.numbers(text)
	switch word := strings.ToLower(strings.Trim(text, ".!。！ \n")); {
	case isLabel && len(ticks) > 0:
		return bridge.Answer{Selected: append(Labels(q, ticks), label)}
	case isLabel:
	case len(numbers) > 0 && len(ticks) > 0:
		return bridge.Answer{Selected: Labels(q, append(numbers, ticks...))}
	case len(numbers) > 0:
		return bridge.Answer{Selected: Labels(q, numbers), TypedAs: text}
	case (word == "done" || word == "完成") && (len(ticks) > 0 || q.Multiple && len(q.Options) == bridge.MaxOptions):
		// A card that is full of options may have no room for the Done button.
		return bridge.Answer{Selected: Labels(q, ticks)}
	}
	return bridge.Answer{Selected: Labels(q, ticks), Text: text}
}

// numbers returns the positions of the options that text names by number, such as "2" or,
// with multiple choice, "1, 3". That needs a card that shows numbers, and no label that is one.
func (t target) numbers(text string) (positions []int) {
	q := t.wait.Asking()
	for _, word := range strings.FieldsFunc(strings.TrimRight(text, ".。 \n"), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",，、", r) }) {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 || n > len(q.Choices()) || strconv.Itoa(n) != word {
			return nil
		}
		positions = append(positions, n-1)
	}
	if len(positions) == 0 || len(positions) > 1 && !q.Multiple || slices.ContainsFunc(q.Choices(), isNumber) || !t.Card(t.view()).Numbered {
		return nil
	}
	return positions
}

func isNumber(label string) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(label), 64)
	return err == nil && strings.ContainsFunc(label, unicode.IsDigit)
}

// Labels returns the choices at the given positions.
func Labels(q bridge.Question, positions []int) (chosen []string) {
	for i, choice := range q.Choices() {
		if slices.Contains(positions, i) {
			chosen = append(chosen, choice)
		}
	}
	return chosen
}

// ticks returns the options that a person has ticked, or sees ticked, on t's card.
func (c *Conversation) ticks(t target, p Person) []int {
	if screens, ok := c.memory().Ticks[t.wait.ID]; ok && len(t.wait.Deliveries[t.Name].Picked) > 0 {
		return screens[t.screen(p)]
	}
	return t.wait.Deliveries[t.Name].Picked
}

// Outcome is what to tell a person about their tap or message. Text holds people's names, so escape it.
type Outcome struct {
	Text string
	// Taken is set when an answer or a vote is stored.
	Taken bool
	// Alert is set when the card will not tell them, so they must read Text.
	Alert bool
}

// saved confirms the answer that has closed t's wait. A no never wears a tick.
func (t target) saved() Outcome {
	switch {
	case t.wait.Denied():
		return Outcome{Taken: true, Text: t.Say("chat.saved_no")}
	case t.wait.Answer.ChoseNo():
		return Outcome{Taken: true, Text: t.Say("chat.saved_plain")}
	}
	return Outcome{Taken: true, Text: t.Say("chat.saved")}
}

// outcome puts the result of an answer into words. An error that is the store's is returned.
func (t target) outcome(err error) (Outcome, error) {
	v, words := t.view(), card.Layout{Language: t.Language}
	switch {
	case err == nil && v.Open() && t.wait.Question.IsForm():
		return t.stepSaved(), nil
	case errors.Is(err, bridge.ErrOtherStep):
		return t.otherStep(), nil
	case err == nil && v.Open():
		return Outcome{Taken: true, Alert: true, Text: words.Counted(v)}, nil
	case err == nil:
		return t.saved(), nil
	case is[*bridge.ClosedError](err) && v.Open():
		return Outcome{Alert: true, Text: t.Say("chat.past_deadline")}, nil
	case errors.Is(err, bridge.ErrNotFound):
		return Outcome{Alert: true, Text: t.Say("chat.unknown_question")}, nil
	}
	if text, refused := words.Refusal(v, err); refused {
		return Outcome{Alert: true, Text: text}, nil
	}
	return Outcome{}, err
}

func notSent(r Route, problems []string) string {
	return r.Say("chat.nothing_usable") + bullets(problems)
}

func bullets(lines []string) string { return "\n• " + strings.Join(lines, "\n• ") }
