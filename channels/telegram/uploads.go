package telegram

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/askbridge/askbridge/bridge"
)

// upload is an answer whose images have yet to be fetched: one message, or an album.
type upload struct {
	WaitID string       `json:"waitId"`
	By     bridge.Actor `json:"by"`
	Parts  []part       `json:"parts"`
	Album  bool         `json:"album,omitempty"`
	// sealed is set once the parts have been gathered, and a later one can no longer join.
	sealed bool
}

// part is one message of an upload. Image is zero if it holds something else, such as a video.
type part struct {
	At      address `json:"at"`
	Caption string  `json:"caption,omitempty"`
	Image   file    `json:"image,omitzero"`
}

// uploads mirrors the stored document of that name. An upload is stored before its
// updates are confirmed and removed after it has answered, so a crash loses none.
type uploads struct {
	mu    sync.Mutex
	byKey map[string]upload
}

func (u *uploads) get(key string) upload {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.byKey[key]
}

// seal closes an upload to more parts, unless it has gained one beyond those taken.
func (u *uploads) seal(key string, taken int) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	sealed := u.byKey[key]
	sealed.sealed = len(sealed.Parts) == taken
	u.byKey[key] = sealed
	return sealed.sealed
}

// uploadKey is the same for all the parts of an album.
func uploadKey(m *message) string { return cmp.Or(m.Album, m.address().ref()) }

// with returns u with m as a part. A message that is delivered again changes nothing.
func (u upload) with(m *message) upload {
	p := part{At: m.address(), Caption: m.Caption}
	if image, ok := m.image(); ok {
		p.Image = image
	}
	if !slices.ContainsFunc(u.Parts, func(old part) bool { return old.At == p.At }) {
		u.Parts = append(slices.Clip(u.Parts), p)
	}
	return u
}

// resumeUploads takes up the uploads that an earlier run left.
func (l *listener) resumeUploads(ctx context.Context) error {
	stored := map[string]upload{}
	if err := l.load(ctx, uploadsDocument, &stored); err != nil {
		return err
	}
	l.uploads.byKey = stored
	for key := range stored {
		l.tasks.Go(func() { l.finishUpload(ctx, key) })
	}
	return nil
}

// startUpload stores m as an answer to t, and has it fetched beside the poll loop.
func (l *listener) startUpload(ctx context.Context, t target, m *message) error {
	key, started := uploadKey(m), false
	err := l.changeUploads(ctx, func(all map[string]upload) bool {
		if _, known := all[key]; !known {
			all[key], started = upload{WaitID: t.wait.ID, By: t.chat.actor(m.From), Album: m.Album != ""}.with(m), true
		}
		return started
	})
	if err == nil && started {
		l.takenAlbum = cmp.Or(m.Album, l.takenAlbum)
		l.tasks.Go(func() { l.finishUpload(ctx, key) })
	}
	return err
}

// joinAlbum adds m to its album, if that is being gathered, or says that it has just missed it.
func (l *listener) joinAlbum(ctx context.Context, m *message) (known bool, err error) {
	var u upload
	err = l.changeUploads(ctx, func(all map[string]upload) bool {
		if u, known = all[uploadKey(m)]; known && !u.sealed {
			all[uploadKey(m)] = u.with(m)
		}
		return known && !u.sealed
	})
	if !known && m.Album == l.takenAlbum {
		known, u.sealed = true, true
	}
	if chats := l.chatsAt(m.address()); u.sealed && len(u.with(m).Parts) > len(u.Parts) && len(chats) > 0 {
		l.reply(ctx, chats[0], m.address(), chats[0].language.Say("Not sent: this came after the rest of its album had gone.", "未发送：相册的其余部分已先行发出。"))
	}
	return known, err
}

// changeUploads applies change to a copy, which takes effect once it is stored. change reports whether it did anything.
func (l *listener) changeUploads(ctx context.Context, change func(all map[string]upload) bool) error {
	l.uploads.mu.Lock()
	defer l.uploads.mu.Unlock()
	next := maps.Clone(l.uploads.byKey)
	if !change(next) {
		return nil
	}
	if err := l.save(ctx, uploadsDocument, next); err != nil {
		return err
	}
	l.uploads.byKey = next
	return nil
}
