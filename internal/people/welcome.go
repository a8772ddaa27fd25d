package people

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/internal/i18n"
	"github.com/askbridge/askbridge/web/client"
)

// letter is a welcome as it is being written.
type letter struct {
	client.Welcome
	language i18n.Language
	expires  time.Time
	steps    []string
	// notes are for the operator.
	notes []string
}

func (p *People) newLetter() *letter {
	return &letter{language: i18n.Language(p.File().Language), expires: time.Now().Add(codeLife)}
}

func (l *letter) finish(name string) (client.Welcome, []string, error) {
	parts := slices.Concat([]string{l.language.Say("welcome.greeting", name)}, l.steps)
	if l.Code != "" || l.Join != "" {
		l.ExpiresAt = bridge.Millis(l.expires)
		parts = append(parts, l.language.Say("welcome.expires", l.expires.UTC().Format("2006-01-02 15:04 MST")))
	}
	l.Text = strings.Join(parts, "\n\n")
	return l.Welcome, l.notes, nil
}

// welcome makes a new person's key and codes. An auditor needs only the key, and someone who has a chat no pairing.
func (p *People) welcome(ctx context.Context, name string, by bridge.Actor) (client.Welcome, []string, error) {
	l, answers := p.newLetter(), p.Server.Team().MayAnswer(name)
	if answers && p.describe(name).Channels == nil {
		if err := p.addPairing(ctx, l, name, by); errors.Is(err, errNoBot) {
			l.notes = append(l.notes, fmt.Sprintf("there is no bot to pair with yet; add one with `askbridge setup`, then run `askbridge people pair %s`", name))
		} else if err != nil {
			return client.Welcome{}, nil, err
		}
	}
	err := p.addKey(ctx, l, name, by)
	if err == nil && answers {
		err = p.addInvitation(ctx, l, name, by)
	}
	if err != nil {
		return client.Welcome{}, nil, err
	}
	return l.finish(name)
}

// pairAgain makes a welcome with only a new pairing code.
func (p *People) pairAgain(ctx context.Context, name string, by bridge.Actor) (client.Welcome, []string, error) {
	err := p.Server.Reload(ctx)
	team, l := p.Server.Team(), p.newLetter()
	switch _, known := team.People[name]; {
	case err != nil:
	case !known:
		err = errNoPerson
	case !team.MayAnswer(name):
		err = bridge.Invalid("name", "is an auditor's, who gets no questions; change the role first")
	default:
		err = p.addPairing(ctx, l, name, by)
	}
	if err != nil {
		return client.Welcome{}, nil, err
	}
	return l.finish(name)
}

var errNoBot = bridge.Invalid("pairing", "needs a Telegram or Slack channel; add one with `askbridge setup`")

// addPairing offers one code, for whichever of the team's bots the person sends it to.
func (p *People) addPairing(ctx context.Context, l *letter, name string, by bridge.Actor) (err error) {
	bots := p.bots()
	if bots == nil {
		return errNoBot
	}
	if l.Code, err = p.newCode(ctx, name, l.expires, by); err != nil {
		return err
	}
	lines := []string{l.language.Say("welcome.pair")}
	for _, route := range bots {
		kind, link := p.Kinds.Find(route.Type), ""
		if kind.Private.Link != nil {
			if link, err = kind.Private.Link(ctx, route, l.Code); err != nil {
				l.notes = append(l.notes, fmt.Sprintf("there is no link, so tell them which bot it is: %v", err))
			}
		}
		if link == "" {
			lines = append(lines, l.language.Say("welcome.send_code", kind.Label, l.Code))
		} else {
			l.Link, lines = link, append(lines, l.language.Say("welcome.open_link", kind.Label, link))
		}
	}
	l.steps = append(l.steps, strings.Join(lines, "\n  "))
	return nil
}

// bots returns a route of the team's bot for each type of chat. That is one which colleagues
// have paired with, or else a shared channel's, or else the first.
func (p *People) bots() (bots []bridge.Route) {
	for _, kind := range p.Kinds {
		routes := slices.DeleteFunc(slices.Clone(p.Server.Running()), func(r bridge.Route) bool { return r.Type != kind.Name })
		if kind.Private == nil || len(routes) == 0 {
			continue
		}
		i := slices.IndexFunc(routes, func(r bridge.Route) bool { return r.BotOf != "" })
		if i < 0 {
			i = slices.IndexFunc(routes, func(r bridge.Route) bool { return r.Plan.Person == "" })
		}
		bots = append(bots, routes[max(i, 0)])
	}
	return bots
}

func (p *People) addKey(ctx context.Context, l *letter, name string, by bridge.Actor) error {
	spec := keys.Spec{Name: name, Kind: keys.Personal, Owner: name}
	for n := 2; ; n++ {
		if _, err := p.Keys.Named(ctx, spec.Name); err != nil {
			break
		}
		spec.Name = fmt.Sprintf("%s-%d", name, n) // A machine's key has the name.
	}
	_, secret, err := p.Keys.Add(ctx, spec, by)
	address, forward := p.Address()
	if local, _ := url.Parse(address); forward != "" { // The server made the address.
		l.steps = append(l.steps, l.language.Say("welcome.forward", local.Port(), forward))
	}
	l.Key, l.steps = secret, append(l.steps, l.language.Say("welcome.key", address, secret))
	return err
}

func (p *People) addInvitation(ctx context.Context, l *letter, name string, by bridge.Actor) error {
	code, _, err := p.Keys.Invite(ctx, keys.Spec{Owner: name}, codeLife, by)
	address, _ := p.Address()
	l.Join = "askbridge join " + address + " " + code
	l.steps = append(l.steps, l.language.Say("welcome.join", l.Join))
	return err
}
