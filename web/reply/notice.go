package reply

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

// notice is a state of affairs, in a few words and then in full.
type notice struct{ title, detail string }

// deadline says what happens if nobody answers. It gives the time as well as
// the time left, because the page does not count down.
func (p *page) deadline() string {
	w := p.wait
	switch {
	case w.Gone() && (w.Deadline.IsZero() || w.Presence.GraceEnds.Before(w.Deadline)):
		return p.say("The agent has gone. Unless it returns, this closes in %s (%s) with nothing approved.",
			"智能体已离开。若未返回，将在 %s后（%s）关闭，不批准任何操作。", p.span(w.Presence.GraceEnds.Sub(p.now)), p.clock(w.Presence.GraceEnds))
	case w.StoppedWaiting():
		return p.say("The agent stopped waiting. An answer is saved, and reaches it only if it asks again.",
			"智能体已停止等待。回答会保存，只有它再次询问时才会收到。")
	case w.Frozen > 0:
		return p.say("The countdown is frozen, with %s left.", "倒计时已暂停，剩余 %s。", p.span(w.Frozen))
	case w.Deadline.IsZero():
		return p.say("No deadline: the agent waits for an answer.", "没有截止时间，智能体会一直等待回答。")
	default:
		return p.say("Expires in %s (%s). No answer is not approval.", "%s后过期（%s）。未回答不代表同意。",
			p.span(w.Deadline.Sub(p.now)), p.clock(w.Deadline))
	}
}

// rule says who may answer and who has said yes, or is empty when there is no rule.
func (p *page) rule() string {
	q := p.wait.Quorum
	names := func(people []string) string { return strings.Join(people, p.say(", ", "、")) }
	if len(q.Approvers) == 0 {
		return ""
	}
	rule := p.say("Only %s may answer, from their own chat account or with their own key.",
		"仅 %s 可回答，且须使用本人的聊天账号或密钥。", names(q.Approvers))
	switch {
	case len(q.Votes) > 0:
		rule += p.say(" Approvals: %d of %d (%s).", "已同意：%d/%d（%s）。", len(q.Votes), q.Needed, names(q.Voters()))
	case q.Needed > 1:
		rule += p.say(" Approvals: 0 of %d.", "已同意：0/%d。", q.Needed)
	}
	return rule
}

// outcome says how a closed wait ended.
func (p *page) outcome() notice {
	nothing := p.say("Nothing was approved.", "未批准任何操作。")
	switch w := p.wait; {
	case w.Status == bridge.Expired:
		return notice{p.say("Expired with no answer", "已过期，无人回答"), nothing}
	case w.AtDesk == bridge.DeskAllowed:
		return notice{title: p.say("Answered at the desk: allowed", "已在终端回答：允许")}
	case w.AtDesk == bridge.DeskDenied:
		return notice{title: p.say("Answered at the desk: denied", "已在终端回答：拒绝")}
	case w.AtDesk != "":
		return notice{title: p.say("Continued at the desk", "已转到终端继续")}
	case w.Status == bridge.Canceled:
		return notice{p.say("Canceled", "已取消"), nothing}
	case w.Status == bridge.Interrupted:
		return notice{p.say("Interrupted: the agent has gone", "已中断：智能体已离开"), nothing}
	case w.Status == bridge.Notified:
		return notice{title: p.say("This message takes no answer", "此消息无需回答")}
	case p.following && w.Collected():
		return notice{p.say("Received by the agent", "智能体已收到"), p.say("You can close this page.", "可以关闭此页面了。")}
	case p.following:
		return notice{p.say("Saved", "已保存"), p.say("The agent gets it when it next checks in, even if you close this page.",
			"智能体下次查看时即可收到，关闭此页面也不受影响。")}
	case w.Collected():
		return notice{p.say("Already answered", "已有人回答"), p.say("Received by the agent.", "智能体已收到。")}
	default:
		return notice{p.say("Already answered", "已有人回答"), p.say("Saved. The agent has yet to collect it.", "已保存，智能体尚未取走。")}
	}
}

// closedBy says who closed the wait, where and when.
func (p *page) closedBy() string {
	by, via := p.wait.ClosedBy.By, p.wait.ClosedBy.Via
	if by != "" {
		by = p.say("By %s", "来自 %s", by)
	}
	if via != "" {
		via = p.say("via %s", "通过 %s", via)
	}
	return join(" · ", join(p.say(" ", "，"), by, via), p.clock(p.wait.ClosedAt))
}

// explain says why a request failed, and what to do about it.
func (p *page) explain(err error) *notice {
	undelivered := p.say("Not delivered", "未送达")
	switch refusal := rest.Translate(err); {
	case errors.Is(err, bridge.ErrNotFound):
		return &notice{p.say("This link leads nowhere", "链接无效"),
			p.say("It is incomplete, or its question is no longer kept. Open it again from the message that brought it.",
				"链接不完整，或对应的问题已不再保留。请从原消息重新打开。")}
	case refusal.HTTPStatus >= http.StatusInternalServerError:
		// The cause may name the store's address, which is not for whoever has a link.
		return p.explainOutage()
	case p.link.ReadOnly:
		return &notice{title: undelivered}
	case refusal.HTTPStatus == http.StatusRequestEntityTooLarge:
		return &notice{undelivered, p.say("That was too much to send at once. Send fewer or smaller images, or less text.",
			"内容太大，无法一次发送。请减少图片或文字。")}
	case len(p.refused) > 0 && refusal.Field == "images":
		return &notice{undelivered, p.say("Attach another image, or answer without one.", "请换一张图片，或不带图片回答。")}
	case refusal.Field == "message" && strings.TrimSpace(p.typed()) == "":
		return &notice{undelivered, p.say("The answer was empty.", "回答是空的。")}
	default:
		return &notice{undelivered, p.say("The answer's %v.", "回答有误：%v。", err)}
	}
}

func (p *page) explainOutage() *notice {
	detail := p.say("The server cannot reach its store. Try again in a moment.", "服务器暂时无法访问存储，请稍后重试。")
	switch {
	case p.unsent == nil:
		return &notice{p.say("Unavailable for now", "暂时不可用"), detail}
	case p.found():
		// A write that failed may have landed all the same. Sending it again is safe.
		return &notice{p.say("Not confirmed as delivered", "未能确认送达"), detail}
	default:
		return &notice{p.say("Not delivered", "未送达"), detail}
	}
}

func (p *page) explainDraft() *notice {
	return &notice{p.say("Not sent yet", "尚未发送"), p.say("The store is back. Send your answer again.", "存储已恢复，请重新发送回答。")}
}

func (p *page) span(d time.Duration) string {
	switch minutes := int(d.Round(time.Minute) / time.Minute); {
	case d < time.Minute:
		return p.say("%d s", "%d 秒", int(max(d, 0)/time.Second))
	case minutes < 120:
		return p.say("%d min", "%d 分钟", minutes)
	case minutes < 48*60:
		return p.say("%d h", "%d 小时", minutes/60)
	default:
		return p.say("%d days", "%d 天", minutes/(24*60))
	}
}

// clock names the server's zone, since a page with no script cannot know the reader's.
func (p *page) clock(t time.Time) string {
	t = t.In(p.now.Location())
	if t.Format(time.DateOnly) == p.now.Format(time.DateOnly) {
		return t.Format("15:04 MST")
	}
	return t.Format(p.say("Jan 2, 15:04 MST", "1月2日 15:04 MST"))
}
