package policy

import "github.com/askbridge/askbridge/bridge"

// Covers reports whether a grant may answer a new wait of its agent. The rules are those of
// today: whoever gave it must still be able to allow the wait, and to do so alone.
func (h *Holder) Covers(grant, fresh bridge.Wait) bool {
	scope := fresh.Grantable()
	return !scope.IsZero() && scope == grant.Question.Scope && h.MayMessage(grant.ClosedBy, fresh.Asker.Project) == nil
}

// MayRevoke refuses someone who could not have given a grant.
func (h *Holder) MayRevoke(by bridge.Actor, grant bridge.Wait) error {
	if h.MayMessage(by, grant.Asker.Project) != nil {
		return &bridge.ForbiddenError{Reason: "only someone who may answer this agent's questions may revoke its grants"}
	}
	return nil
}
