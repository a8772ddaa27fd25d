package client

import "time"

// Time converts one of the API's times, which are Unix milliseconds with 0 for none.
func Time(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis)
}

// The values of a Status field.
const (
	Pending     = "pending"
	Answered    = "answered"
	Expired     = "expired"
	Canceled    = "canceled"
	Interrupted = "interrupted"
)

// Prompt is what the person is shown. One of Question and Context is enough.
type Prompt struct {
	Question string `json:"question,omitempty"`
	// FromContext says that Question was taken from Context. A channel that leaves out the one then leaves out both.
	FromContext bool `json:"fromContext,omitempty"`
	// Context is Markdown.
	Context  string   `json:"context"`
	Options  []string `json:"options,omitempty"`
	Multiple bool     `json:"multiple,omitempty"`
	YesNo    bool     `json:"yesNo,omitempty"`
	// Permission marks a yes-or-no question whose Context is the exact thing to allow.
	// Yes is then offered only where the whole of it can be read.
	Permission bool `json:"permission,omitempty"`
	// Scope is what allowing a permission for the session covers. A wait has it only where that is offered.
	Scope Scope `json:"scope,omitzero"`
	// Recommended options are marked for the person, and never chosen for them.
	Recommended []string `json:"recommended,omitempty"`
	Header      string   `json:"header,omitempty"`
	Placeholder string   `json:"placeholder,omitempty"`
	// Labels are short facts shown beside the question, such as the round of a loop.
	Labels map[string]string `json:"labels,omitempty"`
	Thread Thread            `json:"thread,omitzero"`
	// Questions make a form of up to ten, in place of Options. Question is then its title, and may be left out.
	Questions []FormQuestion `json:"questions,omitempty"`
}

// Thread groups the waits that share its ID and project. The ID is the caller's
// own, or comes from [Client.OpenThread].
type Thread struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
}

// Origin says who asks, and from where. Every field is optional.
type Origin struct {
	SessionID string `json:"sessionId,omitempty"`
	AgentName string `json:"agentName,omitempty"`
	// Client is the MCP client's name, shown when there is no AgentName.
	Client  string `json:"client,omitempty"`
	Project string `json:"project,omitempty"`
	Branch  string `json:"branch,omitempty"`
	Host    string `json:"host,omitempty"`
	Dir     string `json:"dir,omitempty"`
	// Conversation is the same for all that one agent sends, and makes it an [Agent] that people can message.
	Conversation string `json:"conversation,omitempty"`
	// MCP says that SessionID is an MCP client's, which is an Agent even with no Conversation.
	MCP bool `json:"mcp,omitempty"`
}

// Question is a request for a wait.
type Question struct {
	Prompt
	Origin
	// Key makes the request safe to repeat: while the wait is open or its answer
	// uncollected, the same key attaches to it.
	Key string `json:"key,omitempty"`
	// TimeoutSeconds is nil for the server's default, and 0 for never.
	TimeoutSeconds *int64 `json:"timeoutSeconds,omitempty"`
	// DefaultTimeoutSeconds is the caller's own default. One set in the console outranks it.
	DefaultTimeoutSeconds *int64 `json:"defaultTimeoutSeconds,omitempty"`
	// Attended ties the wait to its session, which [Client.Hold] keeps alive.
	Attended bool `json:"attended,omitempty"`
	// Overtime asks in rounds. At the deadline results return, but the wait stays open
	// for the server's grace, and a repeat restarts the countdown. A different question
	// with Overtime replaces the waits that its session left between rounds.
	Overtime bool `json:"overtime,omitempty"`
	// Call is the [Poll.Call] that will wait for the answer. Giving it saves a write.
	Call string `json:"call,omitempty"`
	// Attachments are files to show with the question.
	Attachments []Upload `json:"-"`
}

// Created is the reply to a Question.
type Created struct {
	Wait Wait `json:"wait"`
	// Attached says that nothing new was stored.
	Attached bool `json:"attached"`
	// Earlier says that Wait is not the question asked, but one that it would have
	// replaced and that has an answer to collect first. It needs [Question.Overtime].
	Earlier bool `json:"earlier,omitempty"`
}

// Notification tells people something, and waits for nothing.
type Notification struct {
	Message string `json:"message"`
	Title   string `json:"title,omitempty"`
	// UndeliveredAnswer is the id of a wait whose answer did not reach the agent. Whoever gave that answer is told too.
	UndeliveredAnswer string `json:"undeliveredAnswer,omitempty"`
	Origin
	Attachments []Upload `json:"-"`
}

// Wait is a stored question.
type Wait struct {
	ID string `json:"id"`
	Prompt
	Origin
	// Attachments are the files that the agent showed.
	Attachments []File `json:"attachments,omitempty"`
	// Agent is missing from a wait that a script asked.
	Agent AgentRef `json:"agent,omitzero"`
	// Credential names the key that asked. A session is a credential and a SessionID together.
	Credential string `json:"credential"`
	// Owner is the person whose key that is. SharedWith names a cover, and those to whom the wait was handed.
	Owner      string   `json:"owner,omitempty"`
	SharedWith []string `json:"sharedWith,omitempty"`
	Status     string   `json:"status"`
	CreatedAt  int64    `json:"createdAt"`
	// ExpiresAt is 0 when there is no deadline, or while the countdown is frozen.
	ExpiresAt int64 `json:"expiresAt"`
	// RemainingSeconds is set in lists of open waits, and is -1 with no deadline.
	RemainingSeconds *int64 `json:"remainingSeconds,omitempty"`
	// FrozenSeconds is the time left on a frozen countdown.
	FrozenSeconds int64 `json:"frozenSeconds,omitempty"`
	// InterruptsAt is set while the agent has gone: the wait closes then, unless it is back.
	InterruptsAt int64 `json:"interruptsAt,omitempty"`
	// StoppedWaiting is set while the agent has given up its call: an answer reaches it only if it asks again.
	StoppedWaiting bool `json:"stoppedWaiting,omitempty"`
	// Shares lists who has been given the wait, and why.
	Shares []Share `json:"shares,omitempty"`
	// Overtime is set between rounds. ExpiresAt is then when the wait closes, unless it is asked again.
	Overtime bool `json:"overtime,omitempty"`
	// Quiet asks for the wait to be shown without a sound.
	Quiet bool `json:"quiet,omitempty"`
	// Approvals is set when a rule names who may answer.
	Approvals *Approvals `json:"approvals,omitempty"`
	// Progress holds the answers to an open form's first questions, given one at a time in a chat.
	Progress []FormReply `json:"progress,omitempty"`
	*Ending
}

// Approvals is the rule that a wait is under, and how far it has got.
type Approvals struct {
	Approvers []string `json:"approvers"`
	Needed    int      `json:"needed"`
	// Given names those who have said yes, while more than one is needed.
	Given []string `json:"given"`
}

// Ending is how a closed wait ended.
type Ending struct {
	// ForSession is set on a permission that was allowed for the session. GrantID is set on one that such a grant allowed.
	ForSession bool   `json:"forSession,omitempty"`
	GrantID    string `json:"grantId,omitempty"`
	ResolvedAt int64  `json:"resolvedAt"`
	// Resolution is "message", "timeout", "canceled" or "interrupted".
	Resolution         string   `json:"resolution"`
	InterruptReason    string   `json:"interruptReason,omitempty"`
	UserMessage        string   `json:"userMessage,omitempty"`
	FinalMessageLength int      `json:"finalMessageLength"`
	Selected           []string `json:"selected,omitempty"`
	// Answers is set for an answered form.
	Answers []FormAnswer `json:"answers,omitempty"`
	// Images are listed without their data.
	Images      []Image `json:"images,omitempty"`
	Files       []File  `json:"files,omitempty"`
	By          string  `json:"by,omitempty"`
	Via         string  `json:"via,omitempty"`
	CollectedAt int64   `json:"collectedAt,omitempty"`
	// Approved is set for an answered yes-or-no question, and for one whose only options are Yes and No.
	Approved *bool `json:"approved,omitempty"`
	// AtDesk is set on a canceled wait whose prompt was dealt with at the agent's
	// terminal: "allowed", "denied", "answered" or "continued". It is "messaged" when a message sent the agent on.
	AtDesk string `json:"atDesk,omitempty"`
	// Late lists what people wrote after the wait had closed. No agent got it.
	Late []LateReply `json:"late,omitempty"`
	// Corrections lists the new words that were sent to the agent, as messages, after the answer.
	Corrections []LateReply `json:"corrections,omitempty"`
}

// LateReply is what someone wrote to a wait that had closed.
type LateReply struct {
	At      int64  `json:"at"`
	By      string `json:"by,omitempty"`
	Via     string `json:"via,omitempty"`
	Message string `json:"message"`
}

// Result tells the asker how a wait stands.
type Result struct {
	Status string `json:"status"`
	WaitID string `json:"waitId"`
	// Overtime says that the wait is pending but its countdown has ended.
	Overtime bool `json:"overtime,omitempty"`
	// Undelivered is set while the wait is pending and no channel has been able to show it.
	Undelivered bool `json:"undelivered,omitempty"`
	// Answer is the person's text unchanged, or the chosen labels, or "yes" or "no".
	Answer   string   `json:"answer"`
	Selected []string `json:"selected"`
	// Answers is set for an answered form. Answer then holds them all as plain text.
	Answers []FormAnswer `json:"answers,omitempty"`
	// TypedAs is what the person typed to make the selection, such as "ok" for Yes.
	TypedAs string `json:"typedAs,omitempty"`
	// Approved is set for an answered yes-or-no question, and Note is what was typed beside the choice.
	Approved *bool   `json:"approved,omitempty"`
	Note     string  `json:"note,omitempty"`
	By       string  `json:"by"`
	Via      string  `json:"via"`
	Next     string  `json:"next"`
	Images   []Image `json:"images"`
	// Files are the answer's other attachments.
	Files []File `json:"files,omitempty"`
	// AnsweredAt is set for an answer.
	AnsweredAt int64 `json:"answeredAt,omitempty"`
	// Unread says that the agent has a message to take. It needs [Poll.Messages].
	Unread bool `json:"unread,omitempty"`
	// Uncollected lists the session's other waits whose answers nobody has fetched.
	Uncollected []string `json:"uncollected,omitempty"`
}

// Image is a picture in an answer.
type Image struct {
	ID       string `json:"id"`
	Name     string `json:"name,omitempty"`
	MimeType string `json:"mimeType"`
	Size     int    `json:"size"`
	Data     []byte `json:"data,omitempty"`
	// Path is [File.Path].
	Path string `json:"path,omitempty"`
}

// Reply is an answer to a wait: any of text, the labels of options and files.
type Reply struct {
	Message string   `json:"message"`
	Options []string `json:"options,omitempty"`
	// ForSession allows a permission, and any with the same Scope for the rest of its agent's session.
	ForSession bool `json:"forSession,omitempty"`
	// Answers answer a form, in place of the other two. Each of its questions needs one.
	Answers     []FormReply `json:"answers,omitempty"`
	Attachments []Upload    `json:"-"`
}

// Health is what a server tells anyone about itself.
type Health struct {
	// OK is false while the store is unavailable.
	OK      bool   `json:"ok"`
	Name    string `json:"name"`
	Version string `json:"version"`
	// StoreID differs between servers that do not share their waits.
	StoreID        string `json:"storeId"`
	ActiveSessions int    `json:"activeSessions"`
	PendingWaits   int    `json:"pendingWaits"`
	HistoryCount   int    `json:"historyCount"`
	Access
}

// Access says which keys a server has.
type Access struct {
	RequireAPIKey  bool `json:"requireApiKey"`
	HasOperatorKey bool `json:"hasOperatorApiKeyConfigured"`
	HasViewerKey   bool `json:"hasViewerApiKeyConfigured"`
	// VerbatimReplies is always true: nothing is added to an answer.
	VerbatimReplies bool `json:"verbatimReplies"`
}

// Server describes a running server.
type Server struct {
	Version   string `json:"version"`
	PID       int    `json:"pid"`
	StartedAt int64  `json:"startedAt"`
	// Store is "embedded" or "redis".
	Store     string `json:"store"`
	PublicURL string `json:"publicUrl,omitempty"`
	// ConfigError says why the latest edit of the config is not in force.
	ConfigError string `json:"configError,omitempty"`
}

// Channel is the health of one channel.
type Channel struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Source is "file", "store" for one added while running, "inherited" from a replaced tool, or "default".
	Source string `json:"source"`
	// State is ChannelOK, ChannelFailing or ChannelUnknown, and Healthy says that it is ChannelOK.
	State   string `json:"state"`
	Healthy bool   `json:"healthy"`
	// Queued counts the waits that the channel has yet to show, and QueuedNotifications the notifications among them.
	Queued              int `json:"queued"`
	QueuedNotifications int `json:"queuedNotifications"`
	// LagSeconds is how long the channel has owed a change that it does not hold back on purpose.
	LagSeconds int64 `json:"lagSeconds"`

	LastError   string `json:"lastError,omitempty"`
	LastErrorAt int64  `json:"lastErrorAt,omitempty"`
	Hint        string `json:"hint,omitempty"`

	// QuietUntil is set during its quiet hours, and OnlyAway if it gets nothing unless away is on.
	QuietUntil int64 `json:"quietUntil,omitempty"`
	OnlyAway   bool  `json:"onlyAway,omitempty"`
	// ReachesPhone is unset for a channel that only a program or the server's own screen gets.
	ReachesPhone bool `json:"reachesPhone,omitempty"`
}

// The states of a channel. It is unknown from when it starts until it has sent something, or failed.
const (
	ChannelOK      = "ok"
	ChannelFailing = "failing"
	ChannelUnknown = "unknown"
)

// ChannelType describes the keys of one type of channel.
type ChannelType struct {
	Type   string         `json:"type"`
	Fields []ChannelField `json:"fields"`
	// Label is its name for people. Help and AppLabel are by language, such as "en" or "zh-CN".
	Label string            `json:"label,omitempty"`
	Help  map[string]string `json:"help,omitempty"`
	// AppLink leads to where the user creates the app that it needs, and AppLabel is that link's text.
	AppLink  string            `json:"appLink,omitempty"`
	AppLabel map[string]string `json:"appLabel,omitempty"`
}

// ChannelField is one key of a channel.
type ChannelField struct {
	Key string `json:"key"`
	// Kind is "text", "number", "bool", "list" or "table".
	Kind     string `json:"kind"`
	Secret   bool   `json:"secret"`
	Required bool   `json:"required"`
	// Main marks a key that most people need, Paired one that pairing finds out, and Generated a secret that the server can make.
	Main      bool   `json:"main"`
	Paired    bool   `json:"paired"`
	Generated bool   `json:"generated"`
	Example   string `json:"example,omitempty"`
	// Label and Help are in English. Choices, if set, are all the values that it takes.
	Label   string   `json:"label"`
	Help    string   `json:"help,omitempty"`
	Choices []string `json:"choices,omitempty"`
}

// Error is a server's refusal.
type Error struct {
	HTTPStatus int `json:"-"`
	// Code is a short reason such as "wait-not-found", and Message says it in full.
	Code    string `json:"error"`
	Message string `json:"message,omitempty"`

	// Field and Rule describe bad input.
	Field string `json:"field,omitempty"`
	Rule  string `json:"rule,omitempty"`

	// Status, By and Via say how a wait had already ended.
	Status string `json:"status,omitempty"`
	By     string `json:"by,omitempty"`
	Via    string `json:"via,omitempty"`
	// Denied is set if it had asked yes or no, and the answer was not yes.
	Denied bool `json:"denied,omitempty"`

	// Scope, Limit and ActiveWaitIDs describe a limit on open waits.
	Scope         string   `json:"scope,omitempty"`
	Limit         int      `json:"limit,omitempty"`
	ActiveWaitIDs []string `json:"activeWaitIds,omitempty"`
}

func (e *Error) Error() string {
	if e.Message != "" {
		return e.Message
	}
	return e.Code
}
