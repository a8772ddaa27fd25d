// Package program holds the types in which each agent program declares what it needs.
// Set-up, doctor and the console all read that one declaration.
package program

import "time"

// EntryName is askbridge's key among a program's MCP servers.
const EntryName = "askbridge"

// A program that can wait for this long waits out a question's default time-out in one call, which costs its model nothing.
const (
	LongCall    = 24 * time.Hour
	LongTimeout = 25 * time.Hour
)

// Program says where an MCP client keeps its servers, and what it needs in order to ask unattended.
type Program struct {
	ID, Name string
	// Note is what its user must know once it is connected.
	Note string

	// Files are the places of its config. Each starts with ~ or with a <folder> that package agents knows.
	// The first that exists is used, then the first whose folder does, then the first.
	Files []string
	// Signs show that it is installed, as do its files and their folders.
	Signs []string
	// Unsure says that its versions differ on the place, so no folder is made for it.
	Unsure bool
	// Servers is the path of the table that holds the entry.
	Servers []string
	// Kind is the entry's "type". With "local", command is a list that holds the arguments too.
	Kind string

	Timeout Timeout
	// CallLimit is askbridge's limit under that time-out. Zero leaves it to what
	// `askbridge mcp` knows of the client's defaults.
	CallLimit time.Duration

	// Settings are what it needs beside the entry's command. Obstacles are what would stop it all the same.
	Settings, Obstacles []Setting
	// DenyFile is a file of askbridge's own that denies it the commands in PeopleOnly, and DenyText is what that holds.
	DenyFile, DenyText string

	// Inherits reports whether a variable of the user's shell reaches the servers that it starts. Nil means that none does.
	Inherits func(variable string) bool
	// Forward returns the setting that passes on any other by its name, if it has such a setting.
	Forward func(variable string) Setting

	// Adapt, if set, fits all this to the config as it stands, whose values get returns.
	Adapt func(get func(path ...string) any) Program

	// Hooks is nil for a program whose own prompts cannot be sent to askbridge.
	Hooks *Hooks
}

// HasHooks reports whether the program's own prompts can be sent to askbridge.
func (p Program) HasHooks() bool { return p.Hooks != nil }

// Timeout is an entry's key for how long the program waits for a tool, and what to raise it to.
type Timeout struct {
	Key        string
	Unit, Want time.Duration
}

// Of returns the length of time that an entry's value stands for, or zero.
func (t Timeout) Of(value any) time.Duration {
	switch n := value.(type) {
	case int64:
		return time.Duration(n) * t.Unit
	case float64:
		return time.Duration(n * float64(t.Unit))
	default:
		return 0
	}
}
