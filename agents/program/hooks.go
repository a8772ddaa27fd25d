package program

import (
	"time"

	"github.com/askbridge/askbridge/agents/hook"
)

// Hooks says how a program comes to run `askbridge hook AGENT`, and how to read what it sends.
type Hooks struct {
	Agent string
	Read  hook.Reader
	// File is where the hooks go, and Note is what the user must know once they are there.
	File, Note string

	// Events are listed under "hooks" in File, each with a time-out in TimeoutUnit. Zero is seconds.
	Events      []Event
	TimeoutUnit time.Duration
	// Plugin is the whole of File, for a program that takes no such list. It is a script
	// in which the command is the array ["askbridge", "hook", "AGENT"].
	Plugin string
}

// Event is one of a program's hook events.
type Event struct {
	// Matcher narrows it to some tools.
	Name, Matcher string
	// Waits says that the hook may wait for a person.
	Waits bool
	// Keys are any more that its handler needs.
	Keys hook.Object
}
