package telegram

import "context"

// rivalSeconds is how long a check holds a poll. The newer of two pollers wins, so a
// rival shows only when it comes back, and Telegram reports a repeat three seconds late.
const rivalSeconds = 5

// Check implements [channels.Checker].
func (c *channel) Check(ctx context.Context) (string, error) {
	var me user
	if err := c.api.call(ctx, "getMe", nil, &me); err != nil {
		return "", err
	}
	return "the token is that of @" + me.Username, nil
}

// CheckRival implements [channels.RivalChecker]. With no offset, the poll confirms no update.
func (b *bot) CheckRival(ctx context.Context) error {
	return b.api.call(ctx, "getUpdates", params{"timeout": rivalSeconds, "limit": 1}, nil)
}
