package delivery

import (
	"context"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

const (
	// cardWait is how long a push waits for the card that it is to open, and then for that card's link.
	cardWait = 3 * time.Second
	cardPoll = 100 * time.Millisecond
)

// awaitsCard reports whether a first push should wait a moment, because no chat has w's card and one is about to.
func (s *sender) awaitsCard(w bridge.Wait, now time.Time) bool {
	if !s.route.OpensChat || !w.Open() || !w.Deliveries[s.route.Name].Receipt.Empty() || now.Sub(w.CreatedAt) > cardWait || s.chatCards(w) != nil {
		return false
	}
	return slices.ContainsFunc(s.policy.Routes(), func(r bridge.Route) bool {
		d, routed := w.Deliveries[r.Name]
		return routed && r.Locate != nil && w.DeliveryState(r.Name) == bridge.DeliveryQueued && !w.Due(d).After(now)
	})
}

// chatLink returns a link to the first of w's cards that has one. A chat that fails costs the push only its link.
func (s *sender) chatLink(ctx context.Context, w bridge.Wait) bridge.ChatLink {
	if !s.route.OpensChat || !w.Open() {
		return bridge.ChatLink{}
	}
	limited, cancel := context.WithTimeout(ctx, cardWait)
	defer cancel()
	for _, r := range s.policy.Routes() {
		if receipt := w.Deliveries[r.Name].Receipt; r.Locate != nil && !receipt.Empty() {
			link, err := r.Locate(limited, receipt)
			if s.log.WarnIf(ctx, "link to a card", err, "channel", r.Name); err == nil && link.URL != "" {
				return link
			}
		}
	}
	return bridge.ChatLink{}
}

// relink redraws the pushes that open a chat, if a card has been posted there since before was read.
func (s *sender) relink(before, w bridge.Wait) bridge.Wait {
	if slices.Equal(s.chatCards(before), s.chatCards(w)) {
		return w
	}
	for _, r := range s.policy.Routes() {
		if r.OpensChat {
			w = w.Redraw(r.Name)
		}
	}
	return w
}

// chatCards names w's messages on the channels that can link to them.
func (s *sender) chatCards(w bridge.Wait) (refs []string) {
	for _, r := range s.policy.Routes() {
		if r.Locate != nil {
			refs = append(refs, w.Deliveries[r.Name].Receipt.Refs...)
		}
	}
	return refs
}
