package slack

import (
	"context"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
)

// locate is [bridge.Route.Locate]. A permalink needs no scope, and exists in direct messages too.
func (c *channel) locate(ctx context.Context, r bridge.Receipt) (bridge.ChatLink, error) {
	p := readReceipt(r)
	if !p.exists() {
		return bridge.ChatLink{}, nil
	}
	link, err := c.api.GetPermalinkContext(ctx, &slack.PermalinkParameters{Channel: p.At.Channel, Ts: p.At.TS})
	return bridge.ChatLink{Service: "Slack", URL: link}, c.explain(err)
}
