package bridge

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// AsImported returns the wait as it stands now. Once closed, it still settles the
// cards that it has, and posts none that it had yet to.
func (w Wait) AsImported(now time.Time) Wait {
	w = w.Tick(now).edit()
	if !w.Open() {
		maps.DeleteFunc(w.Deliveries, func(_ string, d Delivery) bool { return d.Receipt.Empty() && !w.Due(d).IsZero() })
	}
	return w
}

// CheckImported refuses a record that the transitions, the indexes or a channel could not work with.
func (w Wait) CheckImported() error {
	switch {
	case !plainID(w.ID):
		return Invalid("id", "must be 1 to %d letters, digits, - or _", MaxLabel)
	case !slices.Contains([]Status{Pending, Answered, Expired, Canceled, Interrupted, Notified}, w.Status):
		return Invalid("status", "must be pending, answered, expired, canceled, interrupted or notified")
	case w.CreatedAt.Unix() <= 0:
		return Invalid("createdAt", "must be a time after 1970")
	case !w.Open() && w.ClosedAt.Unix() <= 0:
		return Invalid("closedAt", "must be a time after 1970, since the wait is closed")
	case w.Open() && (w.Message() != "" || len(w.Answer.Attachments) > 0):
		return Invalid("answer", "must be left out, since the wait is open")
	case len(w.Events) == 0 || len(w.Events) > maxEvents || len(w.Events) > maxEvents/2 && !slices.ContainsFunc(w.Events, Event.recurs):
		return Invalid("events", "must list what happened to the wait, as an export does")
	case slices.ContainsFunc(w.Matches, func(match string) bool { return !strings.HasPrefix(match, matchPrefix) }):
		return Invalid("matches", "must each start with %q", matchPrefix)
	}
	if err := w.checkProgress(); err != nil {
		return err
	}
	for _, d := range w.Deliveries {
		if slices.ContainsFunc(d.Picked, func(i int) bool { return i < 0 || i >= len(w.Asking().Options) }) {
			return Invalid("deliveries", "must tick only options that the question offers")
		}
	}
	if w.Open() {
		if _, err := w.Question.checked(); err != nil {
			return err
		}
	}
	return w.Asker.Check()
}

// CheckImported refuses an agent, or any of its messages, that the roster could not work with.
func (a Agent) CheckImported(messages []Message) error {
	switch {
	case !plainID(a.ID):
		return Invalid("id", "must be 1 to %d letters, digits, - or _", MaxLabel)
	case !slices.Contains([]AgentState{AgentWorking, AgentWaiting, AgentIdle, AgentGone}, a.State):
		return Invalid("state", "must be working, waiting, idle or gone")
	}
	for _, m := range messages {
		if !plainID(m.ID) || m.AgentID != a.ID || !slices.Contains([]MessageState{MessageQueued, MessageDelivered, MessageUndeliverable}, m.State) {
			return Invalid("messages", "must each have an id, a state and this agent's id")
		}
	}
	return CheckAgentName(a.Name)
}

// CheckImported refuses a file that lacks some of its bytes, or that would be served as what it is not.
func (a Attachment) CheckImported() error {
	if !plainID(a.ID) || a.Open == nil || a.Check(0) != nil || a.Image && !IsImageType(a.Type) {
		return Invalid("attachments", "must each have an id and all its bytes, and an image the type of a bitmap")
	}
	return nil
}

// plainID reports whether id can stand in a path, a store's key and a reply link.
func plainID(id string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	return id != "" && len(id) <= MaxLabel && strings.Trim(id, allowed) == ""
}

// ImportedMark is set in the Data of a log entry that this store did not witness.
const ImportedMark = "imported"

// Imported reports whether the entry came from an import.
func (e LogEntry) Imported() bool { return e.Data[ImportedMark] == true }
