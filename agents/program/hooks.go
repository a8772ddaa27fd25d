package program

// Hooks says where a program keeps its hooks, and which of its events `askbridge hook AGENT` takes.
type Hooks struct {
	File, Agent, Note string
	Events            []Event
}

// Event is one of a program's hook events. Matcher narrows it to some tools.
type Event struct{ Name, Matcher string }
