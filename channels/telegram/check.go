package telegram

import "context"

// Check implements [channels.Checker].
func (c *channel) Check(ctx context.Context) (string, error) {
	var me user
	if err := c.api.call(ctx, "getMe", nil, &me); err != nil {
		return "", err
	}
	return "the token is that of @" + me.Username, nil
}
