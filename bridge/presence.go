package bridge

import "time"

// Attend puts the wait in the hands of a session that is alive on node.
func (w Wait) Attend(session, node string, now time.Time) Wait {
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
