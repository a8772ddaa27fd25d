package chat

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/internal/i18n"
)

// MenuItem is a command as a menu shows it.
type MenuItem struct{ Name, Description string }

// Menu returns the commands that people are offered.
func Menu(l i18n.Language) []MenuItem {
	return []MenuItem{
		{"agents", l.Say("command.about_agents")},
		{"pending", l.Say("command.about_pending")},
		{"history", l.Say("command.about_history")},
		{"away", l.Say("command.about_away")},
		{"help", l.Say("command.about_help")},
	}
}

// IsCommand reports whether name, in lower case, is a command's.
func IsCommand(name string) bool {
	return name == "start" || slices.ContainsFunc(Menu(i18n.English), func(item MenuItem) bool { return item.Name == name })
}

// Takes reports whether these arguments can only be meant for the command, even in a reply to a card.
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
	response := Response{Text: card.Literal(c.help(r), 0)}
	switch name {
	case "agents":
		response, err = c.listAgents(ctx, m)
	case "pending":
		response, err = c.pending(ctx, m)
	case "history":
		response, err = c.history(ctx, m)
	case "away":
		var text string
		text, err = c.away(ctx, r, m)
		response.Text = card.Literal(text, 0)
	case "start":
		// Until now the bot may have been unable to write here.
		for _, r := range m.Routes {
			err = errors.Join(err, c.in.Redeliver(ctx, r.Name))
		}
	}
	if err == nil {
		response.To, response.At = m.From, m.At
		r.Tell(ctx, response)
	}
	return err
}

func (c *Conversation) help(r Route) string {
	lines := []string{r.Say("command.help"), ""}
	for _, item := range Menu(r.Language) {
		lines = append(lines, c.account.CommandPrefix+item.Name+" "+item.Description)
	}
	return strings.Join(lines, "\n")
}

// toggle is what an away command with no argument has decided. One that is tried again must not switch back.
type toggle struct {
	source string
	away   bool
}

// away sets away as m says, or else switches it, and says how it now stands.
func (c *Conversation) away(ctx context.Context, r Route, m Message) (reply string, err error) {
	command, argument := c.account.CommandPrefix+"away", strings.ToLower(strings.TrimSpace(m.Text))
	away, by := argument == "on", r.actor(ctx, m.From)
	switch argument {
	case "on", "off":
	case "":
		if away, err = c.toggled(ctx, c.in.Person(by), m.Source); err != nil {
			return "", err
		}
	default:
		return r.Say("command.away_usage", command), nil
	}
	reply = r.Say("command.away_off", command)
	if away {
		reply = r.Say("command.away_on", command)
	}
	return reply, c.in.SetAway(ctx, c.in.Person(by), away, by)
}

func (c *Conversation) toggled(ctx context.Context, person, source string) (away bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lastToggle.source != source {
		was, err := c.in.Away(ctx, person)
		if was {
			was, err = c.in.Away(ctx, "") // An operator may have turned the shared switch off since.
		}
		if err != nil {
			return false, err
		}
		c.lastToggle = toggle{source, !was}
	}
	return c.lastToggle.away, nil
}
