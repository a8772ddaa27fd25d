// Package slack shows waits as Block Kit cards, and takes their answers over
// Socket Mode, which needs no public address.
//
// A channel posts and redraws the cards of one route. A listener holds the socket
// of one Slack app, for every route that uses that app.
package slack

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// Slack's rates a minute. Posts are counted for each channel, and the rest for the app.
const (
	postRate  = 60
	tier3Rate = 50
	burst     = 3
)

const findPerson = `open the person's profile in Slack and choose "Copy member ID"`

var (
	personID       = channels.Pattern(`^[UW][A-Z0-9]+$`)
	conversationID = channels.Pattern(`^[CGD][A-Z0-9]+$`)
)

// settings are the keys of a channel's table in the config.
type settings struct {
	BotToken          string   `toml:"bot_token" secret:"true" required:"true"`
	AppToken          string   `toml:"app_token" secret:"true" required:"true"`
	Channel           string   `toml:"channel" required:"true"`
	Allow             []string `toml:"allow"`
	APIURL            string   `toml:"api_url"`
	MessagesPerMinute int      `toml:"messages_per_minute"`
}

// NewOpener returns the opener for one set of routes. Those that share an app token
// share a listener, because Slack gives each tap to only one of an app's sockets.
// A listener serves every route opened for it, so use a new opener when the set changes.
func NewOpener() channels.Opener { return newOpener(defaultTiming()) }

func newOpener(t timing) channels.Opener {
	var mu sync.Mutex
	listeners, bots := map[string]*listener{}, map[string]*bot{}
	return func(spec channels.Spec) (bridge.Route, error) {
		s := settings{APIURL: slack.APIURL, MessagesPerMinute: postRate}
		if err := spec.Decode(&s); err != nil {
			return bridge.Route{}, err
		}
		s.normalize()
		if slices.ContainsFunc(spec.People, func(id string) bool { return !personID().MatchString(id) }) {
			return bridge.Route{}, errors.New("slack, under [people], must be an id such as U0123ABCD; " + findPerson)
		}
		s.Allow = append(s.Allow, spec.People...)
		if err := s.check(); err != nil {
			return bridge.Route{}, err
		}
		c, err := newChannel(spec, s)
		if err != nil {
			return bridge.Route{}, err
		}

		mu.Lock()
		defer mu.Unlock()
		// A route with a pace of its own keeps it.
		key := fmt.Sprint(s.BotToken, " ", s.MessagesPerMinute)
		c.bot = cmp.Or(bots[key], c.bot)
		bots[key] = c.bot
		if listeners[s.AppToken] == nil {
			listeners[s.AppToken] = &listener{name: "slack:" + channels.ShortDigest(s.AppToken), timing: t}
		}
		listeners[s.AppToken].serve(c)
		route := bridge.Route{Channel: c, Listener: listeners[s.AppToken], Spare: c.posts.Spare, Locate: c.locate, LeadsOn: true}
		if personID().MatchString(s.Channel) {
			route.Reader = s.Channel
		}
		return route, nil
	}
}

func (s *settings) normalize() {
	for _, value := range []*string{&s.BotToken, &s.AppToken, &s.Channel, &s.APIURL} {
		*value = strings.TrimSpace(*value)
	}
	s.APIURL = strings.TrimSuffix(s.APIURL, "/") + "/"
	if len(s.Allow) == 0 && personID().MatchString(s.Channel) {
		s.Allow = []string{s.Channel}
	}
}

// check quotes no value, since a token may have been pasted under any key.
func (s settings) check() error {
	_, isURL := channels.WebURL(s.APIURL)
	switch {
	case s.BotToken == "" || strings.HasPrefix(s.BotToken, "xapp-"):
		return errors.New(`bot_token must be the token that starts with xoxb-; copy it from the app's "OAuth & Permissions" page`)
	case s.AppToken == "" || strings.HasPrefix(s.AppToken, "xox"):
		return errors.New(`app_token must be the token that starts with xapp-; make one with the scope connections:write on the app's "Basic Information" page`)
	case !conversationID().MatchString(s.Channel) && !personID().MatchString(s.Channel):
		return errors.New("channel must be an id, not a name: a channel's (C0123ABCD, at the foot of its details) or, for direct messages, a person's (U0123ABCD)")
	case len(s.Allow) == 0:
		return errors.New(`allow must list who may answer in this channel, such as ["U0123ABCD"], unless [people] gives their ids; ` + findPerson)
	case !isURL:
		return errors.New("api_url must be a URL such as " + slack.APIURL)
	case s.MessagesPerMinute < 0:
		return errors.New("messages_per_minute must not be negative; 0 turns pacing off")
	}
	if i := slices.IndexFunc(s.Allow, func(id string) bool { return !personID().MatchString(id) }); i >= 0 {
		return fmt.Errorf("allow[%d] must be an id such as U0123ABCD; %s", i, findPerson)
	}
	return nil
}

// pacer keeps to Slack's rate for a method, scaled as messages_per_minute scales that of posts.
func (s settings) pacer(perMinute int) *channels.Pacer {
	return channels.NewPacer((s.MessagesPerMinute*perMinute+postRate-1)/postRate, burst)
}
