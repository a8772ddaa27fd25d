package slack

import (
	"cmp"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

// address names a message. Without a TS, it names a conversation.
type address struct {
	Channel string `json:"channel"`
	TS      string `json:"ts"`
}

// ref is how a receipt, or an answer's source, names the message.
func (a address) ref() string { return a.Channel + "/" + a.TS }

// shown is what a receipt records of a card.
type shown struct {
	At address `json:"at"`
	// Under is the TS of the card in whose thread this one is, if it is in one.
	Under string `json:"under,omitempty"`
	// Target is the channel's target when the card was posted. The settings may change later.
	Target string `json:"target"`
	// Digest stands for the card's content, so that a sync which changes nothing sends nothing.
	Digest string `json:"digest,omitempty"`
	Form   form   `json:"form,omitempty"`
	// Cut is set once the card has left text out, and Attached once its thread has that text.
	Cut      bool          `json:"cut,omitempty"`
	Attached bool          `json:"attached,omitempty"`
	Sent     card.Progress `json:"sent,omitzero"`
	partial  bool
	// duplicate is set for a card that no receipt names.
	duplicate bool
}

// readReceipt returns the zero shown for a receipt that is empty, or that a channel of another type wrote.
func readReceipt(r bridge.Receipt) shown {
	p := channels.State[shown](r)
	if !p.exists() {
		return shown{}
	}
	p.partial = r.Partial
	return p
}

func (p shown) exists() bool { return p.At.TS != "" }

func (p shown) receipt() bridge.Receipt {
	if !p.exists() {
		return bridge.Receipt{}
	}
	return channels.NewReceipt(p, p.partial, slices.Compact([]string{p.At.ref(), p.head().ref()})...)
}

// cardsOf returns a delivery's cards: the wait's own, then its reminders.
func cardsOf(d bridge.Delivery) (cards []shown) {
	for _, receipt := range d.Cards() {
		if p := readReceipt(receipt); p.exists() {
			cards = append(cards, p)
		}
	}
	return cards
}

// head returns the message whose thread takes the replies to a card. Slack's threads
// are flat, so that is the first card of the wait's thread, or else the card itself.
func (p shown) head() address { return address{p.At.Channel, cmp.Or(p.Under, p.At.TS)} }

// heads returns the threads in which a reply may answer a delivery's wait.
func heads(d bridge.Delivery) (heads []address) {
	for _, p := range cardsOf(d) {
		heads = append(heads, p.head())
	}
	return slices.Compact(heads)
}

// place returns where v's card is to be posted.
func (c *channel) place(v bridge.View) shown {
	p := shown{At: address{Channel: c.target}, Target: c.target}
	if start := readReceipt(v.ThreadStart); start.exists() && start.Target == c.target {
		p.At.Channel, p.Under = start.At.Channel, start.head().TS
	}
	return p
}
