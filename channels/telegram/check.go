package telegram

import (
	"context"
	"math"
	"net/http"
	"time"

	"github.com/askbridge/askbridge/channels"
)

// Check implements [channels.Checker].
func (c *channel) Check(ctx context.Context) (string, error) {
	name, err := c.api.username(ctx)
	if err != nil {
		return "", err
	}
	return "the token is that of @" + name, nil
}

// watchTime is how long a check watches a bot. The newer of two pollers wins,
// so the other shows only when it comes back, and Telegram reports a repeat three seconds late.
const watchTime = 5 * time.Second

// CheckInUse implements [channels.InUseChecker].
func (b *bot) CheckInUse(ctx context.Context) error {
	_, err := b.watchForPoller(ctx)
	return err
}

// watchForPoller fails if another program polls the bot, and else returns the updates that are
// waiting. Its polls name no offset and no kinds of update, so they confirm and change nothing.
func (b *bot) watchForPoller(ctx context.Context) ([]update, error) {
	var before []update
	for end := time.Now().Add(watchTime); ; {
		var waiting []update
		hold := max(math.Ceil(time.Until(end).Seconds()), 0)
		if err := b.api.call(ctx, "getUpdates", params{"timeout": hold}, &waiting); err != nil {
			return nil, err
		}
		// While an update waits no poll is held, so none can be ended. Another poller shows by taking the update.
		if len(before) > 0 && (len(waiting) == 0 || waiting[0].ID != before[0].ID) {
			return nil, &refusal{code: http.StatusConflict, description: "Conflict: a waiting update was taken"}
		}
		if len(waiting) == 0 || time.Now().After(end) {
			return waiting, nil
		}
		if before = waiting; !channels.Sleep(ctx, time.Second) {
			return nil, ctx.Err()
		}
	}
}
