package telegram

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/chat"
)

// maxPhoto is the largest picture that Telegram shows in a chat.
const maxPhoto = 10 << 20

// followUps sends replies to a card, and adds each to its receipt.
type followUps struct {
	*channel
	shown *shown
}

func (f followUps) post(ctx context.Context, call caller, method string, p params) error {
	var sent message
	p["disable_notification"] = true
	if err := call(ctx, method, p.at(f.shown.Card), &sent); err != nil {
		return err
	}
	f.shown.refs = append(f.shown.refs, f.refPrefix+sent.address().ref())
	return nil
}

func (f followUps) SendPage(ctx context.Context, page card.Text) error {
	err := f.post(ctx, f.send, "sendMessage", content(page, keyboard{}, true))
	if refusedFor(err, "entit", "url") {
		return f.post(ctx, f.api.call, "sendMessage", content(page, keyboard{}, false))
	}
	return err
}

// SendFile sends a picture as a photo. One that Telegram refuses as such, as for its shape, goes as a document.
func (f followUps) SendFile(ctx context.Context, v bridge.View, a bridge.Attachment) error {
	if err := f.pacer.Take(); err != nil {
		return err
	}
	// As a photo, a GIF would not move.
	if a.Image && a.Size <= maxPhoto && a.Type != "image/gif" {
		err := f.upload(ctx, v, a, "sendPhoto", "photo", params{"caption": plain(card.Literal(a.Name, 0))})
		if _, refused := errors.AsType[*bridge.PermanentError](err); !refused {
			return err
		}
	}
	return f.upload(ctx, v, a, "sendDocument", "document", params{})
}

func (f followUps) upload(ctx context.Context, v bridge.View, a bridge.Attachment, method, field string, p params) error {
	content, size, err := v.OpenFile(ctx, a.ID)
	if err != nil {
		return err
	}
	counted := &countingReader{Reader: content}
	p[field] = attachment{a.Name, counted, size}
	err = f.post(ctx, f.api.call, method, p)
	_, refused := errors.AsType[*refusal](err)
	_, throttled := errors.AsType[*bridge.ThrottledError](err)
	if err != nil && !refused && !throttled && counted.n.Load() == int64(size) {
		return chat.ErrUnconfirmed
	}
	return err
}

// countingReader counts atomically, since net/http may still be reading a body when its request has failed.
type countingReader struct {
	io.Reader
	n atomic.Int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.n.Add(int64(n))
	return n, err
}

// isFollowUp reports whether a message is one that followed v's card.
func (c *channel) isFollowUp(v bridge.View, message address) bool {
	s := c.readReceipt(v.Receipts[0])
	return slices.Contains(s.refs[slices.Index(s.refs, c.refPrefix+s.Card.ref())+1:], c.refPrefix+message.ref())
}
