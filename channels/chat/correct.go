package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// maxSkew is how far a service's clock may be ahead of ours.
const maxSkew = time.Hour

// correct sends the new words of an edited answer or message to the agent that got the old ones.
// It reports whether that has dealt with the edit. An edit to a plain yes is not sent, since it could only be read as leave.
func (c *Conversation) correct(ctx context.Context, m Message) (done bool, err error) {
	m, whole := c.withOtherParts(m)
	if !whole {
		return false, nil
	}
	earlier := c.posts.where(func(p post) bool { return p.Source == m.Source && includes(m.Routes, p.Route) })
	t, agentID, unchanged, err := c.original(ctx, m, earlier)
	switch {
	case err != nil, agentID == "", bridge.Blank(m.Text):
		return false, err
	case unchanged:
		return true, nil // Telegram may report a colleague's reaction as an edit.
	case t.isYes(m.Text):
		return false, nil
	case t.wait.ID != "" && !t.agentInReach():
		t.Reply(ctx, m, t.notToAgent()+"\n"+t.Say("chat.edit_not_sent"))
		return true, nil
	}
	r := m.Routes[0]
	// An edit that is passed again has the same source, and a later one never has.
	correction := bridge.Message{
		Text: t.underQuestion(m), About: t.wait.ID, Correction: true, Source: fmt.Sprintf("%s/%d/%s", m.Source, len(earlier), channels.ShortDigest(m.Text)),
	}
	var o Outcome
	a, err := c.agent(ctx, m.Routes, agentID)
	if err == nil {
		o, err = c.tell(ctx, a, correction, receiptFor(m, t.wait.ID, r.Say("to_agent.correction")))
	} else {
		o, err = c.refusal(ctx, r, m.From, err)
	}
	if o.Alert {
		r.Reply(ctx, m, o.Text)
	}
	return true, err
}

// withOtherParts returns an edited message with the text of all that it was sent with, since a correction replaces
// the whole. ok is false for a long text that may have had other parts, which are no longer remembered.
func (c *Conversation) withOtherParts(m Message) (_ Message, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := slices.Concat(c.sent, c.stored.Drafts)
	i := holding(all, m)
	if i < 0 {
		return m, m.Length < c.account.Limit/2
	}
	d := all[i].with(m)
	if i < len(c.sent) {
		c.sent[i] = d
	}
	m.Source, m.Text = d.first().Source, d.text(c.account.Limit)
	return m, true
}

// original finds the agent that an edited message has gone to, if any, and the wait that it was about.
// earlier holds the receipts for its earlier versions. With none, it may have been an answer.
func (c *Conversation) original(ctx context.Context, m Message, earlier []post) (t target, agentID string, unchanged bool, err error) {
	if len(earlier) == 0 {
		t, err = c.answeredBy(ctx, m)
		was, _ := t.answerFrom(m.Source)
		return t, t.wait.Agent.ID, slices.Contains(append([]string{was.Text, was.TypedAs}, was.Selected...), m.Text), err
	}
	latest := earlier[len(earlier)-1]
	if latest.About != "" {
		if t, err = c.byID(ctx, m.Routes, latest.About); errors.Is(err, bridge.ErrNotFound) {
			err = nil // It is past retention.
		}
	}
	return t, latest.AgentID, latest.Digest == channels.ShortDigest(m.Text), err
}

// answeredBy returns the closed wait whose answer m is part of, or the zero target.
func (c *Conversation) answeredBy(ctx context.Context, m Message) (target, error) {
	closed, err := c.in.ClosedSince(ctx, m.SentAt.Add(-maxSkew))
	for _, t := range among(closed, m.Routes) {
		if t.took(m.Source) {
			return t, err
		}
	}
	return target{}, err
}

// answerFrom returns what a message on t's route gave to the wait's answer.
func (t target) answerFrom(source string) (_ bridge.Answer, ok bool) {
	w := t.wait
	for _, v := range w.Quorum.Votes {
		if v.Answer.Source == source && v.Via == t.Name {
			return v.Answer, true
		}
	}
	for _, step := range w.Progress.Replies {
		if step.Answer.Source == source && step.Via == t.Name {
			return step.Answer, true
		}
	}
	return w.Answer, w.Answer.Source == source && w.ClosedBy.Via == t.Name
}
