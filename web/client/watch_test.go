package client_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/askbridge/askbridge/web/client"
)

// stream replies to any request with its text, a byte at a time.
type stream string

func (s stream) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(iotest.OneByteReader(strings.NewReader(string(s))))}, nil
}

func FuzzWatchReportsEachEventAndThenTheDrop(f *testing.F) {
	f.Add(":connected\n\nevent: a\ndata: {}\n\n:keepalive\r\n\r\nevent: cut")
	f.Add("\n\r")
	f.Fuzz(func(t *testing.T, text string) {
		got, want := 0, 0
		for line := range strings.Lines(text) {
			if strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r") == "" {
				want++
			}
		}
		c := client.Client{URL: "http://127.0.0.1", HTTP: &http.Client{Transport: stream(text)}}
		if err := c.Watch(t.Context(), func() { got++ }); got != want || !errors.Is(err, client.ErrUnreachable) {
			t.Fatalf("%q gives %d changes, want %d; then %v", text, got, want, err)
		}
	})
}
