package channels_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

func TestNoLoopbackLinkGoesToAPhone(t *testing.T) {
	w := bridge.Wait{ID: "wait_1", Secret: "s"}
	for _, address := range []string{"", "http://localhost:3737", "http://App.Localhost.", "http://127.0.0.2", "http://[::1]:80", "http://0.0.0.0:3737"} {
		if got := (channels.Spec{PublicURL: address}).Page(w.View("team"), false).URL; got != "" {
			t.Errorf("%q gives the link %q", address, got)
		}
	}
	want := "https://ask.example/r/" + w.Token(bridge.Link{Channel: "team", ReadOnly: true})
	if got := (channels.Spec{Name: "team", PublicURL: "https://ask.example"}).Page(w.View("team"), true).URL; got != want {
		t.Errorf("link = %q, want %q", got, want)
	}
}

func TestBadProxyIsRefusedWithoutItsPassword(t *testing.T) {
	_, err := channels.Spec{Proxy: "ftp://ada:hunter2@proxy.example"}.HTTPClient()
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("error = %v", err)
	}
}

func TestSendStopsAtItsLimitAndFollowsNoRedirect(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/", http.StatusFound)
			return
		}
		// Flushing first leaves the length undeclared.
		w.(http.Flusher).Flush()
		_, _ = io.WriteString(w, "12345")
	}))
	defer server.Close()
	client, _ := channels.Spec{}.HTTPClient()
	download := func(path string, limit int) string {
		r, err := channels.Send(t.Context(), client, http.MethodGet, server.URL+path, nil, nil, limit)
		return fmt.Sprintf("%d %s %v", r.Status, r.Body, err)
	}
	for got, want := range map[string]string{
		download("/", 5):      "200 12345 <nil>",
		download("/", 4):      "200 1234 " + channels.ErrTooLarge.Error(),
		download("/moved", 0): "302  " + channels.ErrTooLarge.Error(),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestScrubHidesSecretsAndKeepsTheKindOfError(t *testing.T) {
	const secret = "42:a/b"
	cause := &url.Error{Op: "Post", URL: "https://ada:pw@api.example/hook/key?x=1", Err: context.DeadlineExceeded}
	err := channels.Secrets{secret, ""}.Scrub(&bridge.ThrottledError{After: time.Minute, Err: fmt.Errorf("%s\n%s: %w", secret, url.QueryEscape(secret), cause)})

	if want := `[hidden] [hidden]: Post "https://api.example": context deadline exceeded`; err.Error() != want {
		t.Errorf("text = %q, want %q", err, want)
	}
	if throttled, ok := errors.AsType[*bridge.ThrottledError](err); !ok || throttled.After != time.Minute || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%#v has lost its kind", err)
	}
	if _, ok := errors.AsType[*url.Error](err); ok {
		t.Error("the original can be unwrapped")
	}
}

func TestPacerAllowsABurstThenNamesTheNextTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pacer := channels.NewPacer(20, 2)
		if err := errors.Join(pacer.Take(), pacer.Take()); err != nil {
			t.Fatal(err)
		}
		throttled, ok := errors.AsType[*bridge.ThrottledError](pacer.Take())
		if !ok || throttled.Err != nil || throttled.After.Round(time.Second) != 3*time.Second {
			t.Fatalf("past the burst: %v", throttled)
		}
		time.Sleep(throttled.After)
		if err := pacer.Take(); err != nil {
			t.Errorf("at the named turn: %v", err)
		}
	})
}

func TestRetryAfterTakesSecondsOrADateWithinBounds(t *testing.T) {
	now := time.Date(2030, 1, 2, 12, 0, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{
		"7": 7 * time.Second, "1.5": 1500 * time.Millisecond, "0": time.Second, "1e30": time.Hour,
		now.Add(time.Minute).Format(http.TimeFormat): time.Minute,
		"": 0, "-1": 0, "NaN": 0, "soon": 0,
	} {
		if got, ok := channels.RetryAfter(value, now); got != want || ok != (want > 0) {
			t.Errorf("%q gives %s, %t; want %s", value, got, ok, want)
		}
	}
}

func TestAllProxyIsTheLastResort(t *testing.T) {
	t.Setenv("ALL_PROXY", "socks5h://all.example:1080")
	t.Setenv("HTTP_PROXY", "http://plain.example:8080")
	t.Setenv("HTTPS_PROXY", "")
	t.Setenv("https_proxy", "")
	t.Setenv("NO_PROXY", "near.example")
	proxy, err := channels.Spec{}.ProxyFunc()
	if err != nil {
		t.Fatal(err)
	}
	for target, want := range map[string]string{
		"https://far.example":  "socks5://all.example:1080",
		"http://far.example":   "http://plain.example:8080",
		"https://near.example": "",
		"https://127.0.0.1":    "",
	} {
		got, err := proxy(httptest.NewRequest(http.MethodGet, target, nil))
		if err != nil || (got == nil) != (want == "") || got != nil && got.String() != want {
			t.Errorf("%s goes through %v (%v), want %q", target, got, err, want)
		}
	}
}
