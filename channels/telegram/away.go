package telegram

import (
	"context"
	"strings"
)

// toggle is what a bare /away has decided. An update that is tried again must not switch back.
type toggle struct {
	message address
	away    bool
}

// onAway sets away as m says, or else switches it, and says how it now stands.
func (l *listener) onAway(ctx context.Context, c *channel, m *message) error {
	var away bool
	switch strings.ToLower(strings.Join(strings.Fields(m.Text)[1:], " ")) {
	case "on":
		away = true
	case "off":
	case "":
		if l.lastToggle.message != m.address() {
			was, err := l.in.Away(ctx)
			if err != nil {
				return err
			}
			l.lastToggle = toggle{m.address(), !was}
		}
		away = l.lastToggle.away
	default:
		l.reply(ctx, c, m.address(), c.language.Say("Nothing changed. Send /away on, /away off, or /away alone to switch.",
			"未作更改。请发送 /away on、/away off，或只发送 /away 进行切换。"))
		return nil
	}
	if err := l.in.SetAway(ctx, away, c.actor(m.From)); err != nil {
		return err
	}
	text := c.language.Say("Away is off: agents' own prompts stay at the desk. /away turns it on.", "离开模式已关闭：智能体自身的提示留在电脑上。发送 /away 可开启。")
	if away {
		text = c.language.Say("Away is on: agents' own prompts are sent to you. /away turns it off.", "离开模式已开启：智能体自身的提示会发给你。发送 /away 可关闭。")
	}
	l.reply(ctx, c, m.address(), text)
	return nil
}
