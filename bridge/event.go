package bridge

import (
	"maps"
	"slices"
	"time"
	"unicode/utf8"
)

// EventType names something that happened.
type EventType string

// The visible changes of a wait. EventResolved follows each of the four events that close it.
const (
	EventCreated     EventType = "wait_created"
	EventExtended    EventType = "wait_extended"
	EventFrozen      EventType = "wait_frozen"
	EventUnfrozen    EventType = "wait_unfrozen"
	EventOvertime    EventType = "wait_overtime"
	EventRestarted   EventType = "wait_restarted"
	EventGone        EventType = "wait_agent_gone"
	EventStopped     EventType = "wait_agent_stopped"
	EventBack        EventType = "wait_agent_back"
	EventApproved    EventType = "wait_approved"
	EventRuleChanged EventType = "wait_rule_changed"
	EventCovered     EventType = "wait_covered"
	EventHandedOver  EventType = "wait_handed_over"
	EventStepped     EventType = "wait_stepped"
	EventResponded   EventType = "wait_responded"
	EventCanceled    EventType = "wait_canceled"
	EventTimeout     EventType = "wait_timeout"
	EventInterrupted EventType = "wait_interrupted"
	EventResolved    EventType = "wait_resolved"
	EventCollected   EventType = "wait_collected"
	EventUncollected EventType = "wait_uncollected"
	EventRevoked     EventType = "wait_grant_revoked"
	EventNotified    EventType = "notification"
)

// Things that are logged but change no card.
const (
	EventBusy        EventType = "wait_busy"
	EventRefused     EventType = "answer_refused"
	EventDelivered   EventType = "wait_delivered"
	EventUndelivered EventType = "wait_delivery_failed"
	EventImported    EventType = "imported"
	// EventSettings has every node read its stored settings again.
	EventSettings EventType = "settings_updated"
)

// maxEvents bounds the events that one wait keeps.
const maxEvents = 32

// Event is one visible change of a wait.
type Event struct {
	Rev  int       `json:"rev"`
	Type EventType `json:"type"`
	At   time.Time `json:"at"`
	// Added and Deadline describe a change to the countdown.
	Added    time.Duration `json:"added,omitempty"`
	Deadline time.Time     `json:"deadline,omitzero"`
	// Actor is who gave an approval, moved a form or handed the wait over.
	Actor Actor `json:"actor,omitzero"`
	// To is the person who was given the wait.
	To string `json:"to,omitempty"`
}

// record appends e to an edited wait. A full list forgets its oldest event of a
// kind that can recur, so the events that opened and closed the wait always stay.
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
	case EventApproved, EventRuleChanged, EventCovered, EventHandedOver, EventStepped, EventExtended, EventFrozen, EventUnfrozen, EventOvertime, EventRestarted, EventGone, EventStopped, EventBack, EventCollected, EventUncollected:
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

// previewLength is how much of a question the log keeps.
const previewLength = 5000

// LogEntry is a line of the event log. It never holds the text of an answer. The keys
// and values that [Wait.Describe] puts in Data are part of the stored format.
type LogEntry struct {
	At      time.Time      `json:"at"`
	Type    EventType      `json:"type"`
	WaitID  string         `json:"waitId,omitempty"`
	Session string         `json:"session,omitempty"`
	Data    map[string]any `json:"data,omitempty"`
	// Audience is whom its wait or agent concerned at the time. It is nil for an entry about the server.
	Audience *Audience `json:"audience,omitempty"`
}

// ReasonSessionClosed is the reason that the log gives for an interrupted wait.
const ReasonSessionClosed = "session-closed"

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
		optional("owner", w.Asker.Owner)
		if w.Unlisted {
			data["unlisted"] = true
		}
	case EventExtended:
		data["additionalSeconds"], data["newExpiresAt"] = int64(e.Added.Seconds()), Millis(e.Deadline)
	case EventUnfrozen, EventOvertime, EventRestarted:
		data["newExpiresAt"] = Millis(e.Deadline)
	case EventResponded:
		length := utf8.RuneCountInString(w.Message())
		data["userMessageLength"], data["finalMessageLength"] = length, length
		optional("grantId", w.Grant)
		if w.Answer.ForSession {
			data["forSession"] = true
		}
		fallthrough
	case EventCanceled:
		actor(w.ClosedBy)
		optional("atDesk", string(w.AtDesk))
	case EventApproved:
		data["approvals"], data["needed"] = slices.Index(w.Quorum.Voters(), e.Actor.Person)+1, w.Quorum.Needed
		actor(e.Actor)
	case EventCovered, EventHandedOver:
		data["to"] = e.To
		optional("owner", w.Asker.Owner)
		actor(e.Actor)
	case EventStepped, EventRevoked:
		actor(e.Actor)
	case EventInterrupted:
		data["reason"] = ReasonSessionClosed
	case EventResolved:
		data["resolution"] = w.Status.Resolution()
	default:
	}
	return LogEntry{At: e.At, Type: e.Type, WaitID: w.ID, Session: w.Asker.Session, Data: data, Audience: new(w.Audience())}
}

// Refused returns the entry for an answer that was turned away.
func Refused(id string, by Actor, reason string) LogEntry {
	return LogEntry{Type: EventRefused, WaitID: Head(id, MaxLabel), Data: map[string]any{
		"by": by.By, "user": by.User, "person": by.Person, "via": by.Via, "reason": reason,
	}}
}

// Payload returns the entry's data with its type and ids, as the one flat object that the
// event stream and webhooks carry.
func (e LogEntry) Payload() map[string]any {
	payload := map[string]any{"type": e.Type}
	if e.WaitID != "" {
		payload["waitId"] = e.WaitID
	}
	if e.Session != "" {
		payload["sessionId"] = e.Session
	}
	maps.Copy(payload, e.Data)
	return payload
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

// Millis returns t as the log's data has it: in Unix milliseconds, and 0 for the zero time.
func Millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}
