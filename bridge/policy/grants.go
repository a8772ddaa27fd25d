package policy

import (
	"errors"

	"github.com/askbridge/askbridge/bridge"
)

// Covers reports whether a grant may answer a new wait of its agent. The rules are those of
// today: whoever gave it must still be able to allow the wait, and to do so alone.
func (h *Holder) Covers(grant, fresh bridge.Wait) bool {
	scope, by := fresh.Grantable(), grant.ClosedBy
	return !scope.IsZero() && scope == grant.Question.Scope && fresh.Quorum.Admits(by.Person) && h.MayMessage(by, fresh.Asker.AsAgent()) == nil
}

// MayGrant refuses an Allow for the session from someone who has been given the wait, but not its agent.
func (h *Holder) MayGrant(by bridge.Actor, w bridge.Wait) error {
	if w.Open() && w.Asker.Owner != "" && !h.Reach(by).SeesAgent(w.Asker.AsAgent()) {
		return &bridge.ForbiddenError{Reason: "only " + w.Asker.Owner + " may allow this for the session; allow it once instead"}
	}
	return nil
}

// MayRevoke refuses someone who could not have given a grant.
func (h *Holder) MayRevoke(by bridge.Actor, grant bridge.Wait) error {
	switch err := h.MayMessage(by, grant.Asker.AsAgent()); {
	case errors.Is(err, bridge.ErrNoAgent):
		return bridge.ErrNotFound
	case err != nil:
		return &bridge.ForbiddenError{Reason: "only someone who may answer this agent's questions may revoke its grants"}
	}
	return nil
}
