package policy

import "github.com/askbridge/askbridge/bridge"

// Reach returns what someone may see and act on, from where they are. With a key, that is its person's reach.
// Through a channel it is also limited to what the channel is sent, since others may read there.
// Only in their own channel does a person have all of their own reach.
func (h *Holder) Reach(by bridge.Actor) bridge.Reach {
	by = h.Identify(by)
	own := h.Policy().Reach(by.Person)
	route, served := h.Route(by.Via)
	withKey := by.Person != "" && by.User == ""
	if !served || withKey || by.Person != "" && by.Person == route.Plan.Person {
		return own
	}
	return own.Within(h.ChannelReach(route))
}

// ChannelReach returns what a channel is sent.
func (h *Holder) ChannelReach(route bridge.Route) bridge.Reach {
	return h.Policy().ChannelReach(route, h.Routes())
}
