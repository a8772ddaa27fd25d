package chat

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/askbridge/askbridge/bridge"
)

// maxHeard bounds the messages and drafts of one chat that are remembered only for this run.
const maxHeard = 100

// Receive deals with a message, and reports whether it was for the bot. Pass the messages
// of one place in order. An error means that nothing was stored and m must be passed again:
// see [Conversation.Unsaved]. Passing a message twice gives no second answer.
func (c *Conversation) Receive(ctx context.Context, m Message) (ours bool, err error) {
	if taken, err := c.Pair(ctx, m); taken {
		return true, err
	}
	if m.ReplyTo != nil && m.ReplyTo.Voice != "" {
		return c.correctVoice(ctx, m)
	}
	if !m.Edited {
		if joined, err := c.join(ctx, m); joined || err != nil {
			return true, err
		}
	}
	t, err := c.quoted(ctx, m)
	unknown := errors.Is(err, bridge.ErrNotFound)
	var p post
	if err == nil && t.wait.ID == "" {
		p = c.repliedPost(ctx, m)
	}
	// Neither a notification nor a post asks anyone in particular, so others may talk under it.
	toNews := t.wait.Status == bridge.Notified || p.Key != ""
	switch {
	case err != nil && !unknown:
		return true, err
	case !unknown && !m.forBot() && (t.wait.ID == "" && !toNews || toNews && !c.mayReply(m, t)):
		return false, nil
	case p.Key != "":
		m.AgentID, m.Routes, m.Addressed = p.AgentID, c.routes(p.Route), m.Addressed || p.Kind == agentCard
	case toNews && t.wait.Agent.ID == "":
		// It is a script's, or a summary of several agents', so a reply may be meant for anyone.
		t, m.AgentID = target{}, ""
	case t.wait.ID != "":
		m.Routes = []Route{t.Route}
	}
	// Talk counts whoever it comes from, since a colleague need not be allowed to answer.
	if err := c.noteTalk(ctx, t, m); err != nil {
		return true, err
	}
	c.hear(m)
	if m.Routes = c.admit(ctx, m, t.wait.ID); len(m.Routes) > 0 && t.wait.ID != "" {
		t.Route = m.Routes[0]
	}
	switch {
	case len(m.Routes) == 0:
	case t.wait.ID != "" && !t.inReach():
		t.Reply(ctx, m, c.refuseWait(ctx, t, m.From))
	case p.takesName(m):
		return true, c.rename(ctx, m, p)
	case m.Edited:
		return true, c.edit(ctx, m, t)
	case unknown:
		m.Routes[0].Reply(ctx, m, m.Routes[0].Say("chat.unknown_question"))
	default:
		if held, err := c.holdVoice(ctx, m, t); held || err != nil {
			return true, err
		}
		return true, c.take(ctx, m, t)
	}
	return true, nil
}

// mayReply reports whether m's writer may act where m is, and on t if that is a card.
func (c *Conversation) mayReply(m Message, t target) bool {
	return slices.ContainsFunc(c.routesFor(m.From, m.Routes), func(r Route) bool { return t.wait.ID == "" || r.reach.Sees(t.wait) })
}

// take gives m to the wait or the agent that it is for, or asks which that is. t is the card that m replies to, if any.
func (c *Conversation) take(ctx context.Context, m Message, t target) (err error) {
	// A colleague's card leaves as much doubt as one's own.
	m.Routes = unlimited(m.Routes)
	switch {
	case m.ReplyTo == nil:
		t, err = c.impliedWait(ctx, m)
	case m.inThread() && t.wait.Question.Thread.ID != "":
		if t, err = c.amongCards(ctx, m, t); err == nil && !t.wait.Open() && t.wait.Agent.ID != "" {
			t, err = c.oneAgentsThread(ctx, m, t)
		}
	}
	if err != nil {
		return err
	}
	d := draft{WaitID: t.wait.ID, Parts: []Message{m}}
	if t.wait.ID == "" {
		d.AgentID = m.AgentID
	} else if !t.wait.Open() {
		d.AgentID = t.wait.Agent.ID
	}
	if t.wait.Question.IsYesNo() {
		d.Approves, _ = t.decides(m.Text)
	}
	for _, r := range m.Routes {
		if t.wait.ID == "" || r.Name == t.Name {
			d.Routes = append(d.Routes, r.Name)
		}
	}
	if len(m.Files) > 0 || c.inParts(m) || c.behindDraft(d) || d.Approves && (m.HeldUp || !c.caughtUp()) {
		return c.begin(ctx, d)
	}
	return c.deliver(ctx, d, nil, nil)
}

// hear notes that m is now the newest thing in its place.
func (c *Conversation) hear(m Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(m.Routes) > 0 {
		c.heard = lastOfEach(append(c.heard, m.At), maxHeard, func(a Address) string { return a.Chat })
	}
}

// edit takes a new version of a message that has not yet become an answer. A yes that is still
// waiting for others' no longer counts once it says anything else. One that has gone is corrected.
// t is the card that m replies to, if any.
func (c *Conversation) edit(ctx context.Context, m Message, t target) error {
	r, told := m.Routes[0], ""
	err := c.remember(ctx, func(all *memory) bool {
		if i := holding(all.Kept, m); i >= 0 && !all.Kept[i].Assigned {
			all.Kept[i], told = all.Kept[i].with(m), r.Say("chat.edit_kept")
		} else if i := holding(all.Drafts, m); i >= 0 && all.Drafts[i].takesEdit(m) {
			all.Drafts[i], told = all.Drafts[i].with(m), r.Say("chat.edit_taken")
		}
		return told != ""
	})
	if err == nil && told == "" {
		if done, err := c.correct(ctx, m); done || err != nil {
			return err
		}
	}
	switch {
	case err != nil, told != "":
	case t.wait.Open() && slices.ContainsFunc(t.wait.Quorum.Votes, func(v bridge.Vote) bool { return v.Answer.Source == m.Source }):
		// Telegram may report a colleague's reaction as an edit.
		if yes, _ := t.decides(m.Text); yes {
			return nil
		}
		if t.wait, err = c.in.Retract(ctx, t.wait.ID, m.Source); t.wait.Open() {
			told = r.Say("chat.edit_retracts")
		}
	case t.wait.Open() && t.wait.Question.IsForm():
		told = r.Say("form.edit_go_back")
	case t.wait.Open():
		told = r.Say("chat.edit_reply_again")
	}
	if err == nil {
		r.Reply(ctx, m, cmp.Or(told, r.Say("chat.edit_not_sent")))
	}
	return err
}

// Unsaved tells m's writer that it is not stored yet, if they may answer and it looks meant
// for the bot. It needs no store. Call it once for a message that failed, or is held up by one that did.
func (c *Conversation) Unsaved(ctx context.Context, m Message) {
	i := slices.IndexFunc(m.Routes, func(r Route) bool { return r.Allows(m.From.ID) })
	if i >= 0 && (m.Private || m.ReplyTo != nil && m.ReplyTo.FromBot) {
		m.Routes[i].Reply(ctx, m, m.Routes[i].Say("chat.not_saved_yet"))
	}
}
