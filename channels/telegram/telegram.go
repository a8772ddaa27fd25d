// Package telegram shows waits as Telegram messages with buttons, and takes taps and
// replies as answers. It polls, so the server needs no public address.
//
// A channel writes one route's cards. A bot is the
// [bridge.Listener] for every channel that shares its token.
package telegram

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/internal/i18n"
)

const (
	defaultAPIURL = "https://api.telegram.org"

	// Telegram allows about a message a second in a chat, and 20 a minute in a group, burst included.
	burst            = 3
	privatePerMinute = 60
	groupPerMinute   = 20 - burst
	// It allows a bot 30 a second in all its chats.
	botBurst     = 10
	botPerMinute = (30 - botBurst) * 60

	// generalTopic is a forum's first topic, which is addressed by naming none.
	generalTopic = 1

	// Telegram shows these users as the sender of any anonymous admin's, or any channel's, message.
	anonymousAdmin = 1087968824
	channelSender  = 136817688
)

var tokenFormat = channels.Pattern(`^(\d{1,18}):([\w-]+)$`)

// settings are the keys of a Telegram channel's table.
type settings struct {
	Token    string  `toml:"token" secret:"true" required:"true"`
	ChatID   int64   `toml:"chat_id" required:"true"`
	Allow    []int64 `toml:"allow"`
	APIURL   string  `toml:"api_url"`
	ThreadID int64   `toml:"thread_id"`
	// MessagesPerMinute is nil for the default of the kind of chat.
	MessagesPerMinute *int `toml:"messages_per_minute"`
}

func (s settings) group() bool { return s.ChatID < 0 }

// admit adds the configured people to those who may answer. A private chat's user
// may too, unless allow says who.
func (s *settings) admit(people []string) error {
	if len(s.Allow) == 0 && s.ChatID > 0 {
		s.Allow = []int64{s.ChatID}
	}
	for _, person := range people {
		id, err := strconv.ParseInt(person, 10, 64)
		if err != nil || !personal(id) {
			return errors.New("telegram, under [people], must be a person's user id, which is a positive number")
		}
		s.Allow = append(s.Allow, id)
	}
	return nil
}

func personal(id int64) bool { return id > 0 && id != anonymousAdmin && id != channelSender }

func (s settings) check() error {
	_, isURL := channels.WebURL(s.APIURL)
	switch {
	case !tokenFormat().MatchString(s.Token):
		return errors.New("token must be what @BotFather gave you: digits, a colon, then letters and digits")
	case s.ChatID == 0:
		return errors.New("chat_id is required: your user id for a private chat, or a group's negative id")
	case s.group() && len(s.Allow) == 0:
		return errors.New("allow is required in a group: list the user ids of the people who may answer, or give theirs under [people]")
	case slices.ContainsFunc(s.Allow, func(id int64) bool { return !personal(id) }):
		return errors.New("allow must hold people's user ids; a group, a channel or an anonymous admin cannot answer")
	case s.ThreadID < 0:
		return errors.New("thread_id must be a topic's id, or left out")
	case s.MessagesPerMinute != nil && *s.MessagesPerMinute < 0:
		return errors.New("messages_per_minute must be positive, or 0 for no limit")
	case !isURL || strings.ContainsAny(s.APIURL, "?#"):
		return errors.New("api_url must be an http or https address, such as " + defaultAPIURL)
	}
	return nil
}

// NewOpener returns the opener for one set of routes; use a new one when the set
// changes. Its routes that share a token share one Listener, because Telegram lets
// only one poller have a bot.
func NewOpener() channels.Opener { return newOpener(defaultTiming()) }

func newOpener(t timing) channels.Opener {
	var mu sync.Mutex
	bots := map[int64]*bot{}
	return func(spec channels.Spec) (bridge.Route, error) {
		s := settings{APIURL: defaultAPIURL}
		if err := spec.Decode(&s); err != nil {
			return bridge.Route{}, err
		}
		s.Token, s.APIURL = strings.TrimSpace(s.Token), strings.TrimRight(strings.TrimSpace(s.APIURL), "/")
		if err := s.admit(spec.People); err != nil {
			return bridge.Route{}, err
		}
		if err := s.check(); err != nil {
			return bridge.Route{}, err
		}
		spec.Logger = cmp.Or(spec.Logger, slog.New(slog.DiscardHandler))
		digits, secret, _ := strings.Cut(s.Token, ":")
		id := number(digits)

		mu.Lock()
		defer mu.Unlock()
		b := bots[id]
		if b == nil {
			client, err := spec.HTTPClient()
			if err != nil {
				return bridge.Route{}, err
			}
			b = &bot{id: id, timing: t, language: spec.Language, log: spec.Logger, proxy: spec.Proxy, pacer: channels.NewPacer(botPerMinute, botBurst), moves: map[int64]int64{}}
			b.api = &api{base: s.APIURL, token: s.Token, client: client, secrets: channels.Secrets{s.Token, secret}}
			bots[id] = b
		} else if b.api.token != s.Token || b.api.base != s.APIURL {
			return bridge.Route{}, fmt.Errorf("token and api_url must be the same in every channel of bot %d", id)
		}
		c := newChannel(spec, s, b)
		b.add(c)
		route := bridge.Route{Channel: c, Listener: b, Spare: c.pacer.Spare, LeadsOn: true}
		if hasLink(s.ChatID) {
			route.Locate = c.locate
		}
		if !s.group() {
			route.Reader = strconv.FormatInt(s.ChatID, 10)
		}
		return route, nil
	}
}

// bot is one Telegram account, and the chats that it serves.
type bot struct {
	id     int64
	api    *api
	proxy  string
	pacer  *channels.Pacer
	timing timing
	// language is for people in no chat of ours.
	language i18n.Language
	log      *slog.Logger

	topics topicList

	mu    sync.Mutex
	chats []*channel
	moves map[int64]int64
}

// Name holds the bot's id, which is public, and not the rest of its token.
func (b *bot) Name() string { return "telegram:" + strconv.FormatInt(b.id, 10) }

// add serves c, in place of any chat of the same name.
func (b *bot) add(c *channel) {
	b.mu.Lock()
	defer b.mu.Unlock()
	c.topics.Store(&b.topics)
	b.chats = append(slices.DeleteFunc(b.chats, func(old *channel) bool { return old.spec.Name == c.spec.Name }), c)
}

// Update serves the chats of next in place of its own, and goes on polling.
func (b *bot) Update(next bridge.Listener) bool {
	n, ok := next.(*bot)
	if !ok || n.api.token != b.api.token || n.api.base != b.api.base || n.proxy != b.proxy || n.language != b.language {
		return false
	}
	chats := n.all()
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, c := range chats {
		c.topics.Store(&b.topics)
		for from, to := range b.moves {
			c.move(from, to)
		}
	}
	b.chats = chats
	return true
}

// moveChats follows a group that has become a supergroup, in the chats that the bot serves now or later.
func (b *bot) moveChats(from, to int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.moves[from] = to
	for _, c := range b.chats {
		c.move(from, to)
	}
}

func (b *bot) all() []*channel {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.chats)
}

// chatsAt returns the routes that post where a message is: those of its topic, or else those of its chat that name none.
func (b *bot) chatsAt(a address) []*channel {
	if opener := b.topics.at(a).Route; opener != "" {
		return slices.DeleteFunc(b.all(), func(c *channel) bool { return c.spec.Name != opener || c.home().Chat != a.Chat })
	}
	in := func(topic int64) []*channel {
		return slices.DeleteFunc(b.all(), func(c *channel) bool { return c.home() != address{Chat: a.Chat, Topic: topic} })
	}
	if chats := in(a.Topic); len(chats) > 0 {
		return chats
	}
	return in(0)
}
