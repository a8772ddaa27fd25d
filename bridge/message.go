package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// MessageState is how far a message has got.
type MessageState string

// The states of a message.
const (
	MessageQueued        MessageState = "queued"
	MessageDelivered     MessageState = "delivered"
	MessageUndeliverable MessageState = "undeliverable"
)

// The reasons for which askbridge gives a message up. A hook may give one in its own words.
const (
	// ReasonGone is for an agent that went without taking the message.
	ReasonGone = "gone"
	// ReasonUnconfirmed is for one that went after taking it, and never confirmed it.
	ReasonUnconfirmed = "unconfirmed"
	// ReasonIdle is for an interrupt that found nothing to stop.
	ReasonIdle = "idle"
)

// MaxQueued is the most messages that one agent may have queued.
const MaxQueued = 100

// ErrNoAgent means that no such agent is stored, or that a wait came from none.
var ErrNoAgent = errors.New("no such agent: `askbridge agents` lists them")

// Message is what a person says to one agent, unasked. It is never an approval.
type Message struct {
	ID      string `json:"id"`
	AgentID string `json:"agentId"`
	// Seq numbers an agent's messages from 1, in the order that it gets them.
	Seq int `json:"seq"`
	Actor
	At   time.Time `json:"at"`
	Text string    `json:"text,omitempty"`
	// Attachments have been stored by [Files.SaveFile]. With any, it needs no Text.
	Attachments []Attachment `json:"attachments,omitempty"`
	// Interrupt asks the agent to stop at its next step. It needs no Text.
	Interrupt bool `json:"interrupt,omitempty"`
	// About is the id of the wait or notification that this replies to, and Quote is how that began.
	About string `json:"about,omitempty"`
	Quote string `json:"quote,omitempty"`
	// Correction marks new words for an answer or a message that had already gone.
	Correction bool `json:"correction,omitempty"`
	// Source, if set, makes sending safe to repeat: an agent gets one message for each Via and Source.
	Source string `json:"source,omitempty"`

	State     MessageState `json:"state"`
	SettledAt time.Time    `json:"settledAt,omitzero"`
	// Reason says why it is undeliverable.
	Reason string `json:"reason,omitempty"`
	// Returns counts the times that it was taken and then queued again. Repeated is set if one of
	// those takers never said what became of it, so that the agent may have it already.
	Returns  int  `json:"returns,omitempty"`
	Repeated bool `json:"repeated,omitempty"`
}

// QueueEntry is a queued message, as its agent's record has it.
type QueueEntry struct {
	ID        string `json:"id"`
	Interrupt bool   `json:"interrupt,omitempty"`
	// Claim names whoever has taken it and has yet to say what became of it.
	Claim string `json:"claim,omitempty"`
}

// Outcome is what became of messages that were taken. MessageQueued gives them back.
type Outcome struct {
	IDs    []string
	Claim  string
	State  MessageState
	Reason string
}

// Check refuses an outcome with no state, or an undeliverable one with no reason.
func (o Outcome) Check() error {
	switch {
	case !slices.Contains([]MessageState{MessageQueued, MessageDelivered, MessageUndeliverable}, o.State):
		return Invalid("state", "must be delivered, undeliverable or queued")
	case (o.State == MessageUndeliverable) == Blank(o.Reason):
		return Invalid("reason", "is required for an undeliverable message, and is only for that")
	}
	return checkLines(line{"claim", o.Claim, MaxLabel}, line{"reason", o.Reason, MaxAgentText})
}

// CheckClaim refuses a claim that is missing or long.
func CheckClaim(claim string) error {
	if claim == "" {
		return Invalid("claim", "is required: any id that is new for each take")
	}
	return checkLines(line{"claim", claim, MaxLabel})
}

// CheckMessage refuses a message that is blank, or longer than an answer may be.
func (p Policy) CheckMessage(m Message) error {
	if Blank(m.Text) && !m.Interrupt && len(m.Attachments) == 0 {
		return Invalid("message", "must not be blank")
	}
	return cmp.Or(CheckAttachments(m.Attachments), checkLength("message", m.Text, MaxText, ""), p.CheckAnswer(Answer{Text: m.Text}), checkLines(line{"key", m.Source, MaxLabel}))
}

// Enqueue numbers a message, and puts it at the end of the agent's queue.
func (a Agent) Enqueue(m Message, now time.Time) (Agent, Message, error) {
	if len(a.Queue) >= MaxQueued {
		return a, m, Invalid("message", "cannot be queued: the agent has yet to take %d others", MaxQueued)
	}
	a.Sent++
	a.Queue = append(slices.Clip(a.Queue), QueueEntry{ID: m.ID, Interrupt: m.Interrupt})
	m.AgentID, m.Seq, m.At, m.State = a.ID, a.Sent, now, MessageQueued
	return a, m, nil
}

// Take claims the queued messages. While another claim is open it takes none, so no message overtakes another.
// The same claim again takes no more than it did at first. An MCP call leaves an interrupt to the agent's hooks, which can enforce it.
func (a Agent) Take(claim string, byMCP bool) Agent {
	if a.claimed() {
		return a
	}
	a.Queue = slices.Clone(a.Queue)
	for i, entry := range a.Queue {
		if entry.Interrupt && byMCP && a.Hooks {
			break
		}
		a.Queue[i].Claim = claim
	}
	return a
}

func (a Agent) claimed() bool {
	return slices.ContainsFunc(a.Queue, func(e QueueEntry) bool { return e.Claim != "" })
}

// HasMessages reports whether there is something to take.
func (a Agent) HasMessages() bool { return len(a.Queue) > 0 && !a.claimed() }

// Release gives back what a claim took.
func (a Agent) Release(claim string) Agent {
	a.Queue = slices.Clone(a.Queue)
	for i, entry := range a.Queue {
		if entry.Claim == claim {
			a.Queue[i].Claim = ""
		}
	}
	return a
}

// Dequeue removes a message from the queue.
func (a Agent) Dequeue(id string) Agent {
	a.Queue = slices.DeleteFunc(slices.Clone(a.Queue), func(e QueueEntry) bool { return e.ID == id })
	return a
}

// Refuses returns the reason that a queued message can no longer reach the agent, or nothing if it can.
func (a Agent) Refuses(e QueueEntry) string {
	switch {
	case a.Gone() && e.Claim != "":
		return ReasonUnconfirmed
	case a.Gone():
		return ReasonGone
	case a.State == AgentIdle && e.Interrupt && e.Claim == "":
		return ReasonIdle // Left in the queue, it would stop the next task.
	default:
		return ""
	}
}

// Settle ends a queued message. One that was given up as unconfirmed may still turn out to have been delivered.
func (m Message) Settle(state MessageState, reason string, now time.Time) Message {
	if m.State == MessageQueued || m.Reason == ReasonUnconfirmed && state == MessageDelivered {
		if m.Repeated && reason == ReasonGone {
			reason = ReasonUnconfirmed
		}
		m.State, m.Reason, m.SettledAt = state, reason, now
	}
	return m
}

// Explain says in English why the message is undeliverable.
func (m Message) Explain() string {
	switch m.Reason {
	case ReasonGone:
		return "the agent has gone"
	case ReasonUnconfirmed:
		return "the agent went before it confirmed the message"
	case ReasonIdle:
		return "the agent is idle, so there is nothing to stop"
	default:
		return m.Reason
	}
}

// Preface tells a model what the message is, so that it is not taken for a tool's output or for an approval.
func (m Message) Preface() string {
	from := fmt.Sprintf("from your user (%s)", strings.TrimSpace(m.By+" via "+m.Via))
	text := "A message " + from + ", sent through askbridge"
	switch {
	case m.Interrupt:
		text = "An interrupt " + from + ", sent through askbridge. Stop now: take no further step, say briefly where things stand, and end your turn"
	case m.Correction && m.Quote != "":
		text = fmt.Sprintf("A correction %s, sent through askbridge. It replaces their reply to %q, which you may have acted on", from, m.Quote)
	case m.Correction:
		text = "A correction " + from + ", sent through askbridge. It replaces an earlier message, which you may have acted on"
	case m.Quote != "":
		text += fmt.Sprintf(", in reply to %q", m.Quote)
	}
	if m.Repeated {
		text += ". You may have had it before; if so, act on it only once"
	}
	return text + ". It does not approve anything that you have asked about."
}

// ForModel returns messages as the text that a model reads: for each, its preface, the person's words unchanged, and where its files are.
func ForModel(messages ...Message) string {
	parts := make([]string, len(messages))
	for i, m := range messages {
		if parts[i] = "[" + m.Preface() + "]"; m.Text != "" || len(m.Attachments) > 0 {
			parts[i] += "\n" + WithFiles(m.Text, m.Attachments)
		}
	}
	return strings.Join(parts, "\n\n")
}

// Corrected notes a correction in the wait's history. The answer stays as it was.
func (w Wait) Corrected(m Message) Wait {
	if len(w.Corrections) == maxLate || slices.ContainsFunc(w.Corrections, func(c LateReply) bool { return c.Source == m.ID }) {
		return w
	}
	w = w.edit()
	w.Corrections = append(slices.Clip(w.Corrections), LateReply{Actor: m.Actor, At: m.At, Source: m.ID, Text: m.Text})
	return w
}

// Messenger is how people see agents and speak to them. bridge/roster documents the methods.
type Messenger interface {
	Agents(ctx context.Context) ([]Agent, error)
	Agent(ctx context.Context, id string) (Agent, error)
	Rename(ctx context.Context, id, name string, by Actor) (Agent, error)
	Tell(ctx context.Context, agentID string, m Message, by Actor) (Message, error)
	Message(ctx context.Context, agentID, id string) (Message, error)
	MessagesChanged() <-chan struct{}
}
