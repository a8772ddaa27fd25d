package telegram

import (
	"context"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/chat"
)

const positionDocument = "position"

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
	l.moveChats(from, to)
	for _, c := range l.all() {
		if c.home().Chat != to {
			continue
		}
		if err := l.in.Redraw(ctx, c.spec.Name); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(l.all(), func(c *channel) bool { return c.home().Chat == to }) {
		l.position.Moves[from] = to
	}
	return nil
}

// uploadsDocument is where the first release kept the answers whose images it had yet to fetch.
const uploadsDocument = "uploads"

type upload struct {
	WaitID string       `json:"waitId"`
	By     bridge.Actor `json:"by"`
	Album  bool         `json:"album"`
	Parts  []struct {
		At      address `json:"at"`
		Caption string  `json:"caption"`
		// Image is zero if the part holds something else, such as a video.
		Image struct {
			ID   string `json:"file_id"`
			Name string `json:"file_name"`
		} `json:"image"`
	} `json:"parts"`
}

// adoptUploads hands any such answers to the conversation, so that an upgrade loses none.
func (l *listener) adoptUploads(ctx context.Context) error {
	var uploads map[string]upload
	if err := chat.Load(ctx, l.in, uploadsDocument, &uploads); err != nil || len(uploads) == 0 {
		return err
	}
	for album, u := range uploads {
		var parts []chat.Message
		for _, p := range u.Parts {
			m := chat.Message{At: p.At.common(), Source: p.At.source(), From: chat.Person{ID: u.By.User, Name: u.By.By}, Private: p.At.Chat > 0, Text: p.Caption}
			if u.Album {
				m.Album = album
			}
			if p.Image.ID == "" {
				m.LeftOut = []string{l.language.Say("left_out.album_item")}
			} else {
				m.Files = []chat.File{{ID: p.Image.ID, Name: p.Image.Name}}
			}
			parts = append(parts, m)
		}
		if err := chat.Adopt(ctx, l.in, u.By.Via, u.WaitID, parts); err != nil {
			return err
		}
	}
	return l.in.Save(ctx, uploadsDocument, nil)
}
