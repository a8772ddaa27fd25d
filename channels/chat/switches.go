package chat

import (
	"context"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// toggle remembers how a command with no argument set its switch, so that a retry of that message does not switch it back.
type toggle struct {
	source string
	on     bool
}

// away sets the away switch of m's writer, or the shared one if they are none of the people, and says how it now stands.
func (c *Conversation) away(ctx context.Context, r Route, m Message) (reply string, err error) {
	by, command := r.actor(ctx, m.From), c.account.CommandPrefix+"away"
	person := c.in.Person(by)
	on, understood, err := c.wanted(m, func() (bool, error) {
		if own, err := c.in.Away(ctx, person); !own {
			return false, err
		}
		return c.in.Away(ctx, "") // An operator may have turned the shared switch off since.
	})
	switch {
	case err != nil, !understood:
		return r.Say("command.away_usage", command), err
	case person == "" && on:
		reply = r.Say("command.away_on", command)
	case person == "":
		reply = r.Say("command.away_off", command)
	case on:
		reply = r.Say("command.own_away_on", person, command)
	default:
		reply = r.Say("command.own_away_off", person, command)
	}
	if err := c.in.SetAway(ctx, person, on, by); err != nil || on {
		return orRefusal(r, reply, err)
	}
	// The switch is stored, so a failure to read costs only this note.
	if shared, _ := c.in.Away(ctx, ""); shared {
		reply += "\n" + r.Say("command.others_away")
	}
	return reply, nil
}

// cover sets whether the questions of m's writer also go to their cover, and says how that now stands.
func (c *Conversation) cover(ctx context.Context, r Route, m Message) (reply string, err error) {
	by, command := r.actor(ctx, m.From), c.account.CommandPrefix+"cover"
	person := c.in.Person(by)
	if person == "" {
		return r.Say("command.cover_needs_person"), nil
	}
	on, understood, err := c.wanted(m, func() (bool, error) { return c.in.Covered(ctx, person) })
	switch cover := c.in.CoverOf(person); {
	case err != nil, !understood:
		return r.Say("command.away_usage", command), err
	case on && cover == "":
		return r.Say("command.no_cover", person), nil
	case on:
		reply = r.Say("command.cover_on", person, cover, command)
	default:
		reply = r.Say("command.cover_off", person, command)
	}
	if err := c.in.SetCovered(ctx, person, on, by); err != nil || on {
		return orRefusal(r, reply, err)
	}
	// The switch is stored, so a failure to read costs only this note.
	if away, _ := c.in.Away(ctx, person); away {
		reply += "\n" + r.Say("command.still_away", c.account.CommandPrefix+"away")
	}
	return reply, nil
}

// wanted returns the state that a command asks for. With no argument, that is the opposite of the present one.
func (c *Conversation) wanted(m Message, isOn func() (bool, error)) (on, understood bool, err error) {
	if argument := strings.ToLower(strings.TrimSpace(m.Text)); argument != "" {
		return argument == "on", argument == "on" || argument == "off", nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lastToggle.source != m.Source {
		was, err := isOn()
		if err != nil {
			return false, true, err
		}
		c.lastToggle = toggle{m.Source, !was}
	}
	return c.lastToggle.on, true, nil
}

// orRefusal returns reply, unless err says why the command was refused. An error that is the store's is returned.
func orRefusal(r Route, reply string, err error) (string, error) {
	if is[*bridge.InvalidError](err) || is[*bridge.ForbiddenError](err) {
		return r.Say("command.refused", err), nil
	}
	return reply, err
}
