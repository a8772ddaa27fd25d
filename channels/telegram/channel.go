package telegram

import (
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

// channel is one route: where its cards go, and who may answer them.
type channel struct {
	spec channels.Spec
	api  *api
	// refPrefix names the bot, since each bot numbers a private chat's messages from the start.
	refPrefix string
	pacer     *channels.Pacer

	// id changes when a group becomes a supergroup.
	id    atomic.Int64
	topic int64
	allow []int64
	// topics is that of the bot that listens for the channel.
	topics atomic.Pointer[topicList]
}

func newChannel(spec channels.Spec, s settings, b *bot) *channel {
	c := &channel{spec: spec, api: b.api, refPrefix: strconv.FormatInt(b.id, 10) + ":", topic: s.ThreadID, allow: s.Allow}
	c.id.Store(s.ChatID)
	if s.group() && c.topic == generalTopic {
		c.topic = 0
	}
	perMinute := privatePerMinute
	switch {
	case s.MessagesPerMinute != nil:
		perMinute = *s.MessagesPerMinute
	case s.group():
		perMinute = groupPerMinute
	}
	if c.pacer = channels.NewPacer(perMinute, burst); perMinute > 0 {
		c.pacer = c.pacer.Within(b.pacer)
	}
	return c
}

// home returns where new cards go.
func (c *channel) home() address { return address{Chat: c.id.Load(), Topic: c.topic} }

// move follows a group that has become a supergroup, if it is this chat.
func (c *channel) move(from, to int64) {
	if c.id.CompareAndSwap(from, to) {
		c.spec.Logger.Warn("telegram: the group has become a supergroup; set chat_id to its new id", "chat_id", to)
	}
}

func (c *channel) allows(userID int64) bool { return slices.Contains(c.allow, userID) }

// page returns v's reply page. It can answer only in the private chat of someone who may.
func (c *channel) page(v bridge.View) channels.Page { return c.spec.Page(v, !c.allows(c.id.Load())) }

func (c *channel) layout(v bridge.View) card.Layout {
	say := c.spec.Language.Say
	var hint string
	if crowded(v.Question) {
		hint = say("telegram.hint_tick_and_reply")
	}
	if placeholder := channels.Shorten(v.Question.Placeholder, bridge.MaxLabel); placeholder != "" {
		hint = strings.TrimSpace(hint + "\n↩ " + placeholder)
	}
	return card.Layout{
		Language:   c.spec.Language,
		Limit:      maxText,
		PageLimit:  maxText,
		FilesNote:  say("telegram.files"),
		Measure:    measure,
		CutNote:    say("telegram.cut"),
		LabelLimit: labelLimit(v.Question),
		Hint:       hint,
		Shared:     c.id.Load() < 0,
		Replies:    true,
		Page:       c.page(v),
	}
}
