package telegram

import (
	"context"

	"github.com/askbridge/askbridge/bridge"
)

// pairingLink returns the address that opens a private chat with a route's bot, where Start sends a code.
func pairingLink(ctx context.Context, route bridge.Route, code string) (string, error) {
	b := route.Listener.(*bot)
	ctx, cancel := context.WithTimeout(ctx, b.timing.slack)
	defer cancel()
	name, err := b.api.username(ctx)
	if err != nil {
		return "", err
	}
	return startLink(name, code), nil
}

func startLink(bot, code string) string { return "https://t.me/" + bot + "?start=" + code }
