package bridge

import (
	"context"
	"errors"
	"time"
)

// Overtime is for an agent that asks in rounds. When the countdown ends, its calls
// return but the wait stays open a while longer, and a repeat starts the next round.
type Overtime struct {
	// Length is zero for a wait that simply expires.
	Length time.Duration `json:"length,omitempty"`
	// Running is set between rounds. The wait's Deadline is then the end of overtime.
	Running bool `json:"running,omitempty"`
}

// holdsCalls reports whether a call has anything left to block for.
func (w Wait) holdsCalls() bool { return w.Open() && !w.Overtime.Running }

// betweenRounds reports whether the wait is asked in rounds and its call has ended
// without the answer, be it at the countdown or because the client gave up.
func (w Wait) betweenRounds() bool {
	return w.Live() && w.Overtime.Length > 0 && (w.Overtime.Running || w.Call == "")
}

func (w Wait) startOvertime(now time.Time) Wait {
	w = w.edit()
	w.Overtime.Running, w.Deadline = true, now.Add(w.Overtime.Length)
	return w.record(Event{Type: EventOvertime, At: now, Deadline: w.Deadline})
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

// replace clears the way for fresh, whose session has moved on from the waits that
// it left between rounds. If one of those has been answered it is returned, since
// the agent must hear that first. Otherwise they close, and fresh is returned: quiet
// if it takes another's place, as the person has been called already.
func (s *Service) replace(ctx context.Context, fresh Wait) (Wait, error) {
	var left []Wait
	// A wait that is answered between the two reads is in the second.
	for _, status := range []Status{Pending, Answered} {
		waits, err := s.list(ctx, Span{Index: sessionIndex(status, fresh.Asker.Credential, fresh.Asker.Session)})
		if err != nil {
			return Wait{}, err
		}
		left = append(waits, left...)
	}
	for _, w := range left {
		if !w.betweenRounds() {
			continue
		}
		w, err := s.update(ctx, w.ID, func(w Wait, now time.Time) (Wait, error) {
			switch {
			case !w.betweenRounds(), w.outdated(s.Policy().Grace, now):
				return w, errMissed
			case w.Open():
				return w.close(Expired, EventTimeout, Actor{}, now), nil
			default:
				return w, nil
			}
		})
		switch {
		case errors.Is(err, errMissed) || errors.Is(err, ErrNotFound):
		case err != nil || w.Status == Answered:
			return w, err
		default:
			fresh.Quiet = true
		}
	}
	return fresh, nil
}
