package bridge

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
)

// AgentState is what an agent is doing.
type AgentState string

// The states of an agent. One with no hooks is never idle, and is working whenever it is neither waiting nor gone.
const (
	AgentWorking AgentState = "working"
	AgentWaiting AgentState = "waiting"
	AgentIdle    AgentState = "idle"
	AgentGone    AgentState = "gone"
)

// Agent is the stored record of one conversation of one agent program. Its hooks and its MCP session share it.
type Agent struct {
	ID string `json:"id"`
	// Name differs from that of every other agent that has not gone.
	Name       string `json:"name"`
	Credential string `json:"credential"`
	// Owner is the person whose key that is.
	Owner string `json:"owner,omitempty"`
	// Kind names the program.
	Kind    string `json:"kind,omitempty"`
	Project string `json:"project,omitempty"`
	Branch  string `json:"branch,omitempty"`
	Host    string `json:"host,omitempty"`

	State AgentState `json:"state"`
	Since time.Time  `json:"since"`
	// Task is the start of what it was last asked to do. LastMessage is the start of what it last said, at SaidAt.
	Task        string    `json:"task,omitempty"`
	LastMessage string    `json:"lastMessage,omitempty"`
	SaidAt      time.Time `json:"saidAt,omitzero"`
	// Hooks is set once a hook has reported. It then gets a message at its next step, and an interrupt stops it.
	// Without hooks it gets both as text, with its next askbridge result. Wakes is set when a message wakes it from idle.
	Hooks bool `json:"hooks,omitempty"`
	Wakes bool `json:"wakes,omitempty"`

	// Session is the one whose open connection shows that the agent is alive, and Node is the server that has it.
	Session string `json:"session,omitempty"`
	Node    string `json:"node,omitempty"`
	// Lost is set when that connection has closed, and Ended when a hook has said that the conversation is over.
	Lost  bool `json:"lost,omitempty"`
	Ended bool `json:"ended,omitempty"`
	// Was is the state that it had when it was taken for gone.
	Was AgentState `json:"was,omitempty"`
	// JoinedAt is when it first called, or last came back or was resumed.
	JoinedAt time.Time `json:"joinedAt,omitzero"`
	// HeardAt is when it last called, to within an hour.
	HeardAt time.Time `json:"heardAt"`

	// Sent counts its messages, and Queue holds those that are still queued, oldest first.
	Sent  int          `json:"sent,omitempty"`
	Queue []QueueEntry `json:"queue,omitempty"`
	// SentEarlier counts those that it was sent while it was someone else's. They are not shown.
	SentEarlier int `json:"sentEarlier,omitempty"`
}

// AgentRef is the agent that a wait came from, under the name that it had then.
type AgentRef struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Report is what a hook says of its agent. An empty Task or LastMessage leaves the last one.
type Report struct {
	// Asker needs a Conversation. Its Session, if set, becomes [Agent.Session], and is new for each run of the conversation.
	Asker             Asker
	State             AgentState
	Task, LastMessage string
	Wakes             bool
}

const (
	// MaxAgentName is the most characters in an agent's name.
	MaxAgentName = 60
	// MaxAgentText is the most that are kept of its task, and of its last message.
	MaxAgentText = 1000
	// heardPrecision keeps an agent's calls from each costing a write.
	heardPrecision = time.Hour
)

// AgentIndex holds an agent's waits and notifications, by creation.
func AgentIndex(id string) string { return "agent:" + id }

// AgentID returns the id of the asker's agent: its conversation, or else its MCP session. A script has neither, and so no agent.
// The credential is part of the id, so no key can speak or listen for another's agent.
func (a Asker) AgentID() string {
	var digest string
	switch {
	case a.Conversation != "":
		digest = Digest("conversation", a.Credential, a.Conversation)
	case a.MCP && a.Session != "" && !a.Anonymous:
		digest = Digest("session", a.Credential, a.Session)
	default:
		return ""
	}
	return fmt.Sprintf("agent_%.8x", sha256.Sum256([]byte(digest)))
}

// Connection returns the session that a conversation "a/b" runs on, which is "a". Any other session is its own.
func (a Asker) Connection() string {
	connection, _, _ := strings.Cut(a.Session, "/")
	return connection
}

// Check refuses a report that names no conversation or no state.
func (r Report) Check() error {
	switch {
	case r.Asker.Conversation == "":
		return Invalid("conversation", "is required")
	case !slices.Contains([]AgentState{AgentWorking, AgentWaiting, AgentIdle, AgentGone}, r.State):
		return Invalid("state", "must be working, waiting, idle or gone")
	}
	return r.Asker.Check()
}

// CheckAgentName refuses a name that is blank, long or not on one line.
func CheckAgentName(name string) error {
	if Blank(name) {
		return Invalid("name", "must not be blank")
	}
	return checkLines(line{"name", name, MaxAgentName})
}

// Gone reports whether the agent can no longer be reached.
func (a Agent) Gone() bool { return a.State == AgentGone }

// Ref returns what a wait records of the agent.
func (a Agent) Ref() AgentRef { return AgentRef{ID: a.ID, Name: a.Name} }

// Heard notes that the agent has asked or notified. On the zero Agent it makes a new one, which has no name yet.
// A usual call changes nothing.
func (a Agent) Heard(from Asker, now time.Time) Agent {
	if a.ID == "" {
		a = Agent{ID: from.AgentID(), Credential: from.Credential, Project: from.Project, Branch: from.Branch, State: AgentWorking, Since: now}
	}
	a.Owner, a.Kind, a.Host = from.Owner, cmp.Or(a.Kind, from.Client), cmp.Or(a.Host, from.Host)
	if now.Sub(a.HeardAt) > heardPrecision {
		a.HeardAt = now
	}
	if from.MCP && !a.Ended && (!a.Hooks || a.Session == "") {
		a.Branch = cmp.Or(from.Branch, a.Branch)
		a = a.on(from.Connection()).Return(now)
	}
	if a.Gone() && !a.Ended {
		a = a.Return(now)
	}
	return a
}

// Reported applies a hook's report.
func (a Agent) Reported(r Report, now time.Time) Agent {
	if a.Gone() && r.State == AgentGone {
		a.Ended = true
		return a
	}
	// Its hooks have started afresh, so it has been resumed. After a reboot, the server never saw it go.
	if a.Hooks && r.Asker.Session != "" && r.Asker.Session != a.Session {
		a.JoinedAt = now
	}
	a.Ended = false
	a = a.Heard(r.Asker, now)
	a.Hooks, a.Wakes, a.Ended = true, r.Wakes, r.State == AgentGone
	a.Kind, a.Project, a.Branch = cmp.Or(r.Asker.Client, a.Kind), cmp.Or(r.Asker.Project, a.Project), cmp.Or(r.Asker.Branch, a.Branch)
	a.Task = cmp.Or(Head(r.Task, MaxAgentText), a.Task)
	if said := Head(r.LastMessage, MaxAgentText); said != "" && (said != a.LastMessage || r.State != a.State) {
		a.LastMessage, a.SaidAt = said, now
	}
	return a.on(cmp.Or(r.Asker.Session, a.Session)).become(r.State, now)
}

// WithoutPast returns the agent as a new owner gets it: without what it said or was told, and with its grants ended.
func (a Agent) WithoutPast(now time.Time) Agent {
	a.Task, a.LastMessage, a.SaidAt, a.SentEarlier, a.JoinedAt = "", "", time.Time{}, a.Sent, now
	return a
}

// on makes a session the one that shows the agent to be alive.
func (a Agent) on(session string) Agent {
	if session != a.Session {
		a.Session, a.Node, a.Lost = session, "", false
	}
	return a
}

func (a Agent) become(state AgentState, now time.Time) Agent {
	if state != a.State {
		a.State, a.Since = state, now
	}
	return a
}

// Leave takes the agent for gone, though it never said so.
func (a Agent) Leave(now time.Time) Agent {
	a.Was = a.State
	return a.become(AgentGone, now)
}

// Return notes that the agent is there after all. If it was taken for gone, it is again as it was.
func (a Agent) Return(now time.Time) Agent {
	if a.Lost = false; a.Gone() {
		a = a.become(cmp.Or(a.Was, AgentWorking), now)
		a.Was, a.Node = "", ""
	}
	return a
}

// WithWaits adds what the agent's waits show, which is not stored so that asking costs no second write.
// open is its oldest open wait, and latest its newest wait or notification. Either may be the zero Wait.
func (a Agent) WithWaits(open, latest Wait) Agent {
	ownersOwn := latest.Asker.Owner == "" || latest.Asker.Owner == a.Owner
	if ownersOwn && latest.CreatedAt.After(a.SaidAt) && (a.State != AgentIdle || a.LastMessage == "") {
		a.LastMessage, a.SaidAt = Head(cmp.Or(latest.Question.Text, latest.Question.Context), MaxAgentText), latest.CreatedAt
	}
	switch {
	case a.State != AgentWorking:
	case open.Open():
		a.State, a.Since = AgentWaiting, open.CreatedAt
	case latest.Status != Notified && latest.ClosedAt.After(a.Since):
		a.Since = latest.ClosedAt
	}
	return a
}
