package telegram

import (
	"context"

	"github.com/askbridge/askbridge/channels/chat"
)

// setMenu fills the menu that the apps show beside the input field.
func (l *listener) setMenu(ctx context.Context) {
	var commands []params
	for _, c := range chat.Menu(l.language) {
		commands = append(commands, params{"command": c.Name, "description": c.Description})
	}
	l.sendLater(ctx, &l.replies, func(ctx context.Context) error {
		return l.api.call(ctx, "setMyCommands", params{"commands": commands}, nil)
	})
}
