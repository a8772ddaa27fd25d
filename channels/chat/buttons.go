package chat

import "cmp"

// The verbs of buttons that are on no card.
const (
	// Show brings up the wait's card.
	Show Verb = iota + 100
	// These three are about the voice note Action.Message.
	SendWords
	SendAudio
	ListenAgain
	// The rest are about Action.AgentID. Send gives it the kept Action.Message.
	Send
	ShowAgent
	Interrupt
	Rename
	OpenTopic
	RevokeAll
)

// verbNames returns what stands for each of those in a button. Buttons outlive the process, so these never change.
func verbNames() map[Verb]string {
	return map[Verb]string{
		SendWords: "words", SendAudio: "audio", ListenAgain: "listen",
		Show: "show", Send: "send", ShowAgent: "agent", Interrupt: "stop", Rename: "rename", OpenTopic: "topic", RevokeAll: "revoke",
	}
}

// Name returns the action's verb as a word, and the id that it is about. The word is empty for a card's verb.
func (a Action) Name() (verb, id string) {
	return verbNames()[a.Verb], cmp.Or(a.AgentID, a.WaitID, a.Message)
}

// NamedAction is the reverse of [Action.Name].
func NamedAction(verb, id string) (_ Action, ok bool) {
	for v, name := range verbNames() {
		switch {
		case name != verb || id == "":
		case v == Show:
			return Action{Verb: v, WaitID: id}, true
		case v.AboutVoice():
			return Action{Verb: v, Message: id}, true
		default:
			return Action{Verb: v, AgentID: id}, true
		}
	}
	return Action{}, false
}

// Rows returns the response's buttons, row by row.
func (r Response) Rows() (rows [][]Button) {
	for _, b := range r.Buttons {
		if !b.Beside || rows == nil {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], b)
	}
	return rows
}
