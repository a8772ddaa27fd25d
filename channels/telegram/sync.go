package telegram

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/chat"
)

// shown is what a receipt records of a card.
type shown struct {
	refs     []string
	partial  bool
	redrawAt time.Time

	Card address `json:"card,omitzero"`
	// Digest stands for the card's content, so that no turn is spent on an edit that changes nothing.
	Digest string `json:"digest,omitempty"`
	// Plain is set once Telegram has refused the card's formatting or its link.
	Plain bool `json:"plain,omitempty"`
	// Attached is set once the full text has been sent as a file.
	Attached bool          `json:"attached,omitempty"`
	Sent     card.Progress `json:"sent,omitzero"`
}

// readReceipt returns the zero shown for a receipt that another bot, or another type of channel, wrote.
func (c *channel) readReceipt(r bridge.Receipt) shown {
	if len(r.Refs) == 0 || !strings.HasPrefix(r.Refs[0], c.refPrefix) {
		return shown{}
	}
	s := channels.State[shown](r)
	s.refs, s.partial = slices.Clip(r.Refs), r.Partial
	return s
}

func (s shown) receipt() bridge.Receipt {
	if len(s.refs) == 0 {
		return bridge.Receipt{}
	}
	r := channels.NewReceipt(s, s.partial, s.refs...)
	r.RedrawAt = s.redrawAt
	return r
}

func (s shown) posted() bool { return s.Card.Message != 0 }

// Sync posts or edits v's card, and follows it with its pages, its files and any text that was cut.
func (c *channel) Sync(ctx context.Context, v bridge.View, last bridge.Receipt) (bridge.Receipt, error) {
	v = v.AtStep()
	s, home := c.readReceipt(last), c.home()
	_, s.redrawAt = card.OffersMoreTime(v, time.Now())
	err := c.show(ctx, v, &s)
	if r, ok := errors.AsType[*refusal](err); ok && r.movedTo != 0 {
		if !v.Wanted() {
			// The card is out of reach in the old group, and there is none to settle in the new one.
			return s.receipt(), nil
		}
		c.move(home.Chat, r.movedTo)
		err = c.show(ctx, v, &s)
	}
	return s.receipt(), err
}

func (c *channel) show(ctx context.Context, v bridge.View, s *shown) error {
	if !s.posted() && !v.Wanted() {
		return nil
	}
	layout := c.layout(v)
	if layout.Sent = s.Sent; v.Reminder > 0 {
		layout.Sent = c.readReceipt(v.Receipts[0]).Sent
	}
	card := layout.Card(v)
	err := c.draw(ctx, c.send, v, card, s)
	if !s.Plain && refusedFor(err, "entit", "url", "markup") {
		// The second try skips the pacer. The first has used the turn, and at a slow pace another might never come.
		s.Plain = true
		err = c.draw(ctx, c.api.call, v, card, s)
	}
	if err == nil {
		err = chat.FollowUp(ctx, followUps{c, s}, layout, v, card.Pages, &s.Sent)
		// The receipt takes a yes from the last page on, so Allow works as soon as it shows.
		s.partial = s.partial && (len(card.Pages) == 0 || len(s.Sent.Unsent(card.Pages)) > 0)
	}
	if err != nil || !card.Cut || s.Attached || !v.Wanted() {
		return err
	}
	return c.attach(ctx, v, layout, s)
}

// caller runs a method of the Bot API.
type caller func(ctx context.Context, method string, p params, result any) error

// draw edits the card if it is still there, and else posts it.
func (c *channel) draw(ctx context.Context, call caller, v bridge.View, card card.Card, s *shown) error {
	var link string
	if !s.Plain {
		link = c.page(v).URL
	}
	p, home := content(card.Text(), c.keyboard(v, card, link), !s.Plain), c.placeFor(v.Agent.ID)
	// With Redraws in the digest, a redraw always reaches Telegram. Its reply is how a node that
	// is not listening learns that the group has become a supergroup.
	digest := channels.ShortDigest(fmt.Sprint(p, v.Redraws+v.Reversals()))

	// An open wait follows its chat when that has moved, or has been changed in the config.
	if s.posted() && (s.Card.Chat == home.Chat || !v.Open()) {
		if s.Digest == digest {
			return nil
		}
		switch err := call(ctx, "editMessageText", p.replacing(s.Card), nil); {
		case err == nil, refusedFor(err, "not modified"):
			s.Digest, s.partial = digest, card.Partial
			return nil
		case !refusedFor(err, "to edit not found", "can't be edited"):
			return err
		}
		s.Card = address{}
		if !v.Wanted() {
			return nil
		}
		delete(p, "message_id")
	}

	if s.posted() && v.Reminder > 0 {
		// The wait's own card is enough in the new place.
		return nil
	}
	if s.Sent.Begun() {
		// A new card starts afresh, or it could offer Allow without the pages.
		*s = shown{refs: s.refs, partial: true, Plain: s.Plain}
		return &bridge.UnfinishedError{}
	}
	if start := c.readReceipt(v.ThreadStart).Card; start.Chat == home.Chat && start.Topic == home.Topic {
		home.Message = start.Message
	}
	if v.Quiet {
		p["disable_notification"] = true
	}
	var sent message
	err := call(ctx, "sendMessage", p.at(home), &sent)
	if home.Topic != c.topic && refusedFor(err, "thread not found", "topic_closed", "topic_deleted") {
		// Someone has closed or deleted the agent's topic.
		delete(p, "message_thread_id")
		err = c.api.call(ctx, "sendMessage", p.at(c.home()), &sent)
	}
	if err != nil {
		return err
	}
	s.Card, s.Digest, s.Attached, s.partial = sent.address(), digest, false, card.Partial
	s.refs = append(s.refs, c.refPrefix+s.Card.ref())
	return nil
}

// attach sends the full text in reply to the card. A reply to the file answers the wait too.
func (c *channel) attach(ctx context.Context, v bridge.View, layout card.Layout, s *shown) error {
	name, text := layout.File(v)
	err := followUps{c, s}.post(ctx, c.send, "sendDocument", params{"document": attachment{name, bytes.NewReader(text), len(text)}})
	s.Attached = err == nil
	return err
}

// send makes a call that counts against the chat's rate.
func (c *channel) send(ctx context.Context, method string, p params, result any) error {
	if err := c.pacer.Take(); err != nil {
		return err
	}
	return c.api.call(ctx, method, p, result)
}
