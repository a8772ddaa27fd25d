package webhook_test

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/webhook"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
)

const (
	name      = "ops"
	publicURL = "https://askbridge.example"
)

type settings = channeltest.Settings

func formats() []string { return []string{"standard", "json", "slack", "discord", "ntfy"} }

// receive starts a receiver, and returns the spec of a signed channel to it that has a public address.
func receive(t *testing.T, format string, extra settings) (*webhooktest.Receiver, channels.Spec) {
	receiver := webhooktest.Start(t, format, webhooktest.Secret)
	keys := settings{"url": receiver.URL, "format": format, "secret": webhooktest.Secret}
	maps.Copy(keys, extra)
	spec := channeltest.Spec(name, keys)
	spec.PublicURL = publicURL
	return receiver, spec
}

func start(t *testing.T, spec channels.Spec) *channeltest.Service {
	t.Helper()
	return channeltest.Start(t, channeltest.Open(t, webhook.Open, spec))
}

// post asks q, and returns its id once the channel is done with it.
func post(s *channeltest.Service, q bridge.Question) string { return s.Synced(s.Post(q), name).ID }

func answer(t *testing.T, s *channeltest.Service, id string, a bridge.Answer) {
	t.Helper()
	if _, _, err := s.Answer(t.Context(), id, a, bridge.Actor{By: "Ada", Via: "console"}); err != nil {
		t.Fatal(err)
	}
}

// opens fails the test unless link, under base, gives the wanted right to the wait.
func opens(t *testing.T, s *channeltest.Service, base, link, id string, readOnly bool) {
	t.Helper()
	w, right, err := s.OpenLink(t.Context(), strings.TrimPrefix(link, base+"/r/"))
	if err != nil || w.ID != id || right != (bridge.Link{Channel: name, ReadOnly: readOnly}) {
		t.Errorf("%q opens %q as %+v: %v", link, w.ID, right, err)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func received(t *testing.T, receiver *webhooktest.Receiver, want ...string) []webhooktest.Request {
	t.Helper()
	requests := receiver.All()
	var got []string
	for _, r := range requests {
		got = append(got, r.Event)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("received %q, want %q", got, want)
	}
	return requests
}

func newWait() bridge.Wait {
	return bridge.Wait{
		ID: "wait_1", Status: bridge.Pending, Question: bridge.Question{Text: "Ship it?"},
		Events: []bridge.Event{{Rev: 1, Type: bridge.EventCreated, At: time.Now()}},
	}
}

func TestEventsComeInOrderEvenIfTheWaitClosedFirst(t *testing.T) {
	receiver, spec := receive(t, "standard", nil)
	s := start(t, spec)
	s.Stop()
	id := s.Post(bridge.Question{Text: "Ship it?"})
	answer(t, s, id, bridge.Answer{Text: "go"})
	s.Restart(s.Routes()...)
	s.Synced(id, name)

	created := received(t, receiver, "wait.created", "wait.answered")[0].Data
	if created["status"] != "pending" || created["replyUrl"] == nil || created["answer"] != nil || created["by"] != nil {
		t.Errorf("the first event tells of what came later: %v", created)
	}
}

func TestRetryKeepsItsIDAndRepeatsNothingTaken(t *testing.T) {
	receiver, spec := receive(t, "standard", nil)
	s := start(t, spec)
	s.Stop()
	id := s.Post(bridge.Question{Text: "Ship it?"})
	answer(t, s, id, bridge.Answer{Text: "go"})
	// One Sync has both events. The first is taken and the second fails.
	receiver.Fail(webhooktest.Fault{Status: http.StatusOK}, webhooktest.Fault{Status: http.StatusInternalServerError})
	s.Restart(s.Routes()...)
	s.Wait(id, func(w bridge.Wait) bool { return w.Deliveries[name].Error != "" })
	s.Restart(channeltest.Open(t, webhook.Open, spec))
	s.Synced(id, name)

	received(t, receiver, "wait.answered")
	var ids []string
	for _, header := range receiver.Attempts(3) {
		ids = append(ids, header.Get("Webhook-Id"))
	}
	if len(ids) != 3 || ids[0] == ids[1] || ids[1] != ids[2] {
		t.Errorf("the attempts had the ids %q", ids)
	}
}

func TestFilterPicksEvents(t *testing.T) {
	receiver, spec := receive(t, "standard", settings{"events": []string{"wait.expired, wait.answered"}})
	s := start(t, spec)
	id := post(s, bridge.Question{Text: "Ship it?"})
	answer(t, s, id, bridge.Answer{Text: "go"})
	s.Synced(id, name)
	received(t, receiver, "wait.answered")
}

func TestExtraHeadersAreSent(t *testing.T) {
	receiver, spec := receive(t, "standard", settings{"headers": map[string]string{"authorization": "Bearer abc\n"}})
	post(start(t, spec), bridge.Question{Text: "Ship it?"})
	if got := receiver.Wait(nil).Header.Get("Authorization"); got != "Bearer abc" {
		t.Errorf("Authorization is %q", got)
	}
}

func TestProgramTakesSeveralWaitsAtOnce(t *testing.T) {
	receiver, spec := receive(t, "standard", nil)
	release := receiver.Hang()
	s := start(t, spec)
	s.Stop()
	first, second := s.Post(bridge.Question{Text: "One?"}), s.Post(bridge.Question{Text: "Two?"})
	s.Restart(s.Routes()...)
	receiver.Attempts(2)
	release()
	s.Synced(first, name)
	s.Synced(second, name)
	received(t, receiver, "wait.created", "wait.created")
}

func TestReplyDecidesWhetherToTryAgain(t *testing.T) {
	type fault = webhooktest.Fault
	for _, c := range []struct {
		format    string
		fault     fault
		says      string
		permanent bool
		// pause is the most that the lane pauses for; it is at least half of that.
		pause time.Duration
	}{
		{"standard", fault{Status: 500}, "HTTP 500", false, 0},
		{"standard", fault{Status: 404}, "check url", false, 0},
		{"standard", fault{Status: 429}, "slowing down", false, time.Second},
		{"standard", fault{Status: 502}, "slowing down", false, time.Second},
		{"standard", fault{Status: 504}, "slowing down", false, time.Second},
		{"standard", fault{Status: 503, Header: http.Header{"Retry-After": {"90"}}}, "slowing down", false, 90 * time.Second},
		{"standard", fault{Status: 307, Header: http.Header{"Location": {"/hook"}}}, "final address", true, 0},
		{"standard", fault{Status: 401}, "secret", true, 0},
		{"standard", fault{Status: 413}, "max_bytes", true, 0},
		{"ntfy", fault{Status: 403, Body: `{"code":40301,"http":403,"error":"forbidden"}`}, "may write to the topic", false, 0},
		{"slack", fault{Status: 404, Body: "no_service"}, "no_service", true, 0},
		{"discord", fault{Status: 404, Body: `{"message": "Unknown Webhook", "code": 10015}`}, "code 10015", true, 0},
	} {
		receiver, spec := receive(t, c.format, nil)
		receiver.Fail(c.fault)
		receipt, err := channeltest.Open(t, webhook.Open, spec).Channel.Sync(t.Context(), newWait().View(""), bridge.Receipt{})

		_, permanent := errors.AsType[*bridge.PermanentError](err)
		var pause time.Duration
		if throttled, ok := errors.AsType[*bridge.ThrottledError](err); ok {
			pause = throttled.After
		}
		if err == nil || !strings.Contains(err.Error(), c.says) || permanent != c.permanent || pause > c.pause || pause < c.pause/2 {
			t.Errorf("%+v: permanent %t, pause %s: %v", c.fault, permanent, pause, err)
		}
		if n := len(receiver.Attempts(1)); n != 1 || !receipt.Empty() {
			t.Errorf("%+v: %d requests, and the receipt %s", c.fault, n, receipt.State)
		}
	}
}

func TestGoneReceiverIsLeftAlone(t *testing.T) {
	receiver, spec := receive(t, "standard", nil)
	receiver.Fail(webhooktest.Fault{Status: http.StatusGone})
	s := start(t, spec)
	post(s, bridge.Question{Text: "One?"})
	post(s, bridge.Question{Text: "Two?"})
	if n := len(receiver.Attempts(1)); n != 1 {
		t.Errorf("the receiver got %d requests", n)
	}
	contains(t, s.Health(name, false).LastError, "HTTP 410", "change url")
}

func TestHangEndsWithItsContext(t *testing.T) {
	receiver, spec := receive(t, "standard", nil)
	receiver.Hang()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := channeltest.Open(t, webhook.Open, spec).Channel.Sync(ctx, newWait().View(""), bridge.Receipt{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestBadSettingNamesItsKey(t *testing.T) {
	for want, keys := range map[string]settings{
		"url must be":                    {"url": "127.0.0.1/private-path"},
		"format must be":                 {"format": "xml"},
		"secret must be":                 {"secret": "private words"},
		"max_bytes must be":              {"max_bytes": -1},
		"this format has notification":   {"events": []string{"wait_created"}},
		"headers has a name":             {"headers": map[string]string{"Authorization: private": ""}},
		"headers.X-Key must be one line": {"headers": map[string]string{"X-Key": "private\nX-Other: 1"}},
		"headers.Webhook-Id is set by":   {"headers": map[string]string{"Webhook-Id": "1"}},
		"url must end in the ntfy topic": {"format": "ntfy", "url": "http://127.0.0.1/"},
	} {
		_, spec := receive(t, "standard", keys)
		if _, err := webhook.Open(spec); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "private") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRequestsGoThroughTheProxy(t *testing.T) {
	for _, scheme := range channeltest.ProxySchemes() {
		receiver := webhooktest.Start(t, "standard", "")
		proxy := channeltest.StartProxy(t, scheme, strings.TrimSuffix(receiver.URL, "/hook"))
		spec := channeltest.Spec(name, settings{"url": proxy.ServiceURL + "/hook"})
		spec.Proxy = proxy.URL
		post(start(t, spec), bridge.Question{Text: "Ship it?"})
		received(t, receiver, "wait.created")
	}
}

func TestNoSecretLeaks(t *testing.T) {
	for _, format := range formats() {
		t.Run(format, func(t *testing.T) {
			channeltest.NoLeaks(t, webhook.Open, func(url string) settings {
				return settings{
					"url":    strings.Replace(url, "//", "//ada:url-password@", 1) + "/path-token?auth=query-token",
					"format": format, "secret": webhooktest.Secret, "headers": map[string]string{"X-Key": "Bearer header-token"},
				}
			}, webhooktest.Secret, "url-password", "ada:url-password", "path-token", "query-token", "header-token")
		})
	}
}
