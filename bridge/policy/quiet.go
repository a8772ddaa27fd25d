package policy

import (
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// PlanAt returns a channel's plan, with its person's quiet hours whenever its own are not in force.
func (h *Holder) PlanAt(route bridge.Route, now time.Time) bridge.Plan {
	plan := route.Plan
	if plan.Quiet.End(now).IsZero() {
		plan.Quiet = h.Policy().People[plan.Person].Quiet
	}
	return plan
}
