package hook

import (
	"context"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Agent is what an event tells of its agent, and the ways in which it can be spoken to.
type Agent struct {
	// ID is [bridge.Asker.Conversation]. A subagent has its parent's.
	ID string
	// Subagent is set for an event of one. It changes no state and takes no message, but an interrupt stops it too.
	Subagent bool
	// Delegates is for a program whose events name no subagent. It is 1 as a call that runs one
	// starts, and -1 as it ends. Every event in between is taken for a subagent's.
	Delegates int

	// State is empty if the event does not show it. At is when it did, if that was before the hook started.
	State bridge.AgentState
	At    time.Time
	// Begins is set when a turn begins, and Task is then what it was asked.
	Begins            bool
	Task, LastMessage string
	// Wakes is read when a turn begins or ends. It says that a listener can wake the agent.
	Wakes bool
	// Observe, if set, returns the state as the program itself has noted it, for the changes that bring no event.
	Observe func() (bridge.AgentState, time.Time)
	// Shared is set where one process has many conversations. Call has the arguments of an askbridge tool that
	// this one is about to call. It is needed there, and for a subagent.
	Shared bool
	Call   []byte

	// Step is set when the model will read what [Event.AddContext] is given before it acts again.
	Step bool
	// Halt stops the agent, and leaves it a text. HaltEnds says that the turn then ends with no event.
	// Where there is only Step, the model is told to stop. Either way, Halt refuses each later call of the turn.
	Halt     func(text string) error
	HaltEnds bool

	// Wake starts a turn with a text, and returns nil once the agent has that. A listener calls it: a hook
	// run with --listen, or the watcher if Detached is set. A listener that has Halt too need not wait for the turn to end.
	Wake     func(ctx context.Context, text string) error
	Detached bool
	// ExitCode is the listening hook's, once Wake has returned.
	ExitCode int
}

// caller is enough for the server to know the agent by.
func (a Agent) caller() bridge.Asker { return bridge.Asker{Conversation: a.ID} }
