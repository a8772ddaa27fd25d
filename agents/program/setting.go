package program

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
	TurnedOff   = "askbridge is turned off in it"
	SelfAnswers = "it has no rule against running `askbridge answer`"
)

// Tools are those that the entry offers.
func Tools() []string { return []string{"ask_human", "resume_wait", "cancel_wait", "notify_human"} }

// PeopleOnly lists the askbridge commands with which an agent could answer its own question.
func PeopleOnly() []string { return []string{"answer", "inbox", "sign-in", "import", "export"} }

// Each returns a setting for each of the names.
func Each(names []string, setting func(name string) Setting) (all []Setting) {
	for _, name := range names {
		all = append(all, setting(name))
	}
	return all
}

// Everything is the Inherits of a program that passes on its whole environment.
func Everything(string) bool { return true }
