// Package bridge is the model: a [Wait] is a stored question that one answer closes.
//
// A wait changes only through pure transitions, such as [Wait.Accept] and [Wait.Tick]. The package
// also names the two things that plug in around it, a [Store] and a [Channel]. It starts no
// goroutine and does no I/O. The packages under it do that, and bridge/node puts them together.
// Adapters that need only its interfaces, such as mcp and the channels, import none of those.
package bridge

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Status is where a wait stands. It leaves Pending once and for all.
type Status string

// The states of a wait, and Notified, the state of a notification.
const (
	Pending     Status = "pending"
	Answered    Status = "answered"
	Expired     Status = "expired"
	Canceled    Status = "canceled"
	Interrupted Status = "interrupted"
	Notified    Status = "notified"
)

// Wait is the stored record of one question. A notification is the same record,
// created closed, so that it is delivered the same way.
type Wait struct {
	ID string `json:"id"`
	// Version counts writes. Rev counts only the changes that a person can see.
	Version int64 `json:"version"`
	// Stamp names the write that stored this version. A store that has lost writes gives out a version twice, but never a stamp.
	Stamp string `json:"-"`

	Question Question `json:"question"`
	Asker    Asker    `json:"asker"`
	// Agent is zero for a wait that a script asked.
	Agent AgentRef `json:"agent,omitzero"`
	// Fingerprint digests all that the person is shown, and Matches names the
	// indexes by which a repeat finds this wait.
	Fingerprint string   `json:"fingerprint,omitempty"`
	Matches     []string `json:"matches,omitempty"`
	Keyed       bool     `json:"keyed,omitempty"`
	// Keyless is set when the server had no keys to sign in with as the wait was asked.
	Keyless bool `json:"keyless,omitempty"`
	// Secret signs this wait's reply links. It never leaves the store.
	Secret string `json:"secret,omitempty"`

	Status    Status    `json:"status"`
	CreatedAt time.Time `json:"createdAt"`
	// Deadline is zero when the wait has none, or while it is frozen; Frozen
	// then holds the time that was left.
	Deadline time.Time     `json:"deadline,omitzero"`
	Frozen   time.Duration `json:"frozen,omitempty"`
	Overtime Overtime      `json:"overtime,omitzero"`
	ClosedAt time.Time     `json:"closedAt,omitzero"`
	ClosedBy Actor         `json:"closedBy,omitzero"`
	Answer   Answer        `json:"answer,omitzero"`
	Quorum   Quorum        `json:"quorum,omitzero"`
	// SharedWith names those who have been given the wait beside its owner: a cover, or someone it was handed to.
	SharedWith []string `json:"sharedWith,omitempty"`
	// Shares says why, with the latest last. It also has an owner or an approver to whom the wait was handed.
	Shares []Share `json:"shares,omitempty"`
	// CoverAt is when the clock next decides whether the wait goes to a cover.
	CoverAt time.Time `json:"coverAt,omitzero"`
	// Progress is for a form. OneStep is set when a form had only one step, which is then Question.
	Progress Progress `json:"progress,omitzero"`
	OneStep  bool     `json:"oneStep,omitempty"`
	// AtDesk is set on a canceled wait whose prompt was dealt with at the agent's terminal.
	AtDesk DeskOutcome `json:"atDesk,omitempty"`
	// Grant is the id of the grant that answered the wait. Revoked is set on a grant that has been revoked.
	Grant   string `json:"grant,omitempty"`
	Revoked bool   `json:"revoked,omitempty"`
	// Late holds the replies that came after the wait had closed.
	Late []LateReply `json:"late,omitempty"`
	// Corrections holds the new words that were sent to the agent, as messages, after the answer.
	Corrections []LateReply `json:"corrections,omitempty"`

	// Call is the asker's newest call, the only one that may collect.
	Call string `json:"call,omitempty"`
	// SecondCall has returned the collected answer too. It is uncollected only if both give it up.
	SecondCall string `json:"secondCall,omitempty"`
	// Abandoned is the last call whose result did not reach the agent.
	Abandoned   string    `json:"abandoned,omitempty"`
	CollectedAt time.Time `json:"collectedAt,omitzero"`
	// Stale is set once the question has been asked anew because nobody collected this answer in time.
	Stale    bool     `json:"stale,omitempty"`
	Presence Presence `json:"presence,omitzero"`

	// Quiet asks channels to show the wait without a sound.
	Quiet bool `json:"quiet,omitempty"`
	// Unlisted marks a notification that is no news beyond its own channel: a test, or a summary of others.
	Unlisted bool `json:"unlisted,omitempty"`

	// Deliveries has an entry for each channel that this wait goes to.
	Deliveries map[string]Delivery `json:"deliveries,omitempty"`
	Events     []Event             `json:"events"`
}

// Asker says who asks, and from where.
type Asker struct {
	// Credential names the key that was presented, never the key itself.
	Credential string `json:"credential"`
	// Owner is the person whose key that is. [Policy.Bound] sets it, whatever the caller said.
	Owner   string `json:"owner,omitempty"`
	Session string `json:"session"`
	// Anonymous is set when the caller named no session and Session was made up.
	Anonymous bool `json:"anonymous,omitempty"`
	// Agent is the name that the caller chose; Client is its MCP client's.
	Agent   string `json:"agent,omitempty"`
	Client  string `json:"client,omitempty"`
	Project string `json:"project,omitempty"`
	Branch  string `json:"branch,omitempty"`
	Host    string `json:"host,omitempty"`
	Dir     string `json:"dir,omitempty"`
	// Conversation is the same for all the hooks and MCP calls of one agent. MCP is set when Session is an MCP client's.
	Conversation string `json:"conversation,omitempty"`
	MCP          bool   `json:"mcp,omitempty"`
}

// Name is what to call the agent in front of a person. It may be empty.
func (a Asker) Name() string { return cmp.Or(a.Agent, a.Client) }

// Actor is who did something to a wait, and where.
type Actor struct {
	// By is a name to show, and User the id behind it on a chat service.
	By   string `json:"by,omitempty"`
	User string `json:"user,omitempty"`
	// Person is their name among the configured people. A reply link or a shared key has none.
	Person string `json:"person,omitempty"`
	// Via is a channel's name, or a surface such as "console" or "api".
	Via string `json:"via,omitempty"`
}

// Presence follows the asker's session. It is zero for a wait that needs no caller.
type Presence struct {
	// Node is the server that answers for the session being alive.
	Node string `json:"node,omitempty"`
	// GraceEnds is set once the session has gone.
	GraceEnds time.Time `json:"graceEnds,omitzero"`
}

// Open reports whether the wait still takes an answer.
func (w Wait) Open() bool { return w.Status == Pending }

// Collected reports whether the asker has received the answer.
func (w Wait) Collected() bool { return !w.CollectedAt.IsZero() }

// Live reports whether a repeat may attach: the wait is open or its answer uncollected.
func (w Wait) Live() bool { return w.Open() || w.Status == Answered && !w.Collected() && !w.Stale }

// Gone reports whether the asker's session has closed or fallen silent.
func (w Wait) Gone() bool { return !w.Presence.GraceEnds.IsZero() }

// Rev numbers the wait's latest visible change.
func (w Wait) Rev() int {
	if len(w.Events) == 0 {
		return 0
	}
	return w.Events[len(w.Events)-1].Rev
}

// edit returns a copy that shares nothing mutable with w and counts as changed.
// Every transition that changes anything starts with it.
func (w Wait) edit() Wait {
	w.Version++
	w.Matches, w.SharedWith = slices.Clip(w.Matches), slices.Clip(w.SharedWith)
	w.Events = slices.Clone(w.Events)
	w.Deliveries = maps.Clone(w.Deliveries)
	return w
}
