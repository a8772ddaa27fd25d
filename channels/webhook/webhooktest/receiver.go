package webhooktest

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Secret is a signing secret that suits every format.
const Secret = "whsec_YXNrYnJpZGdlIHRlc3Qgc2lnbmluZyBzZWNyZXQh"

// Receiver takes the requests of one format.
type Receiver = Server[Request]

// Request is a request that a receiver took.
type Request struct {
	Header http.Header
	Query  url.Values
	Body   string
	// Event is the event's name in the format's own spelling. ntfy has none.
	Event string
	// Data is the "data" of a standard or json body.
	Data map[string]any
	// Text is all that a person would read in Slack, Discord or ntfy, still escaped.
	Text string
	Ntfy Ntfy
}

// Start runs a receiver for "standard", "json", "slack", "discord" or "ntfy". With a
// secret, it takes only requests that are signed with it.
func Start(t testing.TB, format, secret string) *Receiver {
	t.Helper()
	service, ok := map[string]struct {
		path   string
		verify func(r Request, secret string) error
		read   func(*Request) error
		reply  Fault
	}{
		"standard": {"/hook", verifyStandard, readEvent, Fault{Status: http.StatusNoContent}},
		"json":     {"/hook", verifyTurn, readEvent, Fault{Status: http.StatusOK}},
		"slack":    {"/services/T0/B0/slack-path-token", verifyTurn, readSlack, Fault{Status: http.StatusOK, Body: "ok"}},
		"discord":  {"/api/webhooks/1/discord-path-token", verifyTurn, readDiscord, Fault{Status: http.StatusOK, Body: `{"id":"1"}`}},
		"ntfy":     {"/", func(Request, string) error { return nil }, readNtfy, Fault{Status: http.StatusOK, Body: `{"event":"message"}`}},
	}[format]
	if !ok {
		t.Fatalf("webhooktest: no receiver for the format %q", format)
	}
	var messages atomic.Int64
	s := Serve(t, func(w http.ResponseWriter, r *http.Request, body []byte) (Request, bool) {
		if format == "ntfy" && r.Method == http.MethodGet && r.URL.Path == "/"+Topic+"-reply/json" {
			return Request{}, false // The reply topic is empty. Taps are tested on a real ntfy.
		}
		if format == "ntfy" && messages.Add(1) > NtfyQuota {
			http.Error(w, ntfyOverQuota, http.StatusTooManyRequests)
			return Request{}, false
		}
		request := Request{Header: r.Header, Query: r.URL.Query(), Body: string(body), Event: r.Header.Get("X-Turn-Mcp-Event")}
		err := cmp.Or(
			need(r.Method == http.MethodPost && r.URL.Path == service.path, "got %s %s", r.Method, r.URL.Path),
			need(r.Header.Get("Content-Type") == "application/json", "the content type is not JSON"),
			need(format != "discord" || r.URL.Query().Get("wait") == "true", "without wait=true, a message that is not saved gets 204 too"),
			service.verify(request, secret),
			service.read(&request),
		)
		if err != nil {
			t.Errorf("the %s receiver refuses: %v\n%s", format, err, body)
			http.Error(w, "invalid_payload", http.StatusBadRequest)
			return request, false
		}
		service.reply.write(w)
		return request, true
	})
	if s.URL += service.path; format == "ntfy" {
		s.URL += Topic
	}
	return s
}

// Event matches the requests for one event.
func Event(name string) func(Request) bool {
	return func(r Request) bool { return r.Event == name }
}

// verifyStandard leaves the signature to the reference library.
func verifyStandard(r Request, secret string) error {
	if id := r.Header.Get("Webhook-Id"); id == "" || strings.Contains(id, ".") {
		return fmt.Errorf("the webhook-id %q is empty or has a dot", id)
	}
	if secret == "" {
		return nil
	}
	verifier, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return err
	}
	return verifier.Verify([]byte(r.Body), r.Header)
}

func verifyTurn(r Request, secret string) error {
	var want string
	if secret != "" {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(r.Body))
		want = "sha256=" + hex.EncodeToString(mac.Sum(nil))
	}
	return cmp.Or(
		need(r.Event != "", "x-turn-mcp-event is missing"),
		need(r.Header.Get("X-Turn-Mcp-Signature") == want, "x-turn-mcp-signature is wrong"),
	)
}

// readEvent reads a standard body, or a json one when a header has named the event.
func readEvent(r *Request) error {
	var body struct {
		Type          string
		Timestamp, TS time.Time
		Data          map[string]any
	}
	if err := decode(r.Body, &body); err != nil {
		return err
	}
	named := r.Event
	r.Event, r.Data = body.Type, body.Data
	if named != "" {
		return need(body.Type == named && body.Data["type"] == named && !body.TS.IsZero(), "type, ts or data.type is wrong")
	}
	return need(body.Type != "" && body.Data != nil && !body.Timestamp.IsZero(), "type, timestamp or data is missing")
}

// decode refuses unknown fields, so that nothing passes unchecked.
func decode(body string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func need(ok bool, problem string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(problem, args...)
}
