package bridge

import "time"

// Overtime is for an agent that asks in rounds. When the countdown ends, its calls
// return but the wait stays open a while longer, and a repeat starts the next round.
type Overtime struct {
	// Length is zero for a wait that simply expires.
	Length time.Duration `json:"length,omitempty"`
	// Running is set between rounds. The wait's Deadline is then the end of overtime.
	Running bool `json:"running,omitempty"`
}

// BlocksCalls reports whether a call has anything left to block for.
func (w Wait) BlocksCalls() bool { return w.Open() && !w.Overtime.Running }

// BetweenRounds reports whether the wait is asked in rounds and its call has ended
// without the answer, be it at the countdown or because the client gave up.
func (w Wait) BetweenRounds() bool {
	return w.Live() && w.Overtime.Length > 0 && (w.Overtime.Running || w.Call == "")
}

func (w Wait) startOvertime(now time.Time) Wait {
	w = w.edit()
	w.Overtime.Running, w.Deadline = true, now.Add(w.Overtime.Length)
	return w.record(Event{Type: EventOvertime, At: now, Deadline: w.Deadline})
}

// Supersede ends a wait whose session has moved on to another question. An answered one is left for its agent to collect.
func (w Wait) Supersede(grace time.Duration, now time.Time) (Wait, error) {
	switch {
	case !w.BetweenRounds(), w.Outdated(grace, now):
		return w, ErrMovedOn
	case w.Open():
		return w.close(Expired, EventTimeout, Actor{}, now), nil
	default:
		return w, nil
	}
}

// nextRound gives a wait in overtime the countdown of fresh, its repeat. A frozen one stays frozen.
func (w Wait) nextRound(fresh Wait, now time.Time) Wait {
	if !w.Open() || !w.Overtime.Running {
		return w
	}
	w = w.edit()
	w.Overtime.Running = false
	if w.Frozen > 0 && !fresh.Deadline.IsZero() {
		w.Frozen = fresh.Deadline.Sub(fresh.CreatedAt)
	} else {
		w.Frozen, w.Deadline = 0, fresh.Deadline
	}
	return w.record(Event{Type: EventRestarted, At: now, Deadline: w.Deadline})
}
