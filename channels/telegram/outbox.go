package telegram

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

const (
	maxToast = 200
	// maxOutgoing bounds each kind of call that is in flight, should Telegram stop answering.
	maxOutgoing = 256
	// replyTimeout is how long a reply is worth sending.
	replyTimeout = time.Minute
	// unauthorizedPerMinute keeps people who may not answer from using up the bot's rate.
	unauthorizedPerMinute = 10
)

// toast stops a button's spinner and shows text, which may be empty, to the person who tapped.
func (l *listener) toast(ctx context.Context, t *tap, text string, alert bool) {
	l.sendLater(ctx, &l.toasts, func(ctx context.Context) error {
		p := params{"callback_query_id": t.ID, "text": channels.Shorten(text, maxToast), "show_alert": alert}
		// After a restart a tap is often too old to acknowledge. It has counted all the same.
		if err := l.api.call(ctx, "answerCallbackQuery", p, nil); !refusedFor(err, "query is too old") {
			return err
		}
		return nil
	})
}

// tellUnauthorized answers a message of someone who is not allowed, unless there have been many.
func (l *listener) tellUnauthorized(ctx context.Context, to address, text card.Text) {
	if l.unauthorized.Take() == nil {
		l.sendLater(ctx, &l.replies, func(ctx context.Context) error {
			return l.api.call(ctx, "sendMessage", content(text, keyboard{}, true).at(to), nil)
		})
	}
}

// sendLater runs call beside the poll loop, or drops it when too many are running. It is for what is no card, and so may be lost.
func (l *listener) sendLater(ctx context.Context, group *errgroup.Group, call func(context.Context) error) {
	started := group.TryGo(func() error {
		limited, cancel := context.WithTimeout(ctx, replyTimeout)
		defer cancel()
		if err := call(limited); err != nil && ctx.Err() == nil {
			l.log.Warn("telegram: could not reply", "bot", l.id, "error", err)
		}
		return nil
	})
	if !started {
		l.log.Warn("telegram: dropped a reply, because too many are waiting to be sent", "bot", l.id)
	}
}

// sendInTurn is send for a caller that can sleep until the chat's rate allows it.
func (c *channel) sendInTurn(ctx context.Context, method string, p params) error {
	for {
		err := c.send(ctx, method, p, nil)
		if refusedFor(err, "not modified") {
			return nil
		}
		if throttled, ok := errors.AsType[*bridge.ThrottledError](err); !ok || !channels.Sleep(ctx, throttled.After) {
			return err
		}
	}
}
