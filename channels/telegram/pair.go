package telegram

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/chat"
)

// pairing learns a person's id from their opening a link that holds a one-time code.
type pairing struct {
	bot    *bot
	isOurs func(ctx context.Context, waitID string) bool
	code   string
	offset int64
}

// pair checks a bot's token and returns its link.
func pair(ctx context.Context, route bridge.Route, isOurs func(context.Context, string) bool) (channels.Pairing, error) {
	p := &pairing{bot: route.Listener.(*bot), isOurs: isOurs, code: rand.Text()}
	ctx, cancel := context.WithTimeout(ctx, p.bot.timing.slack)
	defer cancel()
	name, err := p.bot.api.username(ctx)
	return channels.Pairing{Bot: "@" + name, Link: startLink(name, p.code), CheckInUse: p.CheckInUse, Poll: p.Poll}, err
}

// CheckInUse takes some seconds to make sure that the bot does not serve another machine.
// If it does, the error wraps [channels.ErrInUse].
func (p *pairing) CheckInUse(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, watchTime+p.bot.timing.slack)
	defer cancel()
	waiting, err := p.bot.watchForPoller(ctx)
	for _, u := range waiting {
		if err := p.checkOwner(ctx, u); err != nil {
			return err
		}
	}
	return err
}

// checkOwner refuses to go past an answer to another askbridge, which may only be asleep.
func (p *pairing) checkOwner(ctx context.Context, u update) error {
	var a chat.Action
	if u.Tap != nil {
		a, _ = parseAction(u.Tap.Data)
	} else if u.Message != nil && u.Message.ReplyTo != nil {
		a.WaitID = u.Message.ReplyTo.Keyboard.waitID()
	}
	if a.WaitID == "" || p.isOurs(ctx, a.WaitID) {
		return nil
	}
	return fmt.Errorf("telegram: this bot holds an answer for another askbridge, which pairing would lose "+
		"(if that one has gone for good, add the channel to the config file); give this askbridge a bot of its own, or %w", channels.ErrInUse)
}

// Poll waits up to hold for messages, and returns the person once one has sent the code in a private chat.
func (p *pairing) Poll(ctx context.Context, hold time.Duration) (person string, keys map[string]any, err error) {
	ctx, cancel := context.WithTimeout(ctx, hold+p.bot.timing.slack)
	defer cancel()
	updates, err := p.bot.api.updates(ctx, p.offset, hold)
	for _, raw := range updates {
		var u update
		if json.Unmarshal(raw, &u) == nil && isStart(u.Message) {
			m := u.Message
			if words := strings.Fields(m.Text); subtle.ConstantTimeCompare([]byte(words[len(words)-1]), []byte(p.code)) == 1 {
				// What came before is confirmed, so that it can answer nothing. The /start
				// itself is left to the new channel, which greets the person.
				p.offset = u.ID
				if _, err := p.bot.api.updates(ctx, p.offset, 0); err != nil {
					return "", nil, err
				}
				return m.From.name(), privateChat(m.From.ID), nil
			}
			// This is a courtesy, and pairing goes on without it.
			_ = p.bot.api.call(ctx, "sendMessage", params{"chat_id": m.Chat.ID, "text": p.bot.language.Say("telegram.not_paired")}, nil)
		}
		if err := p.checkOwner(ctx, u); err != nil {
			return "", nil, err
		}
		p.offset = u.ID + 1
	}
	return "", nil, err
}

// isStart reports whether m is /start in a private chat.
func isStart(m *message) bool {
	if m == nil || !m.private() {
		return false
	}
	match := commandFormat().FindStringSubmatch(m.Text)
	return match != nil && match[1] == "start"
}
