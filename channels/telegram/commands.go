package telegram

import (
	"context"
	"fmt"
	"strings"

	"github.com/askbridge/askbridge/channels"
)

// commandFormat matches "/name", "/name@bot", and either with arguments.
var commandFormat = channels.Pattern(`^/(\w+)(?:@(\w+))?(\s|$)`)

// command returns the name of the command in m, which is empty if it is for another bot.
func (l *listener) command(m *message) (name string, ok bool) {
	match := commandFormat().FindStringSubmatch(m.Text)
	if match == nil {
		return "", false
	}
	switch name, bot := strings.ToLower(match[1]), match[2]; {
	case bot != "" && !strings.EqualFold(bot, l.username):
		return "", true
	case name == "start", name == "help", name == "pending", name == "away":
		return name, true
	}
	// Touching a word such as /tmp in a card sends it, which must not answer. In a reply it is meant.
	return "help", m.private() && m.repliedTo() == nil && match[0] == m.Text
}

func (l *listener) onCommand(ctx context.Context, m *message, name string) error {
	if name == "" {
		return nil
	}
	here := l.chatsAt(m.address())
	if len(here) == 0 {
		l.rebuff(ctx, m.address(), l.setUp(m))
	}
	chats := l.admit(ctx, m, "", here...)
	if len(chats) == 0 {
		return nil
	}
	c := chats[0]
	switch name {
	case "pending":
		open, err := l.openIn(ctx, chats)
		if err != nil {
			return err
		}
		l.reply(ctx, c, m.address(), list(c, open))
		return nil
	case "away":
		return l.onAway(ctx, c, m)
	case "start":
		// Until now the bot may have been unable to write here.
		for _, c := range chats {
			if err := l.in.Redeliver(ctx, c.spec.Name); err != nil {
				return err
			}
		}
	}
	l.reply(ctx, c, m.address(), c.language.Say(
		"Your agents' questions arrive here. To answer one, tap a button or reply to it with text or images.\n\n"+
			"/pending lists the open questions.\n/away switches away on or off; /away on and /away off set it.\n/help shows this.",
		"智能体的问题会发到这里。点按按钮，或用文字、图片回复该问题即可作答。\n\n"+
			"/pending 列出待回答的问题。\n/away 切换离开模式；/away on 开启，/away off 关闭。\n/help 显示本说明。"))
	return nil
}

// setUp tells someone in a chat that no channel serves the ids that one would need.
func (l *listener) setUp(m *message) string {
	text := l.language.Say("This chat is not set up. Its settings would be:", "此会话尚未配置。对应的设置为：")
	text += fmt.Sprintf("\n\nchat_id = %d", m.Chat.ID)
	if topic := m.address().Topic; topic != 0 {
		text += fmt.Sprintf("\nthread_id = %d", topic)
	}
	if m.SenderChat == nil {
		text += fmt.Sprintf("\nallow = [%d]", m.From.ID)
	}
	return text
}

// list numbers the oldest of the open waits.
func list(c *channel, open []target) string {
	if len(open) == 0 {
		return c.language.Say("No question is waiting for an answer.", "当前没有等待回答的问题。")
	}
	var lines []string
	for i, t := range open[:min(len(open), maxListed)] {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, t.title()))
	}
	if more := len(open) - maxListed; more > 0 {
		lines = append(lines, c.language.Say("… and %d more.", "……另有 %d 个。", more))
	}
	return strings.Join(lines, "\n")
}
