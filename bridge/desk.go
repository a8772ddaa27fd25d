package bridge

import "time"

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

// CloseAtDesk records what became of the wait's prompt at the terminal. The wait approves nothing.
func (w Wait) CloseAtDesk(outcome DeskOutcome, now time.Time) (Wait, error) {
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
	w, err := w.Cancel(Actor{Via: "desk"}, now)
	if err == nil {
		w.AtDesk = outcome
	}
	return w, err
}
