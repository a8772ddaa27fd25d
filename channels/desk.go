package channels

import "github.com/askbridge/askbridge/bridge"

// canceled says how a wait closed with no answer from a channel.
func (l Language) canceled(w bridge.Wait) string {
	switch w.AtDesk {
	case bridge.DeskAllowed:
		return l.Say("outcome.desk_allowed")
	case bridge.DeskDenied:
		return l.Say("outcome.desk_denied")
	case bridge.DeskAnswered:
		return l.Say("outcome.desk_answered")
	case bridge.DeskContinued:
		return l.Say("outcome.desk_continued")
	default:
		return l.Say("outcome.canceled", l.actor(w.ClosedBy))
	}
}
