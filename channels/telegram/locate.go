package telegram

import (
	"context"
	"fmt"

	"github.com/askbridge/askbridge/bridge"
)

// supergroupBase is where the Bot API's ids for supergroups start, counting down. A link has the distance from it.
const supergroupBase = -1_000_000_000_000

// hasLink reports whether a chat can be linked to, which a basic group cannot.
func hasLink(chat int64) bool { return chat > 0 || chat < supergroupBase }

// locate is [bridge.Route.Locate]. Only a supergroup's messages have links, so in a private chat it leads to the bot.
func (c *channel) locate(ctx context.Context, r bridge.Receipt) (bridge.ChatLink, error) {
	link := bridge.ChatLink{Service: "Telegram"}
	switch at := c.readReceipt(r).Card; {
	case !hasLink(at.Chat):
		return bridge.ChatLink{}, nil
	case at.Chat > 0:
		name, err := c.api.username(ctx)
		if err != nil {
			return bridge.ChatLink{}, err
		}
		link.URL = "https://t.me/" + name
	case at.Topic != 0:
		link.URL = fmt.Sprintf("https://t.me/c/%d/%d/%d", supergroupBase-at.Chat, at.Topic, at.Message)
	default:
		link.URL = fmt.Sprintf("https://t.me/c/%d/%d", supergroupBase-at.Chat, at.Message)
	}
	return link, nil
}
