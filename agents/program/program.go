// Package program holds the types in which each agent program declares what it needs.
// Set-up, doctor and the console all read that one declaration.
package program

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/askbridge/askbridge/agents/hook"
)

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

	// Files are the places of its config, in the notation of [Expand]. One may also start with <app> or <zed>, which differ by system.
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

	// ShellMarks are the variables that it sets for the commands that it runs, as NAME or NAME=VALUE.
	ShellMarks []string
	// Watch is for a program that sends no cancel when it drops an MCP call. It returns a check for that,
	// or nil if the MCP client of that name is another program.
	Watch func(client, tool string, arguments []byte) (abandoned func() bool)

	// Hooks is nil for a program whose own prompts cannot be sent to askbridge.
	Hooks *Hooks
}

// HasHooks reports whether the program's own prompts can be sent to askbridge.
func (p Program) HasHooks() bool { return p.Hooks != nil }

// Expand returns the path that a place stands for. That starts with ~, or with a variable and
// its default, as in "${CODEX_HOME:-~/.codex}/config.toml".
func Expand(place, home string, getenv func(string) string) string {
	if variable, rest, ok := strings.Cut(strings.TrimPrefix(place, "${"), ":-"); ok {
		fallback, rest, _ := strings.Cut(rest, "}")
		if folder := getenv(variable); folder != "" {
			return filepath.Join(folder, rest)
		}
		place = fallback + rest
	}
	return filepath.Join(home, strings.TrimPrefix(place, "~"))
}

// Path is Expand for the user who runs this process.
func Path(place string) string {
	home, _ := os.UserHomeDir() // Without one, the path names no file.
	return Expand(place, home, os.Getenv)
}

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
	Name string
	// AllTools replaces a hook that a matcher has narrowed to some.
	AllTools bool
	// Waits says that the hook may wait for a person.
	Waits bool
	// Listens says that it runs with --listen, beside the event's other hook, for as long as the program allows.
	Listens bool
	// Keys are any more that its handler needs.
	Keys hook.Object
}

// Setting is one value in a program's config.
type Setting struct {
	// File is InEntry, InConfig, or another file in the notation of Program.Files.
	File  string
	Path  []string
	Value any
	// Listed says that Value is one item of the list at Path.
	Listed bool
	// Shorthand says that a single value on the way to Path stands for {"*": value}.
	Shorthand bool

	// Harm is what goes wrong without a setting, or with an obstacle.
	Harm string
	// Optional says that the agent can ask unattended all the same.
	Optional bool
}

// The places of a setting whose Path starts in askbridge's entry, and at the top of the file that holds the entry.
const (
	InEntry  = ""
	InConfig = "<config>"
)

// The harms that several programs share.
const (
	Prompts     = "it stops at the desk for leave to ask"
	Refuses     = "it refuses to ask"
	TurnedOff   = "askbridge is turned off in it"
	SelfAnswers = "it has no rule against running `askbridge answer`"
)

// Tools are those that the entry offers.
func Tools() []string { return []string{"ask_human", "resume_wait", "cancel_wait", "notify_human"} }

// PeopleOnly lists the askbridge commands with which an agent could answer its own question, speak as its user, or change who answers.
func PeopleOnly() []string {
	return []string{"answer", "inbox", "sign-in", "import", "export", "tell", "interrupt", "rename", "cover", "hand-over", "people", "keys", "invite", "join", "leave"}
}

// Each returns a setting for each of the names.
func Each(names []string, setting func(name string) Setting) (all []Setting) {
	for _, name := range names {
		all = append(all, setting(name))
	}
	return all
}

// Everything is the Inherits of a program that passes on its whole environment.
func Everything(string) bool { return true }
