package channels

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

const (
	hidden = "[hidden]"
	// maxErrorLength bounds an error, which may quote a whole response.
	maxErrorLength = 400
)

// urls matches a URL as written, capturing its scheme and host, or one that is percent-encoded.
var urls = Pattern(`(?i)\b([a-z][a-z0-9]*://)(?:[^\s/"]*@)?([^\s/?#"]*)[^\s"]*|https?%3A%2F%2F[^\s"&]*`)

// Secrets are the strings that must appear in no error, log or receipt.
type Secrets []string

// Hide returns text with each secret hidden, as written and as a request would encode
// it, and each URL cut down to its scheme and host.
func (s Secrets) Hide(text string) string {
	var forms []string
	for _, secret := range s {
		if secret != "" {
			forms = append(forms, secret, url.QueryEscape(secret), url.PathEscape(secret), base64.RawStdEncoding.EncodeToString([]byte(secret)))
		}
	}
	// Longest first, or a secret that contains another would be hidden only in part.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, form := range forms {
		text = strings.ReplaceAll(text, form, hidden)
	}
	return urls().ReplaceAllString(text, "$1$2")
}

// Scrub returns err as one short line that has been through Hide. The original cannot
// be unwrapped from it, but it is still a PermanentError, a ThrottledError, a context's
// error or ErrTooLarge if err was. Scrub before cutting: half a secret is not recognized.
func (s Secrets) Scrub(err error) error {
	if err == nil {
		return nil
	}
	// Joining the lines can put together a secret that was wrapped at one of its spaces.
	line := Shorten(s.Hide(err.Error()), math.MaxInt)
	safe := &scrubbedError{text: Shorten(s.Hide(line), maxErrorLength)}
	for _, kind := range []error{context.Canceled, context.DeadlineExceeded, ErrTooLarge} {
		if errors.Is(err, kind) {
			safe.kind = kind
		}
	}
	if throttled, ok := errors.AsType[*bridge.ThrottledError](err); ok {
		if throttled.Err == nil {
			return throttled
		}
		return &bridge.ThrottledError{After: throttled.After, Err: safe}
	}
	if _, ok := errors.AsType[*bridge.PermanentError](err); ok {
		return &bridge.PermanentError{Err: safe}
	}
	return safe
}

type scrubbedError struct {
	text string
	kind error
}

func (e *scrubbedError) Error() string { return e.text }
func (e *scrubbedError) Unwrap() error { return e.kind }
