package bridge

import (
	"slices"
	"time"
	"unicode/utf8"
)

// EventType names something that happened.
type EventType string

// The visible changes of a wait. EventResolved follows each of the four endings.
const (
	EventCreated     EventType = "wait_created"
	EventExtended    EventType = "wait_extended"
	EventFrozen      EventType = "wait_frozen"
	EventUnfrozen    EventType = "wait_unfrozen"
	EventOvertime    EventType = "wait_overtime"
	EventRestarted   EventType = "wait_restarted"
	EventGone        EventType = "wait_agent_gone"
	EventBack        EventType = "wait_agent_back"
	EventApproved    EventType = "wait_approved"
	EventResponded   EventType = "wait_responded"
	EventCanceled    EventType = "wait_canceled"
	EventTimeout     EventType = "wait_timeout"
	EventInterrupted EventType = "wait_interrupted"
	EventResolved    EventType = "wait_resolved"
	EventCollected   EventType = "wait_collected"
	EventUncollected EventType = "wait_uncollected"
	EventNotified    EventType = "notification"
)

// Things that are logged but change no card.
const (
	EventBusy        EventType = "wait_busy"
	EventRefused     EventType = "answer_refused"
	EventDelivered   EventType = "wait_delivered"
	EventUndelivered EventType = "wait_delivery_failed"
)

// ReasonSessionClosed is why a stored wait is interrupted.
const ReasonSessionClosed = "session-closed"

const (
	maxEvents     = 32
	previewLength = 5000
)

// Event is one visible change of a wait.
type Event struct {
	Rev  int       `json:"rev"`
	Type EventType `json:"type"`
	At   time.Time `json:"at"`
	// Added and Deadline describe a change to the countdown.
	Added    time.Duration `json:"added,omitempty"`
	Deadline time.Time     `json:"deadline,omitzero"`
	// Actor is who gave an approval.
	Actor Actor `json:"actor,omitzero"`
}

// LogEntry is a line of the event log. It never holds the text of an answer.
type LogEntry struct {
	At      time.Time      `json:"at"`
	Type    EventType      `json:"type"`
	WaitID  string         `json:"waitId,omitempty"`
	Session string         `json:"session,omitempty"`
	Data    map[string]any `json:"data,omitempty"`
}

// record appends e to an edited wait. A full list forgets its oldest event of a
// kind that can recur, so a wait's start and ending always stay.
func (w Wait) record(e Event) Wait {
	e.Rev = w.Rev() + 1
	if len(w.Events) >= maxEvents {
		i := slices.IndexFunc(w.Events, Event.recurs)
		w.Events = slices.Delete(w.Events, i, i+1)
	}
	w.Events = append(w.Events, e)
	return w
}

func (e Event) recurs() bool {
	switch e.Type {
	case EventApproved, EventExtended, EventFrozen, EventUnfrozen, EventOvertime, EventRestarted, EventGone, EventBack, EventCollected, EventUncollected:
		return true
	default:
		return false
	}
}

// EventsAfter returns the events that came after revision rev, oldest first.
func (w Wait) EventsAfter(rev int) []Event {
	i, _ := slices.BinarySearchFunc(w.Events, rev+1, func(e Event, rev int) int { return e.Rev - rev })
	return w.Events[i:]
}

// Resolution is the status as the event log and the history spell it.
func (s Status) Resolution() string {
	switch s {
	case Answered:
		return "message"
	case Expired:
		return "timeout"
	default:
		return string(s)
	}
}

// Describe returns one of the wait's events as it is logged and streamed.
func (w Wait) Describe(e Event) LogEntry {
	data := map[string]any{}
	optional := func(key, value string) {
		if value != "" {
			data[key] = value
		}
	}
	actor := func(a Actor) {
		optional("by", a.By)
		optional("user", a.User)
		optional("person", a.Person)
		optional("via", a.Via)
	}
	switch e.Type {
	case EventCreated:
		q := w.Question
		data["context"], data["contextLength"] = Head(q.Context, previewLength), utf8.RuneCountInString(q.Context)
		data["hasQuestion"], data["createdAt"], data["expiresAt"] = q.Text != "", Millis(e.At), Millis(e.Deadline)
		data["timeoutMs"] = e.Added.Milliseconds()
		optional("question", Head(q.Text, previewLength))
		optional("agentName", w.Asker.Name())
		optional("project", w.Asker.Project)
		optional("by", w.Asker.Credential)
		optional("host", w.Asker.Host)
		if w.Quiet {
			data["quiet"] = true
		}
		if len(q.Options) > 0 {
			options := make([]string, len(q.Options))
			for i, option := range q.Options {
				options[i] = Head(option, MaxLabel)
			}
			data["options"] = options
		}
	case EventNotified:
		optional("title", w.Question.Header)
		optional("message", Head(w.Question.Text, previewLength))
		optional("project", w.Asker.Project)
	case EventExtended:
		data["additionalSeconds"], data["newExpiresAt"] = int64(e.Added.Seconds()), Millis(e.Deadline)
	case EventUnfrozen, EventOvertime, EventRestarted:
		data["newExpiresAt"] = Millis(e.Deadline)
	case EventResponded:
		length := utf8.RuneCountInString(w.Message())
		data["userMessageLength"], data["finalMessageLength"] = length, length
		fallthrough
	case EventCanceled:
		actor(w.ClosedBy)
	case EventApproved:
		data["approvals"], data["needed"] = slices.Index(w.Quorum.Voters(), e.Actor.Person)+1, w.Quorum.Needed
		actor(e.Actor)
	case EventInterrupted:
		data["reason"] = ReasonSessionClosed
	case EventResolved:
		data["resolution"] = w.Status.Resolution()
	default:
	}
	return LogEntry{At: e.At, Type: e.Type, WaitID: w.ID, Session: w.Asker.Session, Data: data}
}

// Payload returns the entry's data with its type and ids, as one flat object.
func (e LogEntry) Payload() map[string]any {
	payload := map[string]any{"type": e.Type}
	if e.WaitID != "" {
		payload["waitId"] = e.WaitID
	}
	if e.Session != "" {
		payload["sessionId"] = e.Session
	}
	for key, value := range e.Data {
		payload[key] = value
	}
	return payload
}

// Millis returns t in Unix milliseconds, and 0 for the zero time.
func Millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// Head returns the first n characters of s.
func Head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for i := range s {
		if n--; n < 0 {
			return s[:i]
		}
	}
	return s
}
