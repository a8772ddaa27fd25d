package faults

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

// front is an HTTP proxy that stands before a fake service, and fails in its place.
type front struct {
	// URL stands for the fake's.
	URL     string
	service service
	ledger  *ledger
	proxy   *httputil.ReverseProxy

	mu sync.Mutex
	// failure is empty while the service works, and over is closed when it works again.
	failure fault
	over    chan struct{}
}

func startFront(t *testing.T, l *ledger, s service, fakeURL string) *front {
	fake, err := url.Parse(fakeURL)
	harness.Must(t, err)
	f := &front{service: s, ledger: l, proxy: &httputil.ReverseProxy{
		Rewrite:  func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: fake.Scheme, Host: fake.Host}) },
		ErrorLog: log.New(io.Discard, "", 0), // Killed nodes hang up all the time.
	}}
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	f.URL = server.URL + fake.Path
	return f
}

// fail has every request fail in one way, until mend is called.
func (f *front) fail(how fault) (mend func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.failure, f.over = how, make(chan struct{})
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.failure = ""
		close(f.over)
	}
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	f.mu.Lock()
	failure, over := f.failure, f.over
	f.mu.Unlock()

	switch failure {
	case chatThrottles:
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
		fmt.Fprint(w, `{"ok": false, "error_code": 429, "description": "Too Many Requests", "parameters": {"retry_after": 1}}`)
	case chatFails:
		w.WriteHeader(http.StatusInternalServerError)
	case chatSilent:
		select {
		case <-over:
		case <-r.Context().Done():
		}
		panic(http.ErrAbortHandler)
	case chatLosesReplies:
		if f.service == bark || strings.HasSuffix(r.URL.Path, "/sendMessage") || strings.HasSuffix(r.URL.Path, "/chat.postMessage") {
			f.ledger.write(func(h *history) { h.lostPosts[post{f.service, string(tagPattern.Find(body))}]++ })
		}
		f.proxy.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	default:
		f.proxy.ServeHTTP(w, r)
	}
}
