package bridge

import "time"

// The transitions below are pure: each returns the changed wait and leaves its
// receiver alone. One that has nothing to do returns the wait as it was.

// Accept closes the wait, or counts towards its quorum. The first answer wins; a later one gets a ClosedError,
// unless it is the winner delivered again.
func (w Wait) Accept(a Answer, by Actor, now time.Time) (Wait, error) {
	if w.Progress.StepOf(by.Via, a.Source) > 0 {
		return w, nil
	}
	if !w.Open() {
		if a.Source != "" && a.Source == w.Answer.Source && by.User == w.ClosedBy.User && by.Via == w.ClosedBy.Via {
			return w, nil
		}
		return w, w.closedError()
	}
	if a.ForSession && w.Grantable().IsZero() {
		return w, Invalid("forSession", "is not offered for this wait; allow it once instead")
	}
	if w.Question.IsForm() || len(a.Steps) > 0 {
		return w.acceptForm(a, by, now)
	}
	typed := len(a.Selected) == 0 && !a.ForSession || a.TypedAs != ""
	a, err := a.checked(w.Question)
	if err == nil {
		err = w.permit(a, typed, by)
	}
	if err != nil {
		return w, err
	}
	if w.Quorum.Needed > 1 && w.Question.Approves(a.Selected) {
		return w.vote(a, by, now)
	}
	w = w.close(Answered, EventResponded, by, now)
	w.Answer = a
	return w, nil
}

// ViaRevocation is the Via of the actor who closed a wait by revoking the key that asked it.
const ViaRevocation = "key revocation"

// Cancel closes an open wait with no answer.
func (w Wait) Cancel(by Actor, now time.Time) (Wait, error) {
	if !w.Open() {
		return w, w.closedError()
	}
	return w.close(Canceled, EventCanceled, by, now), nil
}

// Tick closes the wait, or starts its overtime, if its deadline or its grace has
// run out. Neither ever yields an answer.
func (w Wait) Tick(now time.Time) Wait {
	due := w.clockDue()
	switch {
	case !w.Overdue(now):
		return w
	case due.Equal(w.Deadline) && w.Overtime.Length > 0 && !w.Overtime.Running:
		return w.startOvertime(now)
	case due.Equal(w.Deadline):
		return w.close(Expired, EventTimeout, Actor{}, now)
	default:
		return w.close(Interrupted, EventInterrupted, Actor{}, now)
	}
}

// Overdue reports whether an open wait's deadline or grace has run out.
func (w Wait) Overdue(now time.Time) bool {
	due := w.clockDue()
	return !due.IsZero() && !now.Before(due)
}

// clockDue returns when Tick has work to do, or the zero time for never.
func (w Wait) clockDue() time.Time {
	grace := w.Presence.GraceEnds
	switch {
	case !w.Open():
		return time.Time{}
	case w.Gone() && (w.Deadline.IsZero() || grace.Before(w.Deadline)):
		return grace
	default:
		return w.Deadline
	}
}

func (w Wait) close(status Status, event EventType, by Actor, now time.Time) Wait {
	w = w.edit()
	w.Status, w.ClosedAt, w.ClosedBy = status, now, by
	return w.record(Event{Type: event, At: now}).record(Event{Type: EventResolved, At: now})
}

// Extend adds d to the time left, so a wait with no deadline gains one.
func (w Wait) Extend(d time.Duration, now time.Time) (Wait, error) {
	if !w.Open() {
		return w, w.closedError()
	}
	if d <= 0 || d > MaxTimeout {
		return w, Invalid("seconds", "must be above 0 and at most a year")
	}
	w = w.edit()
	switch {
	case w.Frozen > 0:
		w.Frozen += d
	case w.Deadline.After(now):
		w.Deadline = w.Deadline.Add(d)
	default:
		w.Deadline = now.Add(d)
	}
	return w.record(Event{Type: EventExtended, At: now, Added: d, Deadline: w.Deadline}), nil
}

// Freeze stops the countdown.
func (w Wait) Freeze(now time.Time) (Wait, error) {
	if !w.Open() {
		return w, w.closedError()
	}
	if w.Deadline.IsZero() {
		return w, nil
	}
	w = w.edit()
	w.Frozen, w.Deadline = max(w.Deadline.Sub(now), time.Second), time.Time{}
	return w.record(Event{Type: EventFrozen, At: now}), nil
}

// Unfreeze restarts the countdown where it stopped.
func (w Wait) Unfreeze(now time.Time) (Wait, error) {
	if !w.Open() {
		return w, w.closedError()
	}
	if w.Frozen == 0 {
		return w, nil
	}
	w = w.edit()
	w.Frozen, w.Deadline = 0, now.Add(w.Frozen)
	return w.record(Event{Type: EventUnfrozen, At: now, Deadline: w.Deadline}), nil
}

// Transition is a pure change to a wait. It may be called more than once.
type Transition func(w Wait, now time.Time) (Wait, error)

// DeskOutcome is what became of an agent's own prompt at its terminal, while a wait
// offered the same prompt on the channels.
type DeskOutcome string

// The outcomes. DeskAnswered is for an answer that the agent does not reveal, and
// DeskContinued for a prompt that was left to the terminal, or that the agent moved past.
// DeskMessaged is for an idle agent that a message has sent on. DeskGone says that the agent has ended, and interrupts the wait.
const (
	DeskAllowed   DeskOutcome = "allowed"
	DeskDenied    DeskOutcome = "denied"
	DeskAnswered  DeskOutcome = "answered"
	DeskContinued DeskOutcome = "continued"
	DeskMessaged  DeskOutcome = "messaged"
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
