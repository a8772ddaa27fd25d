package chat

import (
	"cmp"
	"context"
	"time"
)

// Address names a message in its service's own ids. Without an ID it names a place.
type Address struct {
	Chat string `json:"chat"`
	// Thread is the topic or thread that the message is in, if any.
	Thread string `json:"thread,omitempty"`
	// ID is a number as text, and rises with time within a chat.
	ID string `json:"id"`
}

func (a Address) same(b Address) bool { return a.Chat == b.Chat && a.ID == b.ID }

func (a Address) compare(b Address) int {
	return cmp.Or(cmp.Compare(len(a.ID), len(b.ID)), cmp.Compare(a.ID, b.ID))
}

func (a Address) before(b Address) bool { return a.compare(b) < 0 }

// near reports whether b is in the place where a was written: its thread, or else its chat.
func (a Address) near(b Address) bool {
	return a.Chat == b.Chat && (a.Thread == "" || a.Thread == b.Thread || a.Thread == b.ID)
}

// Person is a user of a chat service.
type Person struct {
	ID string `json:"id"`
	// Name is whatever came with the event, and may be empty.
	Name string `json:"name,omitempty"`
}

// Message is something that a person wrote. The fields with a JSON name are stored while it waits to become an answer.
type Message struct {
	At Address `json:"at"`
	// Source names the message as the carrier of an answer.
	Source string    `json:"source"`
	From   Person    `json:"from"`
	SentAt time.Time `json:"sentAt,omitzero"`
	// Private is set in a chat between one person and the bot. Anywhere else, colleagues talk.
	Private bool   `json:"private,omitempty"`
	ReplyTo *Quote `json:"replyTo,omitempty"`
	// AgentID is the agent in whose topic it is, or to whose post it replies.
	AgentID string `json:"agentId,omitempty"`
	// Addressed is set for a post in a thread that names the bot, or is under an agent's own card.
	Addressed bool `json:"addressed,omitempty"`

	// Text is Markdown, and Length its size as the app counted it.
	Text   string `json:"text,omitempty"`
	Length int    `json:"length,omitempty"`
	// Files is stored under the name that it had when only images were taken.
	Files []File `json:"images,omitempty"`
	// Spoken is set for a voice note once its speaker has said what to send of it.
	Spoken bool `json:"spoken,omitempty"`
	// LeftOut has a phrase for the person about each thing that cannot be passed on.
	LeftOut []string `json:"leftOut,omitempty"`
	// Album is the same for messages that were sent as one.
	Album string `json:"album,omitempty"`
	// Withdrawn is set once its writer has taken it back. It is then empty.
	Withdrawn bool `json:"withdrawn,omitempty"`

	// Routes are those that post where the message is.
	Routes []Route `json:"-"`
	// Anonymous is set when the service hides who wrote it.
	Anonymous bool `json:"-"`
	// Edited is set when this is a new version of a message that was sent before.
	Edited bool `json:"-"`
	// HeldUp is set when it has waited for the store, so that later messages may be queued behind it.
	HeldUp bool `json:"-"`
}

// Quote is the message that another replies to. At is zero if that is in another chat.
type Quote struct {
	At      Address `json:"at"`
	FromBot bool    `json:"fromBot,omitempty"`
	// Own is set when the writer replies to themselves.
	Own bool `json:"own,omitempty"`
	// Thread is set when the reply is a post in the thread that this message starts, where later cards may be too.
	Thread bool `json:"thread,omitempty"`
	// Voice is the Source of the voice note whose transcript the message shows, if it shows one.
	Voice string `json:"-"`
	// WaitID returns the wait that the message's own buttons name, or "". It may be nil.
	// It is asked only when no receipt names the message.
	WaitID func(ctx context.Context) (string, error) `json:"-"`
}

func (m Message) inThread() bool { return m.ReplyTo != nil && m.ReplyTo.Thread }

// forBot reports whether m is meant for the bot even if it is about no card. In a
// group the bot may hear all the talk, and people are free to use any thread.
func (m Message) forBot() bool {
	q := m.ReplyTo
	return m.Private || m.AgentID != "" && (q == nil || q.Own) || q != nil && q.FromBot && !q.Thread
}
