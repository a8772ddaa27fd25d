package bridge

import "time"

// Every way of finding waits is an index: a named set of wait ids, sorted by a
// time. The store keeps them in step with the wait and knows nothing of their
// meaning. These names are part of the stored format.
const (
	indexOpen     = "open"     // by creation
	indexClosed   = "closed"   // by closing
	indexNotified = "notified" // by creation

	lanePrefix  = "lane:"
	matchPrefix = "match:"
	clockLane   = lanePrefix + "clock"
)

// channelLane holds the waits that a channel has yet to show, by when to try. Those of a lower [Priority] have lanes of their own.
func channelLane(channel string) string { return lanePrefix + "channel:" + channel }

// historyIndex holds the closed waits of a session id, whichever credential asked them.
func historyIndex(session string) string { return "history:" + session }

// sessionIndex holds a session's live waits of one status: Pending, or Answered and uncollected.
func sessionIndex(status Status, credential, session string) string {
	return "session:" + string(status) + ":" + credential + ":" + session
}

// threadIndex holds a thread's waits, open and closed.
func threadIndex(a Asker, id string) string { return "thread:" + digest(a.Credential, a.Project, id) }

// nodeIndex holds the live waits whose sessions a node answers for.
func nodeIndex(node string) string { return "node:" + node }

// refIndex holds the wait that a channel's message shows.
func refIndex(channel, ref string) string { return "ref:" + channel + ":" + ref }

// keyMatch and sessionMatch each hold at most one live wait: the one that a repeat attaches to.
func keyMatch(a Asker, key string) string {
	return matchPrefix + digest("key", a.Credential, a.Project, key)
}

func sessionMatch(credential, session, fingerprint string) string {
	return matchPrefix + digest("session", credential, session, fingerprint)
}

// placeIndex holds the askings of one question in one directory of one host.
func placeIndex(a Asker, fingerprint string) string {
	return "place:" + digest(a.Credential, a.Host, a.Dir, fingerprint)
}

// unsettledIndex holds the closed waits whose cards a channel has given up on settling.
func unsettledIndex(channel string) string { return "unsettled:" + channel }

// placed reports whether the asker said where it runs. Without that, one agent's
// restart cannot be told from another agent.
func (a Asker) placed() bool { return a.Host != "" && a.Dir != "" }

// Indexes returns each index that holds the wait, with its time there.
func (w Wait) Indexes() map[string]time.Time {
	in := map[string]time.Time{}
	switch w.Status {
	case "":
		return in
	case Pending:
		in[indexOpen] = w.CreatedAt
	case Notified:
		in[indexNotified] = w.CreatedAt
	default:
		in[indexClosed], in[historyIndex(w.Asker.Session)] = w.ClosedAt, w.ClosedAt
	}
	if id := w.Question.Thread.ID; id != "" {
		in[threadIndex(w.Asker, id)] = w.CreatedAt
	}
	if due := w.clockDue(); !due.IsZero() {
		in[clockLane] = due
	}
	for channel, d := range w.Deliveries {
		if due := w.due(d); !due.IsZero() {
			in[d.Priority.lane(channel)] = due
		} else if !w.Open() && d.Error != "" && !d.Receipt.Empty() {
			in[unsettledIndex(channel)] = w.ClosedAt
		}
		for _, card := range d.cards() {
			for _, ref := range card.Refs {
				in[refIndex(channel, ref)] = w.CreatedAt
			}
		}
	}
	if w.Fingerprint != "" && w.Asker.placed() {
		in[placeIndex(w.Asker, w.Fingerprint)] = w.CreatedAt
	}
	if w.reissuable() {
		in[reissueIndex(w)] = w.CreatedAt
	}
	if !w.Live() {
		return in
	}
	in[sessionIndex(w.Status, w.Asker.Credential, w.Asker.Session)] = w.CreatedAt
	for _, match := range w.Matches {
		in[match] = w.CreatedAt
	}
	if !w.Gone() && w.Presence.Node != "" {
		in[nodeIndex(w.Presence.Node)] = w.CreatedAt
	}
	return in
}
