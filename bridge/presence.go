package bridge

import (
	"slices"
	"time"
)

// Follow makes call the one that may collect, in place of any earlier one.
func (w Wait) Follow(call string, now time.Time) Wait {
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

// Collect marks the answer as received, if call is the newest.
func (w Wait) Collect(call string, now time.Time) Wait {
	if w.Status != Answered || w.Collected() || w.Call != call {
		return w
	}
	w = w.edit()
	w.CollectedAt = now
	return w.record(Event{Type: EventCollected, At: now})
}

// CollectPart notes that call gave the agent an answer without all of its files. The answer is not
// marked as received. But the agent may act on it, so no repeat of the question can take it again.
func (w Wait) CollectPart(call string) Wait {
	if w.Status != Answered || w.Collected() || w.Call != call || len(w.Matches) == 0 {
		return w
	}
	w = w.edit()
	w.Matches = nil
	return w
}

// CollectAgain notes that one more call returns a collected answer, so that the first cannot take it back alone.
func (w Wait) CollectAgain(call string, now time.Time) Wait {
	// The first call may have abandoned it meanwhile.
	if w = w.Follow(call, now).Collect(call, now); !w.Collected() || w.Call == "" || w.Call == call || w.SecondCall == call {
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
// The answer then reaches it only if it calls again. So does an answer whose agent has gone.
func (w Wait) StoppedWaiting() bool {
	if w.Gone() {
		return w.Live() && !w.Open()
	}
	return w.Live() && w.Presence.Node != "" && w.Call == "" && w.Abandoned != ""
}

// Abandon notes that call's result does not reach the agent: the call may no
// longer collect, and what it did collect counts as uncollected again.
func (w Wait) Abandon(call string, now time.Time) Wait {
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

// Recollect restores a collection that the store has lost. Without it, the old answer
// would go to the next question with the same text.
func (w Wait) Recollect(at time.Time) Wait {
	if slices.ContainsFunc(w.Events, func(e Event) bool { return e.Type == EventUncollected && !e.At.Before(at) }) {
		return w
	}
	return w.Collect(w.Call, at)
}

// Attend records that a session on node is waiting for the answer.
func (w Wait) Attend(session, node string, now time.Time) Wait {
	if w.Presence.Node == "" {
		node = ""
	}
	return w.setSession(session, node, now)
}

// setSession gives the wait to a session. With no node, the wait stays open whether or not that session lives.
func (w Wait) setSession(session, node string, now time.Time) Wait {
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

// Leave starts the grace of a wait whose session has gone.
func (w Wait) Leave(grace time.Duration, now time.Time) Wait {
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
