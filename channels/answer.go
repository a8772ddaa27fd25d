package channels

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Ambiguous reports whether a message that names no wait could be meant for another than
// w, the only one now open in its place. It may have lain unread while another closed.
// here reports whether a wait has a card in that place.
func Ambiguous(ctx context.Context, in bridge.Inbox, w bridge.Wait, written time.Time, here func(bridge.Wait) bool) (bool, error) {
	// The caller has seen that the message follows w's card. That settles it for a wait
	// that closed before w was asked, whatever the chat service's clock says.
	if written.Before(w.CreatedAt) {
		written = w.CreatedAt
	}
	closed, err := in.ClosedSince(ctx, written)
	return slices.ContainsFunc(closed, func(other bridge.Wait) bool {
		return other.ID != w.ID && other.Status != bridge.Notified && here(other)
	}), err
}

// Refusal tells a person why their answer to w was refused for good. It holds people's
// names, so escape it. For any other error ok is false: the answer may not be stored,
// and has to be offered again.
func (l Language) Refusal(w bridge.Wait, err error) (text string, ok bool) {
	if forbidden, ok := errors.AsType[*bridge.ForbiddenError](err); ok {
		return l.forbidden(w, forbidden), true
	}
	if _, late := errors.AsType[*bridge.ClosedError](err); late {
		return l.Say("Too late, so this was not sent. %s", "来晚了，此回答未发送。%s", l.outcome(w, true)), true
	}
	if invalid, ok := errors.AsType[*bridge.InvalidError](err); ok {
		return l.Say("Not sent: %v.", "未发送：%v。", invalid), true
	}
	if errors.Is(err, bridge.ErrNotFound) {
		return l.Say("This question is no longer on record.", "此问题已不存在。"), true
	}
	return "", false
}

// MaybeImage reports whether a file of a declared media type is worth downloading. Its bytes decide what it is.
func MaybeImage(mediaType string) bool {
	return mediaType == "" || mediaType == "application/octet-stream" || strings.HasPrefix(mediaType, "image/")
}

// TooLarge says why an image over [bridge.MaxImageBytes] is left out of an answer.
func (l Language) TooLarge() string {
	return l.Say("it is over %d MiB; send a smaller one", "超过 %d MiB，请发送较小的图片", bridge.MaxImageBytes>>20)
}
