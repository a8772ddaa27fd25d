package bridge

import (
	"context"
	"slices"
	"time"
)

// DeskOutcome is what became of an agent's own prompt at its terminal, while a wait
// offered the same prompt on the channels.
type DeskOutcome string

// The outcomes. DeskAnswered is for an answer that the agent does not reveal, and
// DeskContinued for a prompt that was left to the terminal, or that the agent moved past.
const (
	DeskAllowed   DeskOutcome = "allowed"
	DeskDenied    DeskOutcome = "denied"
	DeskAnswered  DeskOutcome = "answered"
	DeskContinued DeskOutcome = "continued"
)

// CloseAtDesk closes a wait whose prompt was dealt with at the agent's terminal. Only the
// asker vouches for the outcome, so the wait counts as canceled and approves nothing.
func (s *Service) CloseAtDesk(ctx context.Context, c Caller, id string, outcome DeskOutcome) error {
	if !slices.Contains([]DeskOutcome{DeskAllowed, DeskDenied, DeskAnswered, DeskContinued}, outcome) {
		return invalid("atDesk", "must be allowed, denied, answered or continued")
	}
	_, err := s.update(ctx, id, func(w Wait, now time.Time) (Wait, error) {
		if !c.Sees(w) {
			return w, ErrNotFound
		}
		w, err := w.cancel(Actor{Via: "desk"}, now)
		if err == nil {
			w.AtDesk = outcome
		}
		return w, err
	})
	return err
}
