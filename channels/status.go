package channels

import (
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

func (l Layout) status(w bridge.Wait, partial bool) Text {
	switch w.Status {
	case bridge.Notified:
		return nil
	case bridge.Pending:
		var legend string
		if len(w.Question.Recommended) > 0 && !l.numbered(w.Question) {
			legend = l.starLegend()
		}
		return Literal(joinStrings("\n", l.presence(w), l.Language.rule(w.Quorum), l.deadline(w), legend, l.yesOrNo(w, partial), l.Hint), 0)
	case bridge.Answered:
		// The answer comes last, so that it is what a cut shortens.
		return Join("\n", Literal(l.Language.outcome(w, !l.Twin), Bold), l.answer(w))
	default:
		return Literal(l.Language.outcome(w, !l.Twin), Bold)
	}
}

func (l Layout) presence(w bridge.Wait) string {
	if w.StoppedWaiting() {
		return l.Language.Say("⚠ The agent stopped waiting. An answer is saved, and reaches it only if it asks again.",
			"⚠ 智能体已停止等待。回答会保存，只有它再次询问时才会收到。")
	}
	if !w.Gone() {
		return ""
	}
	return l.Language.Say("⚠ The agent has gone. Unless it returns, this closes at %s.",
		"⚠ 智能体已离开。若未返回，将于 %s 关闭。", timestamp(w.Presence.GraceEnds))
}

func (l Layout) deadline(w bridge.Wait) string {
	switch {
	case w.Frozen > 0:
		return l.Language.Say("⏸ The countdown is frozen, with %s left.", "⏸ 倒计时已暂停，剩余 %s。", l.duration(w.Frozen))
	case w.Deadline.IsZero():
		return l.Language.Say("⏳ No deadline: the agent waits for an answer.", "⏳ 没有截止时间，智能体会一直等待回答。")
	case w.Overtime.Length > 0:
		// No time is named, or the card would be redrawn twice in every round.
		return l.Language.Say("⏳ Open while the agent keeps asking. No answer is not approval.", "⏳ 智能体继续询问期间保持开放。未回答不代表同意。")
	default:
		return l.Language.Say("⏳ Expires at %s. No answer is not approval.", "⏳ 将于 %s 过期。未回答不代表同意。", timestamp(w.Deadline))
	}
}

// timestamp is absolute and names its zone, because a card is not redrawn as time passes.
func timestamp(t time.Time) string { return t.Local().Format("2006-01-02 15:04 MST") }

func (l Layout) duration(d time.Duration) string {
	switch minutes := int(d / time.Minute); {
	case minutes == 0:
		return l.Language.Say("%d s", "%d 秒", int(d/time.Second))
	case minutes < 60:
		return l.Language.Say("%d min", "%d 分钟", minutes)
	default:
		return l.Language.Say("%d h %d min", "%d 小时 %d 分钟", minutes/60, minutes%60)
	}
}

func (l Layout) answer(w bridge.Wait) Text {
	var chosen []string
	for _, choice := range w.Answer.Selected {
		chosen = append(chosen, l.label(w.Question, choice))
	}
	var images, refusal string
	switch n := len(w.Answer.Images); {
	case n == 1:
		images = l.Language.Say("🖼 1 image", "🖼 1 张图片")
	case n > 1:
		images = l.Language.Say("🖼 %d images", "🖼 %d 张图片", n)
	}
	switch {
	case len(chosen) > 0, !w.Denied():
	case w.Question.Permission:
		refusal = l.Language.Say("Denied, with this reason:", "已拒绝，理由如下：")
	default:
		refusal = l.Language.Say("This counts as no.", "此回答视为“否”。")
	}
	answer := joinStrings("\n", strings.Join(chosen, ", "), images, strings.TrimSpace(w.Answer.Text))
	return Join("\n", Literal(refusal, 0), Literal(answer, Quote))
}

// outcome says in one line how a closed wait ended. With progress, it also says how far an answer has got.
func (l Language) outcome(w bridge.Wait, progress bool) string {
	switch w.Status {
	case bridge.Answered:
		answered := l.verdict(w) + l.Say("Answered%s", "已回答%s", l.actor(w.ClosedBy))
		switch {
		case !progress:
			return answered
		case w.Collected():
			return answered + l.Say(" · received by the agent", " · 智能体已收到")
		case w.StoppedWaiting():
			return answered + l.Say(" · saved, but the agent stopped waiting", " · 已保存，但智能体已停止等待")
		}
		return answered + l.Say(" · saved", " · 已保存")
	case bridge.Expired:
		return l.Say("⌛ Expired with no answer. Nothing was approved.", "⌛ 已过期，无人回答。未批准任何操作。")
	case bridge.Canceled:
		if w.Withdrawn {
			return l.Say("↪ This channel has been removed from askbridge. Answer on another, or in the console.", "↪ 此渠道已从 askbridge 移除。请在其他渠道或控制台回答。")
		}
		return l.canceled(w)
	case bridge.Interrupted:
		return l.Say("⚠ Interrupted: the agent has gone. Nothing was approved.", "⚠ 已中断：智能体已离开。未批准任何操作。")
	default:
		return l.Say("This takes no answer.", "此消息无需回答。")
	}
}

// verdict starts the outcome of an answered wait. Only what is known not to be a no gets a tick.
func (l Language) verdict(w bridge.Wait) string {
	switch {
	case w.Withheld == bridge.DetailLink:
		return "📨 "
	case !w.Denied():
		return "✅ "
	case w.Question.Permission:
		return l.Say("❌ Denied · ", "❌ 已拒绝 · ")
	default:
		return l.Say("❌ No · ", "❌ 否 · ")
	}
}

func (l Language) actor(a bridge.Actor) string {
	switch by, via := Shorten(a.By, nameLength), Shorten(a.Via, nameLength); {
	case by != "" && via != "":
		return l.Say(" by %s via %s", "（%s，通过 %s）", by, via)
	case by != "":
		return l.Say(" by %s", "（%s）", by)
	case via != "":
		return l.Say(" via %s", "（通过 %s）", via)
	}
	return ""
}
