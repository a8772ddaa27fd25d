package telegram

import (
	"log/slog"
	"slices"
	"strconv"
	"sync"

	"github.com/askbridge/askbridge/internal/i18n"
)

// bot is one Telegram account, and the chats that it serves.
type bot struct {
	id     int64
	api    *api
	timing timing
	// language is for people in no chat of ours.
	language i18n.Language
	log      *slog.Logger

	mu    sync.Mutex
	chats []*channel
}

// Name holds the bot's id, which is public, and not the rest of its token.
func (b *bot) Name() string { return "telegram:" + strconv.FormatInt(b.id, 10) }

// add serves c, in place of any chat of the same name.
func (b *bot) add(c *channel) {
	b.mu.Lock()
	defer b.mu.Unlock()
	c.refPrefix = strconv.FormatInt(b.id, 10) + ":"
	b.chats = append(slices.DeleteFunc(b.chats, func(old *channel) bool { return old.spec.Name == c.spec.Name }), c)
}

func (b *bot) all() []*channel {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.chats)
}

// chatsAt returns the routes that post where a message is: those of its topic, or else those of its chat that name none.
func (b *bot) chatsAt(a address) []*channel {
	in := func(topic int64) []*channel {
		return slices.DeleteFunc(b.all(), func(c *channel) bool { return c.home() != address{Chat: a.Chat, Topic: topic} })
	}
	if chats := in(a.Topic); len(chats) > 0 {
		return chats
	}
	return in(0)
}
