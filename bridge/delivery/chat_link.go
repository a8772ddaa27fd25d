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
	if !s.route.OpensChat || !w.Open() || !w.Deliveries[s.route.Name].Receipt.Empty() || now.Sub(w.CreatedAt) > cardWait || chatCards(w, s.chatsFor(s.route)) != nil {
		return false
	}
	return slices.ContainsFunc(s.chatsFor(s.route), func(r bridge.Route) bool {
		d, routed := w.Deliveries[r.Name]
		return routed && w.DeliveryState(r.Name) == bridge.DeliveryQueued && !w.Due(d).After(now)
	})
}

// chatLink returns a link to the first of w's cards that has one. A chat that fails costs the push only its link.
func (s *sender) chatLink(ctx context.Context, w bridge.Wait) bridge.ChatLink {
	if !s.route.OpensChat || !w.Open() {
		return bridge.ChatLink{}
	}
	limited, cancel := context.WithTimeout(ctx, cardWait)
	defer cancel()
	for _, r := range s.chatsFor(s.route) {
		if receipt := w.Deliveries[r.Name].Receipt; !receipt.Empty() {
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
	for _, r := range s.policy.Routes() {
		if !r.OpensChat {
			continue
		}
		if chats := s.chatsFor(r); !slices.Equal(chatCards(before, chats), chatCards(w, chats)) {
			w = w.Redraw(r.Name)
		}
	}
	return w
}

// chatsFor returns the channels whose cards a push may open. A person's push opens their own chats or else the shared ones, never a colleague's.
func (s *Dispatcher) chatsFor(push bridge.Route) []bridge.Route {
	var same, others []bridge.Route
	for _, r := range s.policy.Routes() {
		switch {
		case r.Locate == nil:
		case r.Plan.Person == push.Plan.Person:
			same = append(same, r)
		case r.Plan.Person == "" || push.Plan.Person == "":
			others = append(others, r)
		}
	}
	return append(same, others...)
}

// chatCards names w's messages in some chats.
func chatCards(w bridge.Wait, chats []bridge.Route) (refs []string) {
	for _, r := range chats {
		refs = append(refs, w.Deliveries[r.Name].Receipt.Refs...)
	}
	return refs
}
