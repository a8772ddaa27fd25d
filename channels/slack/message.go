package slack

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

func (m message) author(c *channel) person { return person{route: c, user: m.User, at: m.thread()} }

// queueMessage takes a thread's messages one at a time, so that the first reply wins
// however long its images take, and no copy of a message overtakes another. It calls
// ack once Slack need not send m again.
func (r *receiver) queueMessage(ctx context.Context, m message, ack func()) {
	switch {
	case m.Subtype == slack.MsgSubTypeChannelJoin || m.Subtype == slack.MsgSubTypeGroupJoin:
		r.tasks.Go(func() { r.welcome(ctx, m) })
	case !m.human():
	case m.inThread():
		r.tasks.InTurn(m.thread().ref(), func() { r.receive(ctx, m) })
	case m.direct():
		// Catching up reads only threads, so after a crash Slack's retry is the only copy.
		tooSlow := time.AfterFunc(glance, ack)
		r.tasks.InTurn(m.Channel, func() {
			r.receive(ctx, m)
			if tooSlow.Stop() && ctx.Err() == nil {
				ack()
			}
		})
		return
	}
	ack()
}

// welcome sends the cards that failed for want of an invitation, when the bot gets one.
func (r *receiver) welcome(ctx context.Context, m message) {
	for _, c := range r.routes {
		if c.target == m.Channel && c.is(ctx, m.User) {
			c.warn(ctx, "send the waits that failed", r.in.Redeliver(ctx, c.Name))
		}
	}
}

// is reports whether user is known to be the route's bot.
func (c *channel) is(ctx context.Context, user string) bool {
	ctx, cancel := context.WithTimeout(ctx, ackWithin)
	defer cancel()
	self, err := c.self(ctx)
	return err == nil && user == self
}

// receive deals with a message once, however many times it arrives. A reply that
// cannot be stored is tried until it can; after a restart, catching up finds it.
func (r *receiver) receive(ctx context.Context, m message) {
	if r.handled.has(m.source()) || r.findRoute(func(c *channel) bool { return c.is(ctx, m.User) }) != nil {
		return
	}
	if r.try(ctx, m) == nil {
		return
	}
	r.tellUnsaved(ctx, m)
	// Outside a thread, which wait a message means may change while it is held.
	for m.inThread() && channels.Sleep(ctx, r.timing.rest) {
		if r.try(ctx, m) == nil {
			return
		}
	}
}

// try finds m's wait, offers m as its answer, and tells the author of anything amiss.
func (r *receiver) try(ctx context.Context, m message) error {
	find := r.threadWait
	if !m.inThread() {
		find = r.onlyWait
	}
	c, w, err := find(ctx, m)
	if c == nil || err != nil {
		return err
	}
	notes, err := r.take(ctx, m, c, w)
	if err != nil {
		return err
	}
	c.warn(ctx, "remember a reply", r.handled.add(ctx, m.source()))
	if len(notes) > 0 {
		m.author(c).tell(ctx, strings.Join(notes, "\n"))
	}
	return nil
}

// take offers m as the answer to w, which is zero if m could be meant for any wait.
// It returns what to tell the author, or an error if m has to be tried again.
func (r *receiver) take(ctx context.Context, m message, c *channel, w bridge.Wait) (notes []string, err error) {
	p := m.author(c)
	if err := r.admit(ctx, p, w.ID); err != nil {
		return []string{p.why(w, err)}, nil
	}
	if w.ID == "" {
		return []string{c.language.Say("Not sent: it is not clear which question this answers. Use the buttons of an open question, or reply in its thread.",
			"未发送：无法确定这是对哪个问题的回答。请使用待回答问题的按钮，或在其消息列中回复。")}, nil
	}

	a := bridge.Answer{Source: m.source(), Text: typed(m.Text)}
	var unfetched []error
	if w.Open() {
		a.Images, unfetched = c.download(ctx, m.Files)
	}
	if ctx.Err() != nil {
		// The images are missing only because the listener is stopping.
		return nil, ctx.Err()
	}
	w, refused, err := r.answer(ctx, p, w, a)
	for _, problem := range slices.Concat(unfetched, refused) {
		notes = append(notes, c.language.Say("Left out: %s.", "未能附上：%s。", problem))
	}
	_, invalid := errors.AsType[*bridge.InvalidError](err)
	switch _, final := c.language.Refusal(w, err); {
	case err != nil && !final:
		return nil, err
	case invalid && len(notes) > 0:
		notes = append(notes, c.language.Say("Nothing was sent, and the question is still open. An answer is text or images.", "未发送任何内容，问题仍待回答。回答只能是文字或图片。"))
	case err != nil:
		notes = append(notes, p.why(w, err))
	case w.Open():
		notes = append(notes, c.language.Counted(w))
	}
	if m.inThread() && w.ID != "" && !w.Open() && !slices.Contains(c.heads(w), m.thread()) {
		r.tasks.Go(func() { r.settleTwin(ctx, c, w, m.thread()) })
	}
	return notes, nil
}

// tellUnsaved tells an allowed author that m is not stored, if it was meant for the bot.
func (r *receiver) tellUnsaved(ctx context.Context, m message) {
	c := r.findRoute(func(c *channel) bool { return c.allows(m.User) && (!m.inThread() || c.is(ctx, m.ParentUser)) })
	if c == nil {
		return
	}
	p := m.author(c)
	if !m.inThread() {
		p.tell(ctx, p.why(bridge.Wait{}, bridge.ErrUnavailable))
		return
	}
	p.tell(ctx, c.language.Say("Not saved yet. askbridge keeps trying, and the card will show when your reply has been taken.",
		"尚未保存。askbridge 会继续重试，回复被接收后卡片会随之更新。"))
}
