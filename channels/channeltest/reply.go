package channeltest

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
)

// maxErrorChars is the most that a channel's error may take in a log line or the console.
const maxErrorChars = 500

// Reply is an [http.RoundTripper] that gives every request the same response, and dials nothing.
type Reply struct {
	Status                     int
	RetryAfter, Location, Body string
}

// RoundTrip implements [http.RoundTripper].
func (r Reply) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{
		StatusCode: r.Status, Header: http.Header{"Retry-After": {r.RetryAfter}, "Location": {r.Location}},
		Body: io.NopCloser(strings.NewReader(r.Body)),
	}, nil
}

// FitToShow fails the test unless a channel's error is one short line of text with none of
// the secrets in it, and any pause that it asks for neither spins a lane nor silences it.
func FitToShow(t *testing.T, err error, secrets ...string) {
	t.Helper()
	text := err.Error()
	if n := utf8.RuneCountInString(text); n > maxErrorChars || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		t.Fatalf("the error, of %d characters, is not one short line: %.600q", n, text)
	}
	for _, secret := range secrets {
		if strings.Contains(text, secret) {
			t.Fatalf("the secret %q shows in: %s", secret, text)
		}
	}
	if throttled, ok := errors.AsType[*bridge.ThrottledError](err); ok && (throttled.After < time.Second/2 || throttled.After > time.Hour) {
		t.Fatalf("it pauses for %s: %s", throttled.After, text)
	}
}
