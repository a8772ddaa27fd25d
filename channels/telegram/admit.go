package telegram

import (
	"context"
	"slices"
	"strconv"

	"github.com/askbridge/askbridge/bridge"
)

// admit returns those of the chats in which m's sender may answer. If there are none, it logs a refusal.
func (l *listener) admit(ctx context.Context, m *message, waitID string, chats ...*channel) []*channel {
	admitted := slices.DeleteFunc(slices.Clone(chats), func(c *channel) bool { return !c.allows(m.From.ID) })
	switch {
	case len(chats) == 0:
		by := bridge.Actor{By: m.From.name(), User: strconv.FormatInt(m.From.ID, 10), Via: l.Name()}
		l.in.Refuse(ctx, "", by, "wrote in chat "+strconv.FormatInt(m.Chat.ID, 10)+", which no channel has as its chat_id")
	case m.SenderChat != nil:
		l.in.Refuse(ctx, waitID, chats[0].actor(m.From), "wrote anonymously")
		l.rebuff(ctx, m.address(), chats[0].language.Say("Not sent: I cannot tell who wrote this. Send it as yourself, not as the group or a channel.",
			"未发送：无法确认发送者。请以本人身份发送，而不是群组或频道。"))
		return nil
	case len(admitted) == 0:
		l.rebuff(ctx, m.address(), l.refuse(ctx, chats[0], waitID, m.From))
	}
	return admitted
}

// refuse logs that someone may not answer, and returns what to tell them. waitID may be empty.
func (l *listener) refuse(ctx context.Context, c *channel, waitID string, u user) string {
	l.in.Refuse(ctx, waitID, c.actor(u), "not in the channel's allow list")
	return c.language.Say("You may not answer here. To be allowed, have your id, %d, added to “allow”.",
		"你无权在此作答。如需作答，请将你的 ID %d 加入“allow”。", u.ID)
}
