package slack

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/askbridge/askbridge/channels"
)

// bot is what the routes of one bot token share. Slack counts edits and reads for the whole app.
type bot struct {
	edits, reads *channels.Pacer
	user         atomic.Pointer[string]
	// names holds display names, by user id.
	names sync.Map
}

func newBot(s settings) *bot { return &bot{edits: s.pacer(tier3Rate), reads: s.pacer(tier3Rate)} }

// self returns the bot's own user id.
func (c *channel) self(ctx context.Context) (string, error) {
	if user := c.user.Load(); user != nil {
		return *user, nil
	}
	auth, err := c.api.AuthTestContext(ctx)
	if err != nil {
		return "", err
	}
	if auth.UserID == "" {
		return "", errNoResult
	}
	c.user.Store(&auth.UserID)
	return auth.UserID, nil
}
