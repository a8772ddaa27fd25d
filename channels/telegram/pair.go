package telegram

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/askbridge/askbridge/channels"
)

// Pairing learns a person's id from their opening a link that holds a one-time code.
// It polls the bot, so nothing else may. Its methods are not for concurrent use.
type Pairing struct {
	// Account is the bot's name as a [bridge.Listener], and Username its name for people.
	Account, Username string
	Link              string

	// Knows reports whether a wait is this server's. Set it before calling any method.
	Knows func(ctx context.Context, waitID string) bool

	bot    *bot
	code   string
	offset int64
}

// Person is who opened the link. Their private chat has the same id.
type Person struct {
	ID   int64
	Name string
}

// Pair checks a bot's token and returns its link. spec has a channel's keys, less chat_id.
func Pair(ctx context.Context, spec channels.Spec) (*Pairing, error) {
	decode := spec.Decode
	spec.Decode = func(into any) error {
		into.(*settings).ChatID = 1 // It stands in for the one to be learned.
		return decode(into)
	}
	route, err := NewOpener()(spec)
	if err != nil {
		return nil, err
	}
	b := route.Listener.(*bot)
	ctx, cancel := context.WithTimeout(ctx, b.timing.slack)
	defer cancel()
	var me user
	if err := b.api.call(ctx, "getMe", nil, &me); err != nil {
		return nil, err
	}
	code := rand.Text()
	return &Pairing{Account: b.Name(), Username: me.Username, Link: "https://t.me/" + me.Username + "?start=" + code, bot: b, code: code}, nil
}

// CheckRival takes some seconds to make sure that the bot does not serve another machine.
// If it does, the error wraps [channels.ErrRival].
func (p *Pairing) CheckRival(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, rivalWatch+p.bot.timing.slack)
	defer cancel()
	waiting, err := p.bot.watchForRival(ctx)
	for _, u := range waiting {
		if err := p.checkOwner(ctx, u); err != nil {
			return err
		}
	}
	return err
}

// checkOwner refuses to go past an answer to another askbridge, which may only be asleep.
func (p *Pairing) checkOwner(ctx context.Context, u update) error {
	if id := u.answeredWait(); id == "" || p.Knows(ctx, id) {
		return nil
	}
	return fmt.Errorf("telegram: this bot holds an answer for another askbridge, which pairing would lose "+
		"(if that one has gone for good, add the channel to the config file); give this askbridge a bot of its own, or %w", channels.ErrRival)
}

// Poll waits up to hold for messages, and returns the person once one has sent the
// code in a private chat. Until then it returns the zero Person. An error that wraps
// [channels.ErrRival] ends the pairing.
func (p *Pairing) Poll(ctx context.Context, hold time.Duration) (Person, error) {
	ctx, cancel := context.WithTimeout(ctx, hold+p.bot.timing.slack)
	defer cancel()
	updates, err := p.bot.api.updates(ctx, p.offset, hold)
	for _, raw := range updates {
		var u update
		if m := startIn(raw, &u); m != nil {
			if words := strings.Fields(m.Text); subtle.ConstantTimeCompare([]byte(words[len(words)-1]), []byte(p.code)) == 1 {
				// What came before is confirmed, so that it can answer nothing. The /start
				// itself is left to the new channel, which greets the person.
				p.offset = u.ID
				if _, err := p.bot.api.updates(ctx, p.offset, 0); err != nil {
					return Person{}, err
				}
				return Person{ID: m.From.ID, Name: m.From.name()}, nil
			}
			// This is a courtesy, and pairing goes on without it.
			_ = p.bot.api.call(ctx, "sendMessage", params{"chat_id": m.Chat.ID, "text": p.bot.language.Say("telegram.not_paired")}, nil)
		}
		if err := p.checkOwner(ctx, u); err != nil {
			return Person{}, err
		}
		p.offset = u.ID + 1
	}
	return Person{}, err
}

// startIn decodes an update into u, and returns its message if that is /start in a private chat.
func startIn(raw json.RawMessage, u *update) *message {
	if json.Unmarshal(raw, u) != nil || u.Message == nil || !u.Message.private() {
		return nil
	}
	if match := commandFormat().FindStringSubmatch(u.Message.Text); match == nil || match[1] != "start" {
		return nil
	}
	return u.Message
}
