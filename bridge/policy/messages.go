package policy

import (
	"cmp"

	"github.com/askbridge/askbridge/bridge"
)

// MayMessage refuses someone who may not message, interrupt or rename an agent. by has been through Identify.
// An agent outside their reach does not exist, except in a chat, where they may have had its card.
func (h *Holder) MayMessage(by bridge.Actor, a bridge.Agent) error {
	switch _, inChannel := h.channelOf(by); {
	case h.Reach(by).SeesAgent(a):
		return h.AdmitMessage(by, a)
	case !inChannel:
		return bridge.ErrNoAgent
	case a.Owner != "":
		return &bridge.ForbiddenError{Reason: "only " + a.Owner + " may message this agent, from their own chat or with their own key"}
	default:
		return cmp.Or(h.AdmitMessage(by, a), bridge.ErrNoAgent)
	}
}

// AdmitMessage is the part of MayMessage that depends on the agent's project: the channel must get it, and its rule must admit them.
func (h *Holder) AdmitMessage(by bridge.Actor, a bridge.Agent) error {
	if route, served := h.Route(by.Via); served && !route.Plan.Projects.Match(a.Project) {
		return &bridge.ForbiddenError{Reason: "this channel does not get that agent's project"}
	}
	return h.Policy().AdmitMessage(by, a)
}
