package telegram

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/chat"
)

// storePause is the pause between polls while the store fails. It is short so that each person is told at once.
const storePause = time.Second

// tapLife is how long Telegram holds a tap that no poll has taken.
const tapLife = 150 * time.Second

// errUnsaved marks an update whose effect the store has not taken.
var errUnsaved = errors.New("telegram: an answer is waiting to be stored")

// timing holds the durations that tests shorten.
type timing struct {
	chat.Timing
	// poll is how long Telegram may hold a poll, and slack how much longer any call
	// may take. Together they bound how long a dead connection goes unnoticed.
	poll, slack time.Duration
	download    time.Duration
}

func defaultTiming() timing {
	return timing{Timing: chat.DefaultTiming(), poll: 25 * time.Second, slack: 15 * time.Second, download: 5 * time.Minute}
}

// listener is one run of a bot's Listen. Its poll loop waits only on the store:
// downloads and all that it says to people go on beside it.
type listener struct {
	*bot
	in           bridge.Inbox
	conversation *chat.Conversation
	username     string
	menu         []chat.MenuItem
	position     position
	// told is the newest update whose sender has been told that it is not saved yet.
	told int64

	toasts, replies errgroup.Group
	unauthorized    *channels.Pacer
}

// Listen polls for taps and messages until ctx ends. It returns early only if it cannot read its documents.
func (b *bot) Listen(ctx context.Context, in bridge.Inbox) error {
	l, err := b.start(ctx, in)
	if err != nil {
		return fmt.Errorf("telegram: %w", err)
	}
	defer l.wait()
	l.run(ctx)
	return nil
}

func (b *bot) start(ctx context.Context, in bridge.Inbox) (_ *listener, err error) {
	l := &listener{bot: b, in: in, position: position{Moves: map[int64]int64{}}, unauthorized: channels.NewPacer(unauthorizedPerMinute, burst)}
	l.toasts.SetLimit(maxOutgoing)
	l.replies.SetLimit(maxOutgoing)
	if err := chat.Load(ctx, in, positionDocument, &l.position); err != nil {
		return nil, err
	}
	if err := l.topics.load(ctx, in); err != nil {
		return nil, err
	}
	if err := l.adoptUploads(ctx); err != nil {
		return nil, err
	}
	for from, to := range l.position.Moves {
		l.moveChats(from, to)
	}
	l.conversation, err = chat.Start(ctx, in, chat.Account{
		Name: b.Name(), Routes: func() []chat.Route { return l.routes(l.all()) },
		Limit: maxText, CommandPrefix: "/", Timing: b.timing.Timing, Logger: b.log,
		KeepsTaps: tapLife, Timeout: b.timing.poll + b.timing.slack,
	})
	return l, err
}

// wait blocks until the work beside the poll loop has stopped.
func (l *listener) wait() {
	l.conversation.Wait()
	_, _ = l.toasts.Wait(), l.replies.Wait() // each call logs its own failure
}

func (l *listener) run(ctx context.Context) {
	// Polls are not held until one finds nothing, which shows at once that the connection works and nothing is waiting.
	var hold time.Duration
	for failures, caughtUp := 0, false; ctx.Err() == nil; {
		n, err := l.poll(ctx, hold)
		if caughtUp = err == nil && (caughtUp || n == 0); caughtUp || err != nil {
			l.conversation.Report(ctx, err)
		}
		// The newer of two pollers wins, so only a held poll shows that the other has gone.
		inUse := errors.Is(err, channels.ErrInUse)
		if hold = 0; caughtUp || inUse {
			hold = l.timing.poll
		}
		if inUse {
			// The pause does not grow, since a machine that is being set up watches only briefly for this one.
			failures = 0
			l.conversation.InUseElsewhere()
		}
		if failures++; err == nil {
			failures = 0
		} else {
			channels.Sleep(ctx, l.backoff(failures, err))
		}
	}
}

// poll takes one batch of updates, and returns its size. Telegram sends an update again until
// a later poll names an offset past it, and the offset moves only once its effect is stored.
func (l *listener) poll(ctx context.Context, hold time.Duration) (n int, failed error) {
	updates, err := l.fetch(ctx, hold)
	if err != nil {
		return 0, err
	}
	for _, raw := range updates {
		var u update
		// One update of a shape that we do not know must not hold up those behind it.
		if err := json.Unmarshal(raw, &u); err != nil {
			l.log.Warn("telegram: skipped an update that cannot be read", "update", u.ID, "error", err)
			u = update{ID: u.ID}
		}
		if failed == nil {
			failed = l.handle(ctx, u)
		}
		if failed == nil {
			l.advance(ctx, u.ID+1)
		} else if ctx.Err() == nil {
			l.tellUnsaved(ctx, u)
		}
	}
	if failed != nil {
		return len(updates), fmt.Errorf("%w: %w", errUnsaved, failed)
	}
	return len(updates), nil
}

func (l *listener) fetch(run context.Context, hold time.Duration) (_ []json.RawMessage, err error) {
	ctx, cancel := context.WithTimeout(run, hold+l.timing.slack)
	defer cancel()
	if l.username == "" {
		if l.username, err = l.api.username(ctx); err != nil {
			return nil, err
		}
	}
	l.setMenu(run)
	return l.api.updates(ctx, l.position.offset(time.Now()), hold)
}

// handle returns an error only if the update's effect could not be stored.
func (l *listener) handle(ctx context.Context, u update) error {
	switch m := u.Message; {
	case u.Tap != nil:
		return l.onTap(ctx, u.Tap)
	case u.Edited != nil && u.Edited.fromPerson() && !u.Edited.has("location"): // Telegram edits a live location by itself.
		edited := l.translate(u.Edited)
		edited.Edited = true
		_, err := l.conversation.Receive(ctx, edited)
		return err
	case m == nil:
	case m.MovedTo != 0:
		return l.move(ctx, m.Chat.ID, m.MovedTo)
	case m.MovedFrom != 0:
		return l.move(ctx, m.MovedFrom, m.Chat.ID)
	case m.fromPerson():
		return l.onMessage(ctx, m)
	}
	return nil
}

// tellUnsaved tells an update's sender, once, that it is waiting for the store.
func (l *listener) tellUnsaved(ctx context.Context, u update) {
	switch {
	case u.ID <= l.told:
		return
	case u.Tap != nil:
		l.toast(ctx, u.Tap, l.language.Say("chat.not_saved_yet"), true)
	case u.Message != nil && u.Message.fromPerson():
		l.conversation.Unsaved(ctx, l.translate(u.Message))
	case u.Edited != nil:
		l.conversation.Unsaved(ctx, l.translate(u.Edited))
	}
	l.told = u.ID
}

// backoff returns the pause after the nth failure in a row, which Telegram may have named.
func (b *bot) backoff(n int, err error) time.Duration {
	if throttled, ok := errors.AsType[*bridge.ThrottledError](err); ok {
		return throttled.After
	}
	if errors.Is(err, errUnsaved) {
		return storePause
	}
	return channels.Backoff(b.timing.Retry, n)
}
