package bridge

import "time"

// Every way of finding waits is an index: a named set of wait ids, sorted by a
// time. The store keeps them in step with the wait and knows nothing of their
// meaning. These names are part of the stored format.
const (
	IndexOpen     = "open"     // by creation
	IndexClosed   = "closed"   // by closing
	IndexNotified = "notified" // by creation

	lanePrefix  = "lane:"
	matchPrefix = "match:"
	ClockLane   = lanePrefix + "clock"
)

// ChannelLane holds the waits that a channel has yet to show, by when to try. Those of a lower [Priority] have lanes of their own.
func ChannelLane(channel string) string { return lanePrefix + "channel:" + channel }

// HistoryIndex holds the closed waits of a session id, whichever credential asked them.
func HistoryIndex(session string) string { return "history:" + session }

// SessionIndex holds a session's live waits of one status: Pending, or Answered and uncollected.
func SessionIndex(status Status, credential, session string) string {
	return "session:" + string(status) + ":" + credential + ":" + session
}

// ThreadIndex holds a thread's waits, open and closed.
func ThreadIndex(a Asker, id string) string { return "thread:" + Digest(a.Credential, a.Project, id) }

// OwnerIndex holds a person's open waits.
func OwnerIndex(owner string) string { return "owner:" + owner }

// NodeIndex holds the live waits whose sessions a node answers for.
func NodeIndex(node string) string { return "node:" + node }

// RefIndex holds the wait that a channel's message shows.
func RefIndex(channel, ref string) string { return "ref:" + channel + ":" + ref }

// keyMatch and sessionMatch each hold at most one live wait: the one that a repeat attaches to.
func keyMatch(a Asker, key string) string {
	return matchPrefix + Digest("key", a.Credential, a.Project, key)
}

func sessionMatch(credential, session, fingerprint string) string {
	return matchPrefix + Digest("session", credential, session, fingerprint)
}

// PlaceIndex holds the waits that asked one question in one directory of one host.
func PlaceIndex(a Asker, fingerprint string) string {
	return "place:" + Digest(a.Credential, a.Host, a.Dir, fingerprint)
}

// UnsettledIndex holds the closed waits whose cards a channel has given up on settling.
func UnsettledIndex(channel string) string { return "unsettled:" + channel }

// HasPlace reports whether the asker said where it runs. Without that, one agent's
// restart cannot be told from another agent.
func (a Asker) HasPlace() bool { return a.Host != "" && a.Dir != "" }

// Indexes returns each index that holds the wait, with its time there.
func (w Wait) Indexes() map[string]time.Time {
	in := map[string]time.Time{}
	switch w.Status {
	case "":
		return in
	case Pending:
		in[IndexOpen] = w.CreatedAt
	case Notified:
		in[IndexNotified] = w.CreatedAt
	default:
		in[IndexClosed], in[HistoryIndex(w.Asker.Session)] = w.ClosedAt, w.ClosedAt
	}
	if w.Open() && w.Asker.Owner != "" {
		in[OwnerIndex(w.Asker.Owner)] = w.CreatedAt
	}
	if w.IsGrant() {
		in[GrantIndex(w.Agent.ID)] = w.ClosedAt
	}
	if id := w.Question.Thread.ID; id != "" {
		in[ThreadIndex(w.Asker, id)] = w.CreatedAt
	}
	if w.Agent.ID != "" {
		in[AgentIndex(w.Agent.ID)] = w.CreatedAt
	}
	if due := w.clockDue(); !due.IsZero() {
		in[ClockLane] = due
	}
	wakeAt := func(at time.Time) {
		if w.Open() && !at.IsZero() && (in[ClockLane].IsZero() || at.Before(in[ClockLane])) {
			in[ClockLane] = at
		}
	}
	wakeAt(w.CoverAt)
	for channel, d := range w.Deliveries {
		wakeAt(d.Receipt.RedrawAt)
		if due := w.Due(d); !due.IsZero() {
			in[d.Priority.Lane(channel)] = due
		} else if !w.Open() && d.Error != "" && !d.Receipt.Empty() {
			in[UnsettledIndex(channel)] = w.ClosedAt
		}
		for _, card := range d.Cards() {
			for _, ref := range card.Refs {
				in[RefIndex(channel, ref)] = w.CreatedAt
			}
		}
	}
	if w.Fingerprint != "" && w.Asker.HasPlace() {
		in[PlaceIndex(w.Asker, w.Fingerprint)] = w.CreatedAt
	}
	if w.Reissuable() {
		in[ReissueIndex(w)] = w.CreatedAt
	}
	if !w.Live() {
		return in
	}
	in[SessionIndex(w.Status, w.Asker.Credential, w.Asker.Session)] = w.CreatedAt
	for _, match := range w.Matches {
		in[match] = w.CreatedAt
	}
	if !w.Gone() && w.Presence.Node != "" {
		in[NodeIndex(w.Presence.Node)] = w.CreatedAt
	}
	return in
}
