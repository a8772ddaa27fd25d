package telegram

import (
	"context"

	"github.com/askbridge/askbridge/channels/chat"
)

// onTap acknowledges a tap, and only after its effect is stored.
func (l *listener) onTap(ctx context.Context, t *tap) error {
	a, ok := parseAction(t.Data)
	if !ok || t.Message == nil {
		l.toast(ctx, t, l.language.Say("chat.unknown_button"), true)
		return nil
	}
	verbs := map[verb]chat.Verb{choose: chat.Choose, tick: chat.Tick, untick: chat.Untick, done: chat.Done, extend: chat.Extend, assign: chat.Assign}
	tapped := chat.Tap{
		Action: chat.Action{Verb: verbs[a.verb], WaitID: a.waitID, Option: a.option},
		From:   t.From.person(), On: t.Message.address().common(), Routes: l.routes(l.chatsAt(t.Message.address())), Source: "tap:" + t.ID,
	}
	// The bot asked "which?" in reply to the person's message, so the tap brings that along.
	if typed := t.Message.ReplyTo; a.verb == assign && typed != nil {
		tapped.Quoted = new(l.translate(typed))
		tapped.Message = tapped.Quoted.Source
	}
	outcome, err := l.conversation.Tap(ctx, tapped)
	if err == nil {
		l.toast(ctx, t, outcome.Text, outcome.Alert)
	}
	return err
}
