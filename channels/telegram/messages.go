package telegram

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/chat"
)

// commandFormat matches "/name", "/name@bot", and either with arguments.
var commandFormat = channels.Pattern(`^/(\w+)(?:@(\w+))?(\s|$)`)

func (l *listener) onMessage(ctx context.Context, m *message) error {
	msg := l.translate(m)
	if taken, err := l.conversation.Pair(ctx, msg); taken {
		return err
	}
	match := commandFormat().FindStringSubmatch(m.Text)
	if match != nil && !m.has("forward_origin") {
		name, bot := strings.ToLower(match[1]), match[2]
		if bot != "" && !strings.EqualFold(bot, l.username) {
			return nil
		}
		// Touching a word such as /tmp in a card sends it, which must not answer. In a reply it is meant.
		// So is "/help returns a 500".
		answers := msg.ReplyTo != nil && msg.ReplyTo.FromBot && bot == "" && !chat.Takes(name, m.Text[len(match[0]):])
		if chat.IsCommand(name) && !answers || m.private() && m.repliedTo() == nil && match[0] == m.Text {
			if len(msg.Routes) == 0 {
				l.tellUnauthorized(ctx, m.address(), card.Literal(l.conversation.WithPairingHint(l.language, msg, l.setUp(m)), 0))
			}
			msg.Text = m.Text[len(match[0]):]
			return l.conversation.Command(ctx, name, msg)
		}
	}
	_, err := l.conversation.Receive(ctx, msg)
	return err
}

// translate returns m as the conversation takes it.
func (l *listener) translate(m *message) chat.Message {
	msg := chat.Message{
		At: m.address().common(), Source: m.address().source(), From: m.From.person(), SentAt: time.Unix(m.raw.Get("date").Int(), 0),
		Private: m.private(), Anonymous: m.anonymous(), Routes: l.routes(l.chatsAt(m.address())),
		Length: channels.UTF16Len(m.Text), Album: m.raw.Get("media_group_id").Str, AgentID: l.topics.at(m.address()).AgentID,
	}
	language := l.language
	if len(msg.Routes) > 0 {
		language = msg.Routes[0].Language
	}
	msg.Text, msg.LeftOut = m.markdown(language)
	msg.Files = m.files()
	if quoted := m.repliedTo(); quoted != nil {
		// A quoted message may not say which topic it is in.
		at := m.address()
		at.Message = quoted.ID
		msg.ReplyTo = &chat.Quote{At: at.common(), FromBot: quoted.From.ID == l.id, Own: quoted.From.ID == m.From.ID, WaitID: func(context.Context) (string, error) {
			return quoted.Keyboard.waitID(), nil
		}}
		if msg.ReplyTo.FromBot {
			msg.ReplyTo.Voice = quoted.Keyboard.voiceNote()
		}
	} else if m.has("external_reply") {
		msg.ReplyTo = &chat.Quote{}
	}
	return msg
}

// source identifies a message as the carrier of an answer.
func (a address) source() string { return "message:" + a.ref() }

func (u user) person() chat.Person {
	return chat.Person{ID: strconv.FormatInt(u.ID, 10), Name: u.name()}
}

// setUp tells someone in a chat that no channel serves the ids that one would need.
func (l *listener) setUp(m *message) string {
	text := l.language.Say("telegram.not_set_up")
	text += fmt.Sprintf("\n\nchat_id = %d", m.Chat.ID)
	if topic := m.address().Topic; topic != 0 {
		text += fmt.Sprintf("\nthread_id = %d", topic)
	}
	if !m.anonymous() {
		text += fmt.Sprintf("\nallow = [%d]", m.From.ID)
	}
	return text
}

// onTap acknowledges a tap, and only after its effect is stored.
func (l *listener) onTap(ctx context.Context, t *tap) error {
	a, ok := parseTap(t.Data)
	if !ok || t.Message == nil {
		l.toast(ctx, t, l.language.Say("chat.unknown_button"), true)
		return nil
	}
	tapped := chat.Tap{
		Action: a, From: t.From.person(), On: t.Message.address().common(), Routes: l.routes(l.chatsAt(t.Message.address())), Source: "tap:" + t.ID,
	}
	// The bot asked "which?" in reply to the person's message, so the tap brings that along.
	if typed := t.Message.ReplyTo; (a.Verb == chat.Assign || a.Verb == chat.Send) && typed != nil {
		tapped.Quoted = new(l.translate(typed))
		tapped.Message = tapped.Quoted.Source
	}
	outcome, err := l.conversation.Tap(ctx, tapped)
	if err == nil {
		l.toast(ctx, t, outcome.Text, outcome.Alert)
	}
	return err
}
