package bridge

import (
	"slices"
	"time"
	"unicode/utf8"
)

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
		optional("atDesk", string(w.AtDesk))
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
	for key, value := range e.Data {
		payload[key] = value
	}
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
