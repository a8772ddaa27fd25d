package chat

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// IsCommand reports whether name, in lower case, is a command's.
func IsCommand(name string) bool {
	return slices.Contains([]string{"start", "help", "pending", "away"}, name)
}

// Takes reports whether a command can use these arguments.
func Takes(name, arguments string) bool {
	arguments = strings.ToLower(strings.TrimSpace(arguments))
	return arguments == "" || name == "away" && (arguments == "on" || arguments == "off")
}

// Command carries out a command, whose arguments are m's text. A name that it does not
// know gets the help. An error means that nothing was stored.
func (c *Conversation) Command(ctx context.Context, name string, m Message) (err error) {
	if m.Routes = c.admit(ctx, m, ""); len(m.Routes) == 0 {
		return nil
	}
	c.hear(m)
	r := m.Routes[0]
	text := r.Say("command.help", c.account.CommandPrefix)
	switch name {
	case "pending":
		var open []target
		open, err = c.open(ctx, m.Routes)
		text = list(r, open)
	case "away":
		text, err = c.away(ctx, r, m)
	case "start":
		// Until now the bot may have been unable to write here.
		for _, r := range m.Routes {
			err = errors.Join(err, c.in.Redeliver(ctx, r.Name))
		}
	}
	if err == nil {
		r.Reply(ctx, m, text)
	}
	return err
}

// toggle is what an away command with no argument has decided. One that is tried again must not switch back.
type toggle struct {
	source string
	away   bool
}

// away sets away as m says, or else switches it, and says how it now stands.
func (c *Conversation) away(ctx context.Context, r Route, m Message) (reply string, err error) {
	command, argument := c.account.CommandPrefix+"away", strings.ToLower(strings.TrimSpace(m.Text))
	away := argument == "on"
	switch argument {
	case "on", "off":
	case "":
		if away, err = c.toggled(ctx, m.Source); err != nil {
			return "", err
		}
	default:
		return r.Say("command.away_usage", command), nil
	}
	reply = r.Say("command.away_off", command)
	if away {
		reply = r.Say("command.away_on", command)
	}
	return reply, c.in.SetAway(ctx, away, r.actor(ctx, m.From))
}

func (c *Conversation) toggled(ctx context.Context, source string) (away bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lastToggle.source != source {
		was, err := c.in.Away(ctx)
		if err != nil {
			return false, err
		}
		c.lastToggle = toggle{source, !was}
	}
	return c.lastToggle.away, nil
}
