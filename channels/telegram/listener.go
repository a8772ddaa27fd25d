package telegram

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

const (
	// receiptWait is how long a delivery that is under way may hold up an update.
	receiptWait = 500 * time.Millisecond

	// The names of the listener's stored documents.
	positionDocument = "position"
	uploadsDocument  = "uploads"
)

// timing holds the durations that tests shorten.
type timing struct {
	// poll is how long Telegram may hold a poll, and slack how much longer any call
	// may take. Together they bound how long a dead connection goes unnoticed.
	poll, slack time.Duration
	// retry is the first pause after a failure.
	retry time.Duration
	// album is the silence that ends an album, whose parts come with no count.
	album    time.Duration
	download time.Duration
}

func defaultTiming() timing {
	return timing{poll: 25 * time.Second, slack: 15 * time.Second, retry: time.Second, album: time.Second, download: 2 * time.Minute}
}

// listener is one run of a bot's Listen. Its poll loop waits only on the store:
// downloads and all that it says to people go on beside it.
type listener struct {
	*bot
	in       bridge.Inbox
	username string
	position position
	// current is false while updates may be waiting that the loop has failed to take.
	current atomic.Bool
	// refusedAlbum is the latest album that was turned down, so that is said only once.
	refusedAlbum string
	// takenAlbum is the latest album to be an answer. It is remembered after its upload has
	// gone, so that a late part is not taken for an answer to another wait.
	takenAlbum string
	lastToggle toggle

	uploads uploads
	outbox  outbox
	tasks   sync.WaitGroup
}

// Listen polls for taps and messages until ctx ends. It returns early only if it cannot read its documents.
func (b *bot) Listen(ctx context.Context, in bridge.Inbox) error {
	l := &listener{bot: b, in: in, outbox: newOutbox()}
	defer l.tasks.Wait()
	if err := l.load(ctx, positionDocument, &l.position); err != nil {
		return err
	}
	for from, to := range l.position.Moves {
		for _, c := range l.all() {
			c.move(from, to)
		}
	}
	if err := l.resumeUploads(ctx); err != nil {
		return err
	}
	l.run(ctx)
	return nil
}

func (l *listener) run(ctx context.Context) {
	// A poll that is not held shows at once that the connection works.
	var hold time.Duration
	for failures := 0; ctx.Err() == nil; {
		err := l.poll(ctx, hold)
		l.current.Store(err == nil)
		l.in.Report(ctx, err)
		if hold = l.timing.poll; err == nil {
			failures = 0
			continue
		}
		// The newer of two pollers wins, so only a held poll shows that a rival has gone.
		if r, ok := errors.AsType[*refusal](err); !ok || r.code != http.StatusConflict {
			hold = 0
		}
		failures++
		channels.Sleep(ctx, l.backoff(failures, err))
	}
}

// poll takes one batch of updates. Telegram sends an update again until a later poll
// names an offset past it, and the offset moves only once the update is stored.
func (l *listener) poll(ctx context.Context, hold time.Duration) error {
	updates, err := l.fetch(ctx, hold)
	if err != nil {
		return err
	}
	for _, raw := range updates {
		var u update
		// One update of a shape that we do not know must not hold up those behind it.
		if err := json.Unmarshal(raw, &u); err != nil {
			l.log.Warn("telegram: skipped an update that cannot be read", "update", u.ID, "error", err)
		} else if err := l.handle(ctx, u); err != nil {
			return fmt.Errorf("telegram: an answer is waiting to be stored: %w", err)
		}
		next := position{Offset: u.ID + 1, At: time.Now(), Moves: l.position.Moves}
		if err := l.save(ctx, positionDocument, next); err != nil {
			return err
		}
		l.position = next
	}
	return nil
}

func (l *listener) fetch(ctx context.Context, hold time.Duration) ([]json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, hold+l.timing.slack)
	defer cancel()
	if l.username == "" {
		var me user
		if err := l.api.call(ctx, "getMe", nil, &me); err != nil {
			return nil, err
		}
		l.username = me.Username
	}
	return l.api.updates(ctx, l.position.offset(time.Now()), hold)
}

// handle returns an error only if the update's effect could not be stored.
func (l *listener) handle(ctx context.Context, u update) error {
	switch m := u.Message; {
	case u.Tap != nil:
		return l.onTap(ctx, u.Tap)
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

func (l *listener) load(ctx context.Context, name string, into any) error {
	data, err := l.in.Load(ctx, name)
	if err == nil && data != nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("telegram: load the bot's %s: %w", name, err)
	}
	return nil
}

func (l *listener) save(ctx context.Context, name string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		err = l.in.Save(ctx, name, data)
	}
	if err != nil {
		return fmt.Errorf("telegram: save the bot's %s: %w", name, err)
	}
	return nil
}

// backoff returns the pause after the nth failure in a row, which Telegram may have named.
func (l *listener) backoff(n int, err error) time.Duration {
	if throttled, ok := errors.AsType[*bridge.ThrottledError](err); ok {
		return throttled.After
	}
	return channels.Backoff(l.timing.retry, n)
}
