package bridge

import (
	"math"
	"slices"
	"strings"
	"time"
)

// Forever is the Block of a Call that waits for as long as the wait is open.
const Forever = time.Duration(math.MaxInt64)

// Caller is who reads a wait.
type Caller struct {
	Credential string
	// Session may be empty.
	Session string
	// Confined keeps the caller to the waits that its credential asked.
	Confined bool
	// Owner is whose that credential is. It keeps a confined caller from what the credential asked when it was someone else's.
	Owner string
	// Member keeps the caller to the waits that concern this person.
	Member string
}

// Sees reports whether the caller may read w.
func (c Caller) Sees(w Wait) bool {
	asked := c.Credential == w.Asker.Credential && (c.Owner == "" || w.Asker.Owner == "" || c.Owner == w.Asker.Owner)
	return (!c.Confined || asked) && (c.Member == "" || w.Audience().Concerns(c.Member))
}

// Resuming returns the caller to check against a wait that it has named by id. An agent that asked
// before the server had keys comes back with one, and still counts as that wait's asker.
func (c Caller) Resuming(w Wait) Caller {
	if w.Keyless && w.Asker.Owner == "" && c.Confined {
		c.Credential = w.Asker.Credential
	}
	return c
}

// Caller returns the asker's credential and session.
func (a Asker) Caller() Caller { return Caller{Credential: a.Credential, Session: a.Session} }

// AskedBy reports whether c asked w, at first or by a repeat.
func (w Wait) AskedBy(c Caller) bool {
	return c.Credential == w.Asker.Credential && (c.Session == w.Asker.Session ||
		c.Session != "" && slices.Contains(w.Matches, sessionMatch(c.Credential, c.Session, w.Fingerprint)))
}

// Call is one request for the outcome of a wait.
type Call struct {
	// ID tells this call from the ones before and after it.
	ID     string
	WaitID string
	Caller Caller
	// Block is the longest that the call waits for the wait to close.
	Block time.Duration
	// Began is when the request came, if it did other work first.
	Began time.Time
	// GivesUp is when the client is known to stop listening without saying so.
	// From then on the call leaves the answer uncollected. Zero is never.
	GivesUp time.Time
	// Relay is set, with a GivesUp that has passed, by a client that is still there. It passes the
	// answer on to its agent, and only then collects it with another call.
	Relay bool
	// Files is set by a client that saves an answer's files before its agent gets the answer.
	Files FileState
	// Continued is set from the second request of a call that is made of several.
	// It then does not replace a call that began since.
	Continued bool
	// Alone leaves the session's other uncollected answers out of the result, which saves a read.
	Alone bool
	// Messages is set by an MCP client's call, and Conversation is then its [Asker.Conversation].
	Messages     MessageMode
	Conversation string
}

// FileState says how far a call's client has got with an answer's files. An answer that has any is
// collected only by a call with no FileState, which the client makes once it has saved them all.
type FileState string

const (
	// FilesSaving says that the client has yet to save them.
	FilesSaving FileState = "saving"
	// FilesUnsaved says that the agent gets the answer without one of them. See [Wait.CollectPart].
	FilesUnsaved FileState = "unsaved"
)

// MessageMode says what a message to its agent does to a call.
type MessageMode string

const (
	// MessagesNote only sets [Result.Unread].
	MessagesNote MessageMode = "note"
	// MessagesEnd also ends the call, which must be one that can be resumed.
	MessagesEnd MessageMode = "end"
)

// AgentID returns the id of the agent whose messages the call watches.
func (c Call) AgentID() string {
	return Asker{Credential: c.Caller.Credential, Session: c.Caller.Session, Conversation: c.Conversation, MCP: true}.AgentID()
}

// Check refuses ids that are too long, or not on one line.
func (c Call) Check() error {
	return checkLines(line{"call", c.ID, MaxLabel}, line{"sessionId", c.Caller.Session, MaxLabel})
}

// Listening reports whether the call's client may still read its result.
func (c Call) Listening(now time.Time) bool { return c.GivesUp.IsZero() || now.Before(c.GivesUp) }

// Collects reports whether giving w's answer to the call means that the agent has all of it.
func (c Call) Collects(w Wait, now time.Time) bool {
	return c.Listening(now) && (c.Files == "" || len(w.Answer.Attachments) == 0)
}

// Counts are the sizes of things, for health checks.
type Counts struct {
	Open, Closed int
	// Sessions counts those that are alive on this node.
	Sessions int
	// Partial is set when they leave out what the caller may not see.
	Partial bool
}

// Result is what a call tells the agent.
type Result struct {
	WaitID string
	Status Status
	// Overtime is set when the wait is pending but its countdown has ended.
	Overtime bool
	// Undelivered is set when the wait is pending and no channel has been able to show it.
	Undelivered bool
	// Answer is the person's text unchanged, or else the chosen labels. When they
	// chose yes or no it is that word, and Note is what they typed beside it.
	Answer   string
	Note     string
	Selected []string
	// TypedAs is [Answer.TypedAs].
	TypedAs string
	// Approved is set for an answered yes-or-no question.
	Approved *bool
	// Answers is set for an answered form. Answer then holds them all as plain text.
	Answers []StepResult
	// Images and Files are the answer's attachments.
	Images, Files []Attachment
	Actor
	// AnsweredAt is set for an answer.
	AnsweredAt time.Time
	// Unread says that the caller's agent has been sent a message, which is there to take.
	Unread bool
	// Uncollected lists the session's other waits whose answers nobody has fetched.
	Uncollected []string
}

// Result returns the wait's outcome, without its attachments.
func (w Wait) Result() Result {
	r := Result{WaitID: w.ID, Status: w.Status, Answer: w.Answer.Text, Selected: w.Answer.Selected, TypedAs: w.Answer.TypedAs, Actor: w.ClosedBy}
	r.Overtime, r.Answers = w.Open() && w.Overtime.Running, w.stepResults()
	if w.Status == Answered {
		r.AnsweredAt = w.ClosedAt
	}
	if w.Question.YesNo && w.Status == Answered {
		r.Approved = new(w.Approved())
	}
	if r.Answer == "" || w.Question.YesNo && len(r.Selected) > 0 {
		r.Answer, r.Note = w.Chosen(), w.Answer.Text
	}
	return r
}

// Typed returns what the person wrote, apart from what they chose.
func (r Result) Typed() string {
	switch {
	case r.Approved != nil && len(r.Selected) > 0:
		return r.Note
	case r.Answer == strings.Join(r.Selected, ", "):
		return ""
	default:
		return r.Answer
	}
}

// Message returns the whole answer as one text, as [Wait.Message] does.
func (r Result) Message() string {
	return Wait{Question: Question{YesNo: r.Approved != nil}, Answer: Answer{Text: r.Typed(), Selected: r.Selected, TypedAs: r.TypedAs}}.Message()
}
