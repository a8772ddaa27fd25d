// Package hook sends an agent's own prompts to a person who is away, and hands their answers back.
// It also tells the server what the agent is doing, and gives the agent the person's messages.
//
// Each agent program has a [Reader], which turns its hook's input into an [Event]. The rest is
// the same for all of them. An event that opens a [Prompt] starts a relay, which offers it as a card
// whenever away is on. A later event of the same conversation ends the prompt through a file.
//
// An agent kills its hooks when it likes. So a relay is a detached process, and the hook that
// started it only carries the answer back.
//
// Each agent also has one detached watcher, which reports the status that its hooks write down. A working agent
// gets its messages from the hook of its next step, and an idle one from a listener.
package hook

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Call is one run of a hook.
type Call struct {
	Input
	// Raw is the first value on stdin, for the fields that Input lacks. Stdin has any values that follow.
	Raw            json.RawMessage
	Stdin          *json.Decoder
	Stdout, Stderr io.Writer
	// Follow says that all of the program's events are hooked, so that the end of a prompt is reported too.
	Follow bool
	// Listen says that the hook is only there to call [Agent.Wake].
	Listen bool
	State  State
	Origin Origin
}

// Origin is how things stood when the agent ran a hook. A detached process starts later, and has another parent.
type Origin struct {
	Agent          Process
	At             time.Time
	TranscriptSize int64
}

// Print writes a decision to stdout.
func (c Call) Print(decision any) error {
	encoder := json.NewEncoder(c.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(decision)
}

// Reader understands one program's hooks.
type Reader func(Call) (Event, error)

// Event is what a hook tells of a conversation. Any event also shows that the agent is no longer idle.
type Event struct {
	Conversation, Dir string
	Agent             Agent
	// Process is set where the program names its own. A hook that starts just as its agent is killed has another parent.
	Process Process
	// Ends returns what became of an earlier prompt, or nothing if it may still be showing.
	Ends func(key string) bridge.DeskOutcome
	// AddContext gives the model some text, where the event allows that.
	AddContext func(text string) error
	// Prompt is set when the agent now waits for a person.
	Prompt *Prompt
}

// EndsAll is an [Event.Ends] for every prompt.
func EndsAll(outcome bridge.DeskOutcome) func(string) bridge.DeskOutcome {
	return func(string) bridge.DeskOutcome { return outcome }
}

// EndsOnly is an [Event.Ends] for the prompts with one key.
func EndsOnly(key string, outcome bridge.DeskOutcome) func(string) bridge.DeskOutcome {
	return func(other string) bridge.DeskOutcome {
		if other != key {
			return ""
		}
		return outcome
	}
}

// Mode says how a hook can stay with its prompt.
type Mode int

const (
	// Blocking is for an agent that stands still until the hook returns. The hook waits only while away is on.
	Blocking Mode = iota
	// Concurrent is for an agent whose terminal stays in use. The hook waits as long as the prompt shows.
	Concurrent
	// Background is Concurrent for an agent that would stand still. The hook returns at once, and Deliver does without it.
	Background
	// Apart is Concurrent for a hook that a plugin has detached already, and so is its own relay.
	Apart
)

// Idle is the key of the prompt of an agent that has finished its turn.
const Idle = "idle"

// Prompt is something that an agent waits for at its terminal.
type Prompt struct {
	// Key tells it from the conversation's other prompts. It is made of letters and digits.
	Key      string
	Question bridge.Question
	Mode     Mode
	// ShowsAfter is set when the terminal shows a Blocking prompt once the hook has returned.
	ShowsAfter bool
	// Hidden is set when it shows nothing until then. A call that runs meanwhile is another, though it may have the same key.
	Hidden bool
	// Outcome, if set, looks for signs that the prompt has ended, which no event would bring in time.
	Outcome func() bridge.DeskOutcome

	// Deliver gives the agent the answer.
	Deliver func(context.Context, bridge.Result) error
	// SendOn is what Deliver does with the text of a reply, in an Idle prompt.
	SendOn func(ctx context.Context, text string) error
	// Stuck takes the place of Deliver, and tells the person why they cannot answer from where they are.
	Stuck string
	// ExitCode is the hook's, once Deliver has returned.
	ExitCode int
	// NoteLater is set when Deliver cannot carry a note with an Allow. The event that ends the prompt then does.
	NoteLater bool
	// Queued is set when Deliver only queues the answer. The event that ends the prompt shows that the agent has it.
	Queued bool
	// CallEnded is set when the desk may have allowed the call unseen. It reports whether the call has a result, which settles a Deny.
	CallEnded func() bool
}

// holdsTurn reports whether the prompt is the last chance to give the agent a message.
func (p Prompt) holdsTurn(a Agent) bool {
	return a.ID != "" && p.Key == Idle && p.Mode == Blocking && p.Deliver != nil
}

// fileKey is the key under which events find the prompt and its card.
func (p Prompt) fileKey() string {
	if p.Hidden {
		return "hidden"
	}
	return p.Key
}

// OnlyAtDesk is the usual [Prompt.Stuck].
const OnlyAtDesk = "This is showing in the agent's terminal, and can be answered only there."
