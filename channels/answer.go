package channels

import (
	"errors"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// Refusal tells a person why their answer to w was refused for good. It holds people's
// names, so escape it. For any other error ok is false: the answer may not be stored,
// and has to be offered again.
func (l Language) Refusal(w bridge.Wait, err error) (text string, ok bool) {
	if forbidden, ok := errors.AsType[*bridge.ForbiddenError](err); ok {
		return l.forbidden(w, forbidden), true
	}
	if closed, late := errors.AsType[*bridge.ClosedError](err); late {
		text = l.Say("refusal.too_late")
		if closed.Kept {
			text += l.Say("refusal.kept_in_history")
		}
		return text + l.Say("format.sentence_gap") + l.outcome(w, true), true
	}
	if invalid, ok := errors.AsType[*bridge.InvalidError](err); ok {
		return l.Say("refusal.invalid", invalid), true
	}
	return "", false
}

// MaybeImage reports whether a file of a declared media type is worth downloading. Its bytes decide what it is.
func MaybeImage(mediaType string) bool {
	return mediaType == "" || mediaType == "application/octet-stream" || strings.HasPrefix(mediaType, "image/")
}

// TooLarge says why an image over [bridge.MaxImageBytes] is left out of an answer.
func (l Language) TooLarge() string {
	return l.Say("left_out.too_large", bridge.MaxImageBytes>>20)
}
