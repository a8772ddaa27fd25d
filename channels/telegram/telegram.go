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
)

const (
	defaultAPIURL = "https://api.telegram.org"

	// Telegram allows about a message a second in a chat, and 20 a minute in a group, burst included.
	burst            = 3
	privatePerMinute = 60
	groupPerMinute   = 20 - burst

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
	o := &opener{timing: t, bots: map[int64]*bot{}}
	return o.open
}

type opener struct {
	timing timing

	mu   sync.Mutex
	bots map[int64]*bot
}

func (o *opener) open(spec channels.Spec) (bridge.Route, error) {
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
	b, err := o.bot(spec, s)
	if err != nil {
		return bridge.Route{}, err
	}
	c := newChannel(spec, s, b.api)
	b.add(c)
	route := bridge.Route{Channel: c, Listener: b, Spare: c.pacer.Spare}
	if !s.group() {
		route.Reader = strconv.FormatInt(s.ChatID, 10)
	}
	return route, nil
}

// bot returns the bot that a token belongs to, which its first route makes.
func (o *opener) bot(spec channels.Spec, s settings) (*bot, error) {
	digits, secret, _ := strings.Cut(s.Token, ":")
	id, _ := strconv.ParseInt(digits, 10, 64) // tokenFormat admits nothing else

	o.mu.Lock()
	defer o.mu.Unlock()
	if b := o.bots[id]; b != nil {
		if b.api.token != s.Token || b.api.base != s.APIURL {
			return nil, fmt.Errorf("token and api_url must be the same in every channel of bot %d", id)
		}
		return b, nil
	}
	client, err := spec.HTTPClient()
	if err != nil {
		return nil, err
	}
	o.bots[id] = &bot{
		id:     id,
		api:    &api{base: s.APIURL, token: s.Token, client: client, secrets: channels.Secrets{s.Token, secret}},
		timing: o.timing, language: spec.Language, log: spec.Logger,
	}
	return o.bots[id], nil
}
