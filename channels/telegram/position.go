package telegram

import (
	"context"
	"time"

	"github.com/askbridge/askbridge/channels/chat"
)

// updateLife is how long Telegram keeps an update.
const updateLife = 24 * time.Hour

// position is how far the bot's updates have been dealt with.
type position struct {
	// Offset is the first update that is not yet stored, as of At.
	Offset int64     `json:"offset"`
	At     time.Time `json:"at"`
	// Moves maps each group that has become a supergroup to its new id.
	Moves map[int64]int64 `json:"moves,omitempty"`
}

// offset returns what to ask Telegram for. After a quiet spell ids start again at
// random, and an old offset could confirm new updates unseen.
func (p position) offset(now time.Time) int64 {
	if now.Sub(p.At) > updateLife {
		return 0
	}
	return p.Offset
}

// advance moves the offset, even if that cannot be stored. The next poll tells Telegram, so
// the stored offset only keeps a crash before then from repeating an update.
func (l *listener) advance(ctx context.Context, offset int64) {
	l.position.Offset, l.position.At = offset, time.Now()
	if err := chat.Save(ctx, l.in, positionDocument, l.position); err != nil && ctx.Err() == nil {
		l.log.Warn("telegram: could not store the offset", "bot", l.id, "error", err)
	}
}

// move follows a group of ours to its new id, which is stored with the next offset, and
// has the open cards posted there. Telegram tells of a move twice, once in each chat.
func (l *listener) move(ctx context.Context, from, to int64) error {
	if l.position.Moves[from] == to {
		return nil
	}
	ours := false
	for _, c := range l.all() {
		if c.move(from, to); c.home().Chat != to {
			continue
		}
		if err := l.in.Redraw(ctx, c.spec.Name); err != nil {
			return err
		}
		ours = true
	}
	if ours {
		if l.position.Moves == nil {
			l.position.Moves = map[int64]int64{}
		}
		l.position.Moves[from] = to
	}
	return nil
}
