package policy

import (
	"cmp"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Reach returns what someone may see and act on, from where they are. With a key, that is its person's reach.
// Through a channel it is also limited to what the channel is sent, since others may read there.
// Only in their own channel does a person have all of their own reach.
func (h *Holder) Reach(by bridge.Actor) bridge.Reach {
	by = h.Identify(by)
	own := h.Policy().Reach(by.Person)
	route, inChannel := h.channelOf(by)
	if !inChannel || by.Person != "" && by.Person == route.Plan.Person {
		return own
	}
	return own.Within(h.ChannelReach(route))
}

// channelOf returns the channel that someone acts through, unless they act with a key.
func (h *Holder) channelOf(by bridge.Actor) (_ bridge.Route, ok bool) {
	route, served := h.Route(by.Via)
	// A channel may have the name of a surface that keys use.
	withKey := by.Person != "" || slices.Contains([]string{"api", "cli", "console", "mcp"}, by.Via)
	return route, by.User != "" || served && !withKey
}

// ChannelReach returns what a channel is sent.
func (h *Holder) ChannelReach(route bridge.Route) bridge.Reach {
	return h.Policy().ChannelReach(route, h.Routes())
}

// MayAct refuses someone who may not see a wait. They get ErrNotFound, unless they act in a channel that has its card.
func (h *Holder) MayAct(by bridge.Actor, w bridge.Wait) error {
	_, inChannel := h.channelOf(by)
	_, hasCard := w.Deliveries[by.Via]
	switch {
	case h.Reach(by).Sees(w):
		return nil
	case !inChannel || !hasCard:
		return bridge.ErrNotFound
	default:
		return cmp.Or[error](w.Quorum.Refusal(h.Identify(by).Person), &bridge.ForbiddenError{Reason: "this question is for someone else"})
	}
}

// Reroute is [bridge.Policy.Reroute] with the settings in force. Call it in the transition that changes whom a wait concerns.
func (h *Holder) Reroute(w bridge.Wait, since time.Time) bridge.Wait {
	return h.Policy().Reroute(w, h.Routes(), since)
}
