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
// DeskGone says that the agent has ended, and interrupts the wait.
const (
	DeskAllowed   DeskOutcome = "allowed"
	DeskDenied    DeskOutcome = "denied"
	DeskAnswered  DeskOutcome = "answered"
	DeskContinued DeskOutcome = "continued"
	DeskGone      DeskOutcome = "gone"
)

// CloseAtDesk closes a wait whose prompt was dealt with at the agent's terminal. Only the
// asker vouches for the outcome, so the wait counts as canceled and approves nothing.
// DeskAnswered may later be replaced by what the answer was.
func (s *Service) CloseAtDesk(ctx context.Context, c Caller, id string, outcome DeskOutcome) error {
	if !slices.Contains([]DeskOutcome{DeskAllowed, DeskDenied, DeskAnswered, DeskContinued, DeskGone}, outcome) {
		return invalid("atDesk", "must be allowed, denied, answered, continued or gone")
	}
	_, err := s.update(ctx, id, func(w Wait, now time.Time) (Wait, error) {
		if !c.Sees(w) {
			return w, ErrNotFound
		}
		return w.closeAtDesk(outcome, now)
	})
	return err
}

func (w Wait) closeAtDesk(outcome DeskOutcome, now time.Time) (Wait, error) {
	if w.AtDesk == DeskAnswered && (outcome == DeskAllowed || outcome == DeskDenied) {
		w = w.edit()
		w.AtDesk = outcome
		for channel, d := range w.Deliveries {
			d.Redraws++
			w.Deliveries[channel] = d
		}
		return w, nil
	}
	if w.Open() && outcome == DeskGone {
		return w.close(Interrupted, EventInterrupted, Actor{}, now), nil
	}
	w, err := w.cancel(Actor{Via: "desk"}, now)
	if err == nil {
		w.AtDesk = outcome
	}
	return w, err
}
