package slack

import (
	"cmp"
	"slices"

	"github.com/askbridge/askbridge/bridge"
)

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
