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

// Menu returns the commands that people are offered. Only a team has covers.
func Menu(l i18n.Language, team bool) []MenuItem {
	all := []MenuItem{
		{"agents", l.Say("command.about_agents")},
		{"pending", l.Say("command.about_pending")},
		{"history", l.Say("command.about_history")},
		{"away", l.Say("command.about_away")},
		{"cover", l.Say("command.about_cover")},
		{"help", l.Say("command.about_help")},
	}
	return slices.DeleteFunc(all, func(item MenuItem) bool { return item.Name == "cover" && !team })
}

// IsCommand reports whether name, in lower case, is a command's.
func IsCommand(name string) bool {
	return name == "start" || slices.ContainsFunc(Menu(i18n.English, true), func(item MenuItem) bool { return item.Name == name })
}

// Takes reports whether these arguments can only be meant for the command, even in a reply to a card.
func Takes(name, arguments string) bool {
	arguments = strings.ToLower(strings.TrimSpace(arguments))
	return arguments == "" || (name == "away" || name == "cover") && (arguments == "on" || arguments == "off")
}

// Command carries out a command, whose arguments are m's text. A name that it does not
// know gets the help. An error means that nothing was stored.
func (c *Conversation) Command(ctx context.Context, name string, m Message) (err error) {
	if m.Routes = c.admit(ctx, m, ""); len(m.Routes) == 0 {
		return nil
	}
	c.hear(m)
	r := m.Routes[0]
	var response Response
	text := c.help(r)
	switch name {
	case "agents":
		response, err = c.listAgents(ctx, m)
	case "pending":
		response, err = c.pending(ctx, m)
	case "history":
		response, err = c.history(ctx, m)
	case "away":
		text, err = c.away(ctx, r, m)
	case "cover":
		text, err = c.cover(ctx, r, m)
	case "start":
		// Until now the bot may have been unable to write here.
		for _, r := range m.Routes {
			err = errors.Join(err, c.in.Redeliver(ctx, r.Name))
		}
	}
	if response.Text == nil {
		response.Text = card.Literal(text, 0)
	}
	if err == nil {
		response.To, response.At = m.From, m.At
		r.Tell(ctx, response)
	}
	return err
}

func (c *Conversation) help(r Route) string {
	lines := []string{r.Say("command.help"), ""}
	for _, item := range Menu(r.Language, len(r.People) > 0) {
		lines = append(lines, c.account.CommandPrefix+item.Name+" "+item.Description)
	}
	return strings.Join(lines, "\n")
}
