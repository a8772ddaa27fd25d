package telegram

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

const (
	maxToast = 200
	// maxOutgoing bounds each kind of call that is in flight, should Telegram stop answering.
	maxOutgoing = 256
	// remarkLife is how long a remark is worth making.
	remarkLife = time.Minute
	// strangersPerMinute keeps people who may not answer from using up the bot's rate.
	strangersPerMinute = 10
)

// outbox bounds what the listener says. Nothing in it is a card, so any of it may be lost.
type outbox struct {
	toasts, remarks *semaphore.Weighted
	strangers       *channels.Pacer
}

func newOutbox() outbox {
	return outbox{
		toasts:    semaphore.NewWeighted(maxOutgoing),
		remarks:   semaphore.NewWeighted(maxOutgoing),
		strangers: channels.NewPacer(strangersPerMinute, burst),
	}
}

// toast stops a button's spinner and shows text, which may be empty, to the person who tapped.
func (l *listener) toast(ctx context.Context, t *tap, text string, alert bool) {
	l.aside(ctx, l.outbox.toasts, func(ctx context.Context) error {
		p := params{"callback_query_id": t.ID, "text": channels.Shorten(text, maxToast), "show_alert": alert}
		// After a restart a tap is often too old to acknowledge. It has counted all the same.
		if err := l.api.call(ctx, "answerCallbackQuery", p, nil); !refusedFor(err, "query is too old") {
			return err
		}
		return nil
	})
}

// tellStranger answers a message of someone who is not allowed, unless there have been many.
func (l *listener) tellStranger(ctx context.Context, to address, text card.Text) {
	if l.outbox.strangers.Take() == nil {
		l.aside(ctx, l.outbox.remarks, func(ctx context.Context) error {
			return l.api.call(ctx, "sendMessage", content(text, keyboard{}, true).at(to), nil)
		})
	}
}

// aside runs call beside the poll loop, or drops it when too many are running.
func (l *listener) aside(ctx context.Context, slots *semaphore.Weighted, call func(context.Context) error) {
	if !slots.TryAcquire(1) {
		l.log.Warn("telegram: dropped a reply, because too many are waiting to be sent", "bot", l.id)
		return
	}
	l.tasks.Go(func() {
		defer slots.Release(1)
		limited, cancel := context.WithTimeout(ctx, remarkLife)
		defer cancel()
		if err := call(limited); err != nil && ctx.Err() == nil {
			l.log.Warn("telegram: could not reply", "bot", l.id, "error", err)
		}
	})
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
