package slack

import (
	"encoding/json"
	"slices"

	"github.com/askbridge/askbridge/bridge"
)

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
	Cut      bool `json:"cut,omitempty"`
	Attached bool `json:"attached,omitempty"`
	partial  bool
	// twin is set for a card that no receipt names.
	twin bool
}

// readReceipt returns the zero shown for a receipt that is empty, or that a channel of another type wrote.
func readReceipt(r bridge.Receipt) (p shown) {
	if json.Unmarshal(r.State, &p) != nil || !p.exists() {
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
	state, _ := json.Marshal(p) // plain fields cannot fail
	return bridge.Receipt{Refs: slices.Compact([]string{p.At.ref(), p.head().ref()}), State: state, Partial: p.partial}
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
