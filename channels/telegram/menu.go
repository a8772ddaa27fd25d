package telegram

import (
	"context"
	"slices"

	"github.com/askbridge/askbridge/channels/chat"
)

// setMenu fills the menu that the apps show beside the input field, unless it is as this run last set it.
func (l *listener) setMenu(ctx context.Context) {
	menu := chat.Menu(l.language, slices.ContainsFunc(l.all(), func(c *channel) bool { return len(c.spec.People) > 0 }))
	if slices.Equal(menu, l.menu) {
		return
	}
	l.menu = menu
	var commands []params
	for _, c := range menu {
		commands = append(commands, params{"command": c.Name, "description": c.Description})
	}
	l.sendLater(ctx, &l.replies, func(ctx context.Context) error {
		return l.api.call(ctx, "setMyCommands", params{"commands": commands}, nil)
	})
}
