package policy

import (
	"github.com/askbridge/askbridge/bridge"
)

// MayMessage refuses someone who may not answer a project's questions, and so may not message, interrupt or rename its agents.
// by has been through Identify.
func (h *Holder) MayMessage(by bridge.Actor, project string) error {
	if route, served := h.Route(by.Via); served && !route.Plan.Projects.Match(project) {
		return &bridge.ForbiddenError{Reason: "this channel does not get that agent's project"}
	}
	return h.Policy().AdmitMessage(by, project)
}
