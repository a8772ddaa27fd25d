package bridge

import (
	"slices"
	"time"
)

// The transitions below are pure: each returns the changed wait and leaves its
// receiver alone. One that has nothing to do returns the wait as it was.

// answer closes the wait, or counts towards its quorum. The first answer wins; a later one gets a ClosedError,
// unless it is the winner delivered again.
func (w Wait) answer(a Answer, by Actor, now time.Time) (Wait, error) {
	if !w.Open() {
		if a.Source != "" && a.Source == w.Answer.Source && by.User == w.ClosedBy.User && by.Via == w.ClosedBy.Via {
			return w, nil
		}
		return w, w.closedError()
	}
	typed := len(a.Selected) == 0 || a.TypedAs != ""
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

func (w Wait) cancel(by Actor, now time.Time) (Wait, error) {
	if !w.Open() {
		return w, w.closedError()
	}
	return w.close(Canceled, EventCanceled, by, now), nil
}

// tick closes the wait, or starts its overtime, if its deadline or its grace has
// run out. Neither ever yields an answer.
func (w Wait) tick(now time.Time) Wait {
	due := w.clockDue()
	switch {
	case !w.overdue(now):
		return w
	case due.Equal(w.Deadline) && w.Overtime.Length > 0 && !w.Overtime.Running:
		return w.startOvertime(now)
	case due.Equal(w.Deadline):
		return w.close(Expired, EventTimeout, Actor{}, now)
	default:
		return w.close(Interrupted, EventInterrupted, Actor{}, now)
	}
}

func (w Wait) overdue(now time.Time) bool {
	due := w.clockDue()
	return !due.IsZero() && !now.Before(due)
}

// clockDue returns when tick has work to do, or the zero time for never.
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

// extend adds d to the time left, so a wait with no deadline gains one.
func (w Wait) extend(d time.Duration, now time.Time) (Wait, error) {
	if !w.Open() {
		return w, w.closedError()
	}
	if d <= 0 || d > MaxTimeout {
		return w, invalid("seconds", "must be above 0 and at most a year")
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

// freeze stops the countdown.
func (w Wait) freeze(now time.Time) (Wait, error) {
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

// unfreeze restarts the countdown where it stopped.
func (w Wait) unfreeze(now time.Time) (Wait, error) {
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

// follow makes call the one that may collect, in place of any earlier one.
func (w Wait) follow(call string, now time.Time) Wait {
	if !w.Live() || w.Call == call {
		return w
	}
	// A session that returns with this very call has been recorded as back already.
	recorded := slices.ContainsFunc(w.Events, func(e Event) bool { return e.Rev == w.Rev() && e.Type == EventBack && e.At.Equal(now) })
	back := w.Open() && w.StoppedWaiting() && !recorded
	w = w.edit()
	w.Call = call
	if back {
		return w.record(Event{Type: EventBack, At: now})
	}
	return w
}

// collect marks the answer as received, if call is the newest.
func (w Wait) collect(call string, now time.Time) Wait {
	if w.Status != Answered || w.Collected() || w.Call != call {
		return w
	}
	w = w.edit()
	w.CollectedAt = now
	return w.record(Event{Type: EventCollected, At: now})
}

// collectAgain notes that one more call returns a collected answer, so that the first cannot take it back alone.
func (w Wait) collectAgain(call string, now time.Time) Wait {
	// The first call may have abandoned it meanwhile.
	if w = w.follow(call, now).collect(call, now); !w.Collected() || w.Call == "" || w.Call == call || w.SecondCall == call {
		return w
	}
	w = w.edit()
	if w.SecondCall == "" {
		w.SecondCall = call
	} else {
		w.Call, w.SecondCall = "", "" // After a third, it stays collected.
	}
	return w
}

// StoppedWaiting reports whether an agent that is still there has given up its call, as after Esc.
// The answer then reaches it only if it calls again.
func (w Wait) StoppedWaiting() bool {
	return w.Live() && w.Presence.Node != "" && !w.Gone() && w.Call == "" && w.Abandoned != ""
}

// abandon notes that call's result does not reach the agent: the call may no
// longer collect, and what it did collect counts as uncollected again.
func (w Wait) abandon(call string, now time.Time) Wait {
	if call == "" || w.Call != call && w.SecondCall != call {
		return w
	}
	w = w.edit()
	if w.SecondCall != "" {
		if w.Call == call {
			w.Call = w.SecondCall
		}
		w.SecondCall = ""
		return w
	}
	w.Call, w.Abandoned = "", call
	if w.Open() && w.StoppedWaiting() {
		return w.record(Event{Type: EventStopped, At: now})
	}
	if !w.Collected() {
		return w
	}
	w.CollectedAt = time.Time{}
	return w.record(Event{Type: EventUncollected, At: now})
}

// attend puts the wait in the hands of a session that is alive on node.
func (w Wait) attend(session, node string, now time.Time) Wait {
	if w.Presence.Node == "" {
		node = ""
	}
	return w.present(session, node, now)
}

// present sets who stands behind the wait. With no node, it needs no caller.
func (w Wait) present(session, node string, now time.Time) Wait {
	if !w.Live() || w.Asker.Session == session && w.Presence == (Presence{Node: node}) {
		return w
	}
	back := w.Gone() && w.Open()
	w = w.edit()
	w.Asker.Session, w.Presence = session, Presence{Node: node}
	if back {
		return w.record(Event{Type: EventBack, At: now})
	}
	return w
}

// leave starts the grace of a wait whose session has gone.
func (w Wait) leave(grace time.Duration, now time.Time) Wait {
	if !w.Live() || w.Presence.Node == "" || w.Gone() {
		return w
	}
	w = w.edit()
	w.Presence.GraceEnds = now.Add(grace)
	if w.Open() {
		return w.record(Event{Type: EventGone, At: now})
	}
	return w
}
