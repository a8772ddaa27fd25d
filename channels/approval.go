package channels

import (
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// namesLength bounds a list of people.
const namesLength = 160

// Ruled reports whether only named people may answer w. A link names nobody, so it cannot.
func Ruled(w bridge.Wait) bool { return len(w.Quorum.Approvers) > 0 }

// rule says who may answer, and how many of them have said yes.
func (l Language) rule(q bridge.Quorum) string {
	switch {
	case len(q.Approvers) == 0:
		return ""
	case q.Needed > 1:
		return l.Say("👥 Only %s may answer. Approvals: %s.", "👥 仅 %s 可回答。已同意：%s。", l.names(q.Approvers), l.tally(q))
	default:
		return l.Say("👥 Only %s may answer.", "👥 仅 %s 可回答。", l.names(q.Approvers))
	}
}

func (l Language) tally(q bridge.Quorum) string {
	tally := l.Say("%d of %d", "%d/%d", len(q.Votes), q.Needed)
	if len(q.Votes) > 0 {
		tally += l.Say(" (%s)", "（%s）", l.names(q.Voters()))
	}
	return tally
}

func (l Language) names(people []string) string {
	return Shorten(strings.Join(people, l.Say(", ", "、")), namesLength)
}

// Counted is what to tell someone whose yes has left w open. It holds people's names, so escape it.
func (l Language) Counted(w bridge.Wait) string {
	return l.Say("👍 Your yes is counted: %s. The question stays open for the others.",
		"👍 已记录你的同意：%s。问题仍在等待其他人。", l.tally(w.Quorum))
}

// forbidden is what to tell someone whose answer to w the service has refused for good.
func (l Language) forbidden(w bridge.Wait, refusal *bridge.ForbiddenError) string {
	if l != Chinese {
		return "Not sent: " + refusal.Reason + "."
	}
	// The service gives its reason in English, so this names each that can apply to w.
	text := "未发送。"
	if Ruled(w) {
		text += "仅 " + l.names(w.Quorum.Approvers) + " 可回答，每人只计一次。"
	}
	if !Ruled(w) || w.Question.Permission || w.Withheld == bridge.DetailLink {
		text += "卡片未显示全部内容时，请打开链接或控制台再同意。"
	}
	return text
}

// yesOrNo says what a typed reply means on a card that asks yes or no, and where to allow one that cannot.
func (l Layout) yesOrNo(w bridge.Wait, partial bool) string {
	if !w.Question.IsYesNo() || !l.Replies {
		return ""
	}
	say := l.Language.Say
	other := say("Other text counts as no, with that reason.", "其他文字视为“否”，并作为理由。")
	switch {
	case l.Shared:
		other = say("Other text leaves this open.", "其他文字不会结束此问题。")
	case w.Question.Permission:
		other = say("Other text denies with that reason.", "其他文字即为拒绝，并作为理由。")
	}
	if !w.Question.Permission || !partial {
		return say("A reply of “yes” or “no” answers. ", "回复“是”或“否”即可作答。") + other
	}
	where := say("the askbridge console", "askbridge 控制台")
	if l.Page.Answers {
		where = say("the browser", "浏览器")
	}
	return say("This card does not show the whole, so it cannot allow: read and allow it in %s. A reply of “no” denies. ",
		"此卡片未显示全部内容，因此不能在此允许：请到%s中查看并允许。回复“否”即为拒绝。", where) + other
}

// withheld ends the body of a wait that the channel may not show in full.
func (l Layout) withheld(w bridge.Wait) Text {
	if w.Withheld == bridge.DetailFull {
		return nil
	}
	say := l.Language.Say
	where := Literal(say("Open the askbridge console to read it.", "请打开 askbridge 控制台查看。"), Italic)
	switch {
	case l.Page.URL == "":
	case l.Page.OnTap:
		where = Literal(say("Tap to read it.", "点按即可查看。"), Italic)
	default:
		where = Text{{Text: say("Read it here", "点此查看"), URL: l.Page.URL}}
	}
	return Join(" ", Literal(l.Language.KeptOff(), Italic), where)
}

// KeptOff says that a channel's detail setting has left something out.
func (l Language) KeptOff() string {
	return l.Say("🔒 The rest is kept off this service.", "🔒 其余内容不会发送到此服务。")
}
