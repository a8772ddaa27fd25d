package chat

import (
	"errors"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// Outcome is what to tell a person about their tap or message. Text holds people's names, so escape it.
type Outcome struct {
	Text string
	// Taken is set when an answer or a vote is stored.
	Taken bool
	// Alert is set when the card will not tell them, so they must read Text.
	Alert bool
}

// saved confirms the answer that has closed t's wait. A no never wears a tick.
func (t target) saved() Outcome {
	if t.wait.Denied() {
		return Outcome{Taken: true, Text: t.say("Saved as a no.", "已保存为“否”。")}
	}
	return Outcome{Taken: true, Text: t.say("✅ Saved.", "✅ 已保存。")}
}

// outcome puts the result of an answer into words. An error that is the store's is returned.
func (t target) outcome(err error) (Outcome, error) {
	w := t.wait.For(t.Name)
	switch {
	case err == nil && w.Open():
		return Outcome{Taken: true, Alert: true, Text: t.language().Counted(w)}, nil
	case err == nil:
		return t.saved(), nil
	case errors.Is(err, bridge.ErrNotFound):
		return Outcome{Alert: true, Text: unknownWait(t.language())}, nil
	}
	if text, refused := t.language().Refusal(w, err); refused {
		return Outcome{Alert: true, Text: text}, nil
	}
	return Outcome{}, err
}

func unknownWait(l channels.Language) string {
	return l.Say("Not sent: this question is not known here. It is too old, its channel was removed, or another askbridge uses the same bot.",
		"未发送：找不到此问题。它可能已过保留期，其频道已被移除，或另一个 askbridge 正在使用同一机器人。")
}

// NotSavedYet is for someone whose message or tap will be tried again until the store takes it.
func NotSavedYet(l channels.Language) string {
	return l.Say("Not saved yet: askbridge cannot write to its store. It keeps trying; if the card does not change, answer again.",
		"尚未保存：askbridge 无法写入存储，正在重试。若卡片没有变化，请重新回答。")
}

// NotConfirmed is for someone who has to try again themselves.
func NotConfirmed(l channels.Language) string {
	return l.Say("Not confirmed: askbridge cannot write to its store. Please try again in a moment.", "未确认：askbridge 无法写入存储，请稍后重试。")
}

func notSent(r Route, problems []string) string {
	return r.say("Not sent, so the question is still open. I can pass on only text and images, and not:",
		"未发送，问题仍待回答。只能转交文字和图片，无法转交：") + bullets(problems)
}

func bullets(lines []string) string { return "\n• " + strings.Join(lines, "\n• ") }
