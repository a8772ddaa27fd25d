package chat

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

// becomesMessage reports whether a reply to t's card goes to its agent as a message. A reply that the wait
// has already taken does not. Nor does a late yes, which could only be read as leave.
func (t target) becomesMessage(source, text string) bool {
	return !t.wait.Open() && t.wait.Agent.ID != "" && t.agentInReach() && !t.took(source) && !t.isYes(text)
}

// isYes reports whether text is a plain yes to t's yes-or-no question.
func (t target) isYes(text string) bool {
	yes, _ := t.decides(quotation().ReplaceAllString(text, ""))
	return yes && t.wait.Question.IsYesNo()
}

// took reports whether a message is part of t's answer.
func (t target) took(source string) bool {
	_, ok := t.answerFrom(source)
	return ok
}

// oneAgentsThread returns t if no other agent has a card in m's thread, and else the zero target.
func (c *Conversation) oneAgentsThread(ctx context.Context, m Message, t target) (target, error) {
	closed, err := c.in.ClosedSince(ctx, time.Time{})
	if err != nil || slices.ContainsFunc(among(closed, m.Routes), func(other target) bool {
		return other.wait.Agent.ID != t.wait.Agent.ID && slices.ContainsFunc(other.cards(), m.At.near)
	}) {
		return target{}, err
	}
	return t, nil
}

// send gives a draft to its agent as a message, and tells its writer of anything amiss. about is the wait that it replies to, if any.
func (c *Conversation) send(ctx context.Context, routes []Route, d draft, about bridge.Wait, files []bridge.Attachment, problems []string) error {
	r, m := routes[0], d.first()
	m.Routes = routes
	// After a crash, an answer that named no card may come again and seem to be for another.
	if answered, err := c.answeredBy(ctx, m); err != nil || answered.wait.ID != "" {
		return err
	}
	a, err := c.agent(ctx, routes, d.AgentID)
	var o Outcome
	switch {
	case err != nil:
		o, err = c.refusal(ctx, r, m.From, err)
	case !d.Assigned && m.mayBeForColleague():
		return c.keep(ctx, r, d, r.Say("to_agent.may_be_talk"), nil, a)
	case !d.Assigned && c.restMayBeHidden(d):
		return c.keep(ctx, r, d, r.Say("to_agent.rest_may_be_hidden"), nil, a)
	default:
		o, err = c.sendTo(ctx, a, d, about, files, problems)
	}
	if err == nil && o.Alert {
		r.Reply(ctx, m, o.Text)
	}
	return err
}

// sendTo stores a draft's text and its files as a message. Its receipt says what the message is not, and what it is without.
func (c *Conversation) sendTo(ctx context.Context, a agent, d draft, about bridge.Wait, files []bridge.Attachment, problems []string) (Outcome, error) {
	m := d.first()
	m.Text = d.text(c.account.Limit)
	if problems = append(d.leftOut(), problems...); bridge.Blank(m.Text) && len(files) == 0 {
		return Outcome{Alert: true, Text: a.Say("to_agent.nothing_usable") + bullets(problems)}, nil
	}
	open, err := c.open(ctx, []Route{a.Route})
	if err != nil {
		return Outcome{}, err
	}
	var notes []string
	if about.ID != "" && about.Status != bridge.Notified {
		notes = append(notes, a.Say("to_agent.question_closed"))
	} else if yes, _ := bridge.YesOrNo(m.Text); yes {
		notes = append(notes, a.Say("to_agent.no_approval"))
	}
	if slices.ContainsFunc(open, func(t target) bool { return t.wait.Agent.ID == a.view.ID }) {
		notes = append(notes, a.Say("to_agent.question_open"))
	}
	if len(problems) > 0 {
		notes = append(notes, a.Say("to_agent.without")+bullets(problems))
	}
	return c.tell(ctx, a, bridge.Message{Text: m.Text, Attachments: files, About: about.ID, Source: m.Source}, receiptFor(m, about.ID, notes...))
}

// receiptFor starts the receipt for something that a person wrote.
func receiptFor(m Message, about string, notes ...string) post {
	return post{To: m.From, Under: m.At, Source: m.Source, Digest: channels.ShortDigest(m.Text), About: about, Note: strings.Join(notes, "\n")}
}

// tell stores a message, and then its receipt. Doing so again adds neither.
func (c *Conversation) tell(ctx context.Context, a agent, m bridge.Message, p post) (Outcome, error) {
	stored, err := c.in.Tell(ctx, a.view.ID, m, a.actor(ctx, p.To))
	if err != nil {
		return c.refusal(ctx, a.Route, p.To, err)
	}
	p.Kind, p.Key, p.Route, p.AgentID = receipt, stored.ID, a.Name, a.view.ID
	return Outcome{Taken: true}, c.addPost(ctx, p)
}

// sendKept gives a kept message to the agent that its writer has tapped.
func (c *Conversation) sendKept(ctx context.Context, a agent, tap Tap) (Outcome, error) {
	c.assigning.Lock()
	defer c.assigning.Unlock()
	d, kept := c.kept(tap)
	switch {
	case !kept:
		return Outcome{Alert: true, Text: a.Say("which.message_gone")}, nil
	case d.Assigned:
		return Outcome{Alert: true, Text: a.Say("to_agent.already_sent")}, nil
	}
	// The agent is told what the message replies to, if that is its own.
	about, err := c.byID(ctx, []Route{a.Route}, d.WaitID)
	if errors.Is(err, bridge.ErrNotFound) || err == nil && about.wait.Agent.ID != a.view.ID {
		about, err = target{}, nil
	}
	if err != nil {
		return Outcome{}, err
	}
	d.WaitID, d.AgentID, d.Routes, d.Assigned = about.wait.ID, a.view.ID, []string{a.Name}, true
	var o Outcome
	if len(d.files()) > 0 {
		// The files may take long, and the message's receipt follows them.
		o.Taken, err = true, c.begin(ctx, d)
	} else {
		o, err = c.sendTo(ctx, a, d, about.wait, nil, nil)
	}
	if err != nil || !o.Taken {
		return o, err
	}
	a.Tell(ctx, Response{To: tap.From, At: tap.On, Replace: true, Text: card.Literal(a.Say("to_agent.chosen", a.view.Name), 0)})
	return o, c.remember(ctx, func(all *memory) bool {
		all.markAssigned(d)
		return true
	})
}
