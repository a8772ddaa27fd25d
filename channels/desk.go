package channels

import "github.com/askbridge/askbridge/bridge"

// canceled says how a wait closed with no answer from a channel.
func (l Language) canceled(w bridge.Wait) string {
	switch w.AtDesk {
	case bridge.DeskAllowed:
		return l.Say("🖥 Answered at the desk: allowed", "🖥 已在终端回答：允许")
	case bridge.DeskDenied:
		return l.Say("🖥 Answered at the desk: denied", "🖥 已在终端回答：拒绝")
	case bridge.DeskAnswered:
		return l.Say("🖥 Answered at the desk", "🖥 已在终端回答")
	case bridge.DeskContinued:
		return l.Say("🖥 Continued at the desk", "🖥 已转到终端继续")
	default:
		return l.Say("🚫 Canceled%s", "🚫 已取消%s", l.actor(w.ClosedBy))
	}
}
