package slack

import (
	"context"
	"strings"
	"time"

	"github.com/slack-go/slack"
	"github.com/tidwall/gjson"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/chat"
)

// queueMessage takes the messages of a thread, or of a direct message, one at a time, so
// that no copy of one overtakes another. It calls ack once Slack need not send m again.
func (r *receiver) queueMessage(ctx context.Context, m message, ack func()) {
	if edited, ok := m.edit(); ok {
		m = edited
	}
	switch {
	case m.Subtype == slack.MsgSubTypeChannelJoin || m.Subtype == slack.MsgSubTypeGroupJoin:
		r.tasks.Go(func() { r.onInvite(ctx, m) })
	case m.Subtype == slack.MsgSubTypeMessageDeleted:
		r.queueDeletion(ctx, m)
	case !m.human():
	case m.inThread(), m.direct(), strings.HasPrefix(m.Text, "<@"):
		turn := m.Channel
		if m.inThread() {
			turn = m.thread().ref()
		}
		// Catching up may not find this one, so after a crash Slack's retry may be the only copy.
		tooSlow, told := time.AfterFunc(lookupTimeout, ack), r.heldUp(ctx, m)
		r.tasks.InTurn(turn, func() {
			r.receiveEarlier(ctx, m)
			r.receive(ctx, m, told)
			if tooSlow.Stop() && ctx.Err() == nil {
				ack()
			}
		})
		return
	}
	ack()
}

// heldUp reports whether earlier messages are waiting for the store, and if so tells m's writer at once.
func (r *receiver) heldUp(ctx context.Context, m message) bool {
	if r.stuck.Load() == 0 || r.handled.has(m.version()) {
		return false
	}
	r.tasks.Go(func() { r.conversation.Unsaved(ctx, r.translate(ctx, m)) })
	return true
}

// receiveEarlier reads m's thread in a shared channel if catching up may not have. Talk that was missed bears on a typed yes.
func (r *receiver) receiveEarlier(ctx context.Context, m message) {
	if m.direct() || !m.inThread() || r.connection.caughtUp.Load() {
		return
	}
	if c, _ := r.botOf(ctx, m.ParentUser); c != nil {
		replies, err := c.list(ctx, m.thread(), true)
		c.warn(ctx, "catch up on a thread", err)
		for _, earlier := range replies {
			if earlier.TS < m.TS {
				r.receive(ctx, earlier, false)
			}
		}
	}
}

// receive deals with a version of a message once, however many times it arrives. A message that cannot be stored is
// tried until it can; after a restart, catching up finds it. told says that its writer knows that.
func (r *receiver) receive(ctx context.Context, m message, told bool) {
	if r.handled.has(m.version()) {
		return
	}
	if bot, _ := r.botOf(ctx, m.User); bot != nil {
		return
	}
	msg := r.translate(ctx, m)
	msg.Edited, msg.HeldUp = r.handled.has(m.source()), told
	ours, err := r.conversation.Receive(ctx, msg)
	if err != nil && ctx.Err() == nil {
		msg.HeldUp = true
		r.stuck.Add(1)
		defer r.stuck.Add(-1)
		if !told {
			r.conversation.Unsaved(ctx, msg)
		}
	}
	for err != nil && channels.Sleep(ctx, r.timing.retryDelay) {
		ours, err = r.conversation.Receive(ctx, msg)
	}
	if ours && err == nil {
		r.all()[0].warn(ctx, "remember a reply", r.handled.add(ctx, m))
	}
}

// translate returns m as the conversation takes it.
func (r *receiver) translate(ctx context.Context, m message) chat.Message {
	msg := chat.Message{
		At: chat.Address{Chat: m.Channel, ID: m.TS}, Source: m.source(), From: chat.Person{ID: m.User}, SentAt: m.written(),
		Private: m.direct(), Routes: r.postingTo(m), Length: channels.UTF16Len(unescape(m.Text)),
	}
	c := r.responder(msg.Routes).Adapter.(*channel)
	msg.Text, msg.LeftOut = c.markdown(ctx, m.Text, m.Blocks, m.Attachments)
	for _, f := range m.Files {
		if f.External {
			msg.LeftOut = append(msg.LeftOut, f.name()+": "+c.Language.Say("left_out.outside_slack"))
		} else {
			msg.Files = append(msg.Files, chat.File{ID: f.URL, Name: f.name(), Size: f.Size, Voice: f.Subtype == "slack_audio"})
		}
	}
	if m.inThread() {
		bot, _ := r.botOf(ctx, m.ParentUser)
		msg.At.Thread, msg.Addressed = m.Thread, c.addressed(ctx, m.Text) != ""
		msg.ReplyTo = &chat.Quote{
			At: chat.Address{Chat: m.Channel, ID: m.Thread}, FromBot: bot != nil, Thread: true,
			WaitID: func(ctx context.Context) (string, error) { return r.headWait(ctx, m) },
		}
	} else if !m.direct() && c.addressed(ctx, m.Text) != "" {
		// It is for the bot, and shows no card.
		msg.ReplyTo = &chat.Quote{FromBot: true}
	}
	return msg
}

// headWait reads the wait's id from the head of m's thread, if that is a card that asks something.
func (r *receiver) headWait(ctx context.Context, m message) (string, error) {
	bot, err := r.botOf(ctx, m.ParentUser)
	if bot == nil {
		return "", err
	}
	page, _, err := bot.listPage(ctx, m.thread(), true, "")
	if err != nil && !permanent(err) {
		return "", err
	}
	if len(page) == 0 || len(page[0].Blocks.BlockSet) == 0 {
		return "", nil
	}
	blocks := page[0].Blocks.BlockSet
	id := parseBlockID(blocks[0].ID()).Wait
	// People may talk under a card that has no buttons and whose wait is no longer on record.
	if _, err := r.in.Get(ctx, id); err != nil && blocks[len(blocks)-1].BlockType() != slack.MBTAction {
		return "", nil
	}
	return id, nil
}

// botOf returns a route whose bot is user. When it finds none, an error says that Slack
// could not tell for now, so that a reply is not mistaken for other people's talk.
func (r *receiver) botOf(ctx context.Context, user string) (_ *channel, unsure error) {
	ctx, cancel := context.WithTimeout(ctx, ackWithin)
	defer cancel()
	for _, c := range r.all() {
		switch self, err := c.self(ctx); {
		case err == nil && self == user:
			return c, nil
		case err != nil && !permanent(err):
			unsure = err
		}
	}
	return nil, unsure
}

// onInvite sends the cards that failed for want of an invitation, when the bot gets one.
func (r *receiver) onInvite(ctx context.Context, m message) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for _, c := range r.all() {
		if self, _ := c.self(ctx); c.target == m.Channel && self == m.User {
			c.warn(ctx, "send the waits that failed", r.in.Redeliver(ctx, c.Name))
		}
	}
}

// command carries out /askbridge and what follows it.
func (r *receiver) command(ctx context.Context, c gjson.Result) {
	channel, user := c.Get("channel_id").Str, c.Get("user_id").Str
	name, arguments, _ := strings.Cut(strings.TrimSpace(c.Get("text").Str), " ")
	m := chat.Message{
		At: chat.Address{Chat: channel}, Source: c.Get("trigger_id").Str, From: chat.Person{ID: user, Name: c.Get("user_name").Str},
		Text: arguments, Routes: r.postingTo(message{Channel: channel, User: user}),
	}
	if route := r.responder(m.Routes); len(m.Routes) == 0 {
		route.Reply(ctx, m, route.Say("slack.no_channel_here"))
	} else if r.conversation.Command(ctx, strings.ToLower(name), m) != nil {
		route.Reply(ctx, m, route.Say("chat.not_confirmed"))
	}
}
