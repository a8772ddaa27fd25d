package webhook_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/webhook"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
)

// has fails the test unless data has each field of the JSON object want. A null must be absent.
func has(t *testing.T, data map[string]any, want string) {
	t.Helper()
	var fields map[string]any
	if err := json.Unmarshal([]byte(want), &fields); err != nil {
		t.Fatal(err)
	}
	for key, value := range fields {
		if !reflect.DeepEqual(data[key], value) {
			t.Errorf("%s is %#v, want %#v", key, data[key], value)
		}
	}
}

func TestStandardEventIsTheSignedWait(t *testing.T) {
	receiver, spec := receive(t, "standard", nil)
	s := start(t, spec)
	w := s.Synced(s.Post(bridge.Question{
		Text: "Which?", Context: "**Vec<T>**", Header: "Store", Options: []string{"a", "b"}, Multiple: true, Recommended: []string{"b"},
	}), name)

	r := receiver.Wait(nil)
	has(t, r.Data, `{"question": "Which?", "context": "**Vec<T>**", "header": "Store", "options": ["a", "b"], "multiple": true,
		"recommended": ["b"], "project": "shop", "branch": "main", "host": "laptop", "agentName": "claude", "status": "pending", "answer": null}`)
	if d := r.Data; d["id"] != w.ID || d["sessionId"] != w.Asker.Session ||
		d["createdAt"] != float64(w.CreatedAt.UnixMilli()) || d["expiresAt"] != float64(w.Deadline.UnixMilli()) {
		t.Errorf("got %v", d)
	}
	opens(t, s, publicURL, r.Data["replyUrl"].(string), w.ID, false)

	verifier, err := standardwebhooks.NewWebhook(webhooktest.Secret)
	if err != nil {
		t.Fatal(err)
	}
	if err := verifier.Verify([]byte(r.Body), r.Header); err != nil {
		t.Error(err)
	}
	if verifier.Verify([]byte(r.Body+" "), r.Header) == nil || strings.Contains(r.Body, w.Secret) {
		t.Error("a changed body passes, or the body has the wait's secret")
	}
}

func TestAnsweredEventMatchesTheResult(t *testing.T) {
	receiver, spec := receive(t, "standard", nil)
	s := start(t, spec)
	for want, a := range map[string]bridge.Answer{
		`{"answer": "yes", "selected": ["Yes"], "approved": true, "note": "carefully"}`: {Selected: []string{"Yes"}, Text: "carefully"},
		`{"answer": "yes, but not now", "selected": [], "approved": false}`:             {Text: "yes, but not now"},
	} {
		id := s.Post(bridge.Question{Text: "Ship it?", YesNo: true})
		answer(t, s, id, a)
		data := receiver.Wait(func(r webhooktest.Request) bool { return r.Event == "wait.answered" && r.Data["id"] == id }).Data
		has(t, data, want)
		has(t, data, `{"status": "answered", "yesNo": true, "by": "Ada", "via": "console", "replyUrl": null}`)
		if result := s.Collect(id); data["answer"] != result.Answer {
			t.Errorf("the agent got %q", result.Answer)
		}
	}
}

func TestOtherEndingsCarryNoAnswer(t *testing.T) {
	receiver, spec := receive(t, "standard", nil)
	s := start(t, spec)
	q := bridge.Question{Text: "Drop table?", YesNo: true, Recommended: []string{"yes"}}
	s.Post(q)
	if _, err := s.CancelAll(t.Context(), bridge.Actor{Via: "api"}); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Ask(t.Context(), bridge.Request{Question: q, Timeout: new(time.Second)}); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Notify(t.Context(), bridge.Asker{}, "Deployed", "All green."); err != nil {
		t.Fatal(err)
	}
	for event, want := range map[string]string{
		"wait.canceled": `{"status": "canceled", "via": "api"}`,
		"wait.expired":  `{"status": "expired"}`,
		"notification":  `{"status": "notified", "header": "Deployed", "question": "All green."}`,
	} {
		data := receiver.Wait(webhooktest.Event(event)).Data
		has(t, data, want)
		has(t, data, `{"answer": null, "selected": null, "approved": null, "replyUrl": null}`)
	}
}

func TestLongContextIsCutBeforeTheAnswer(t *testing.T) {
	long, reply := strings.Repeat("数据🚀", 4000), strings.Repeat("word\n", 2000)
	for _, limit := range []int{20_000, 0} {
		receiver, spec := receive(t, "standard", settings{"max_bytes": limit})
		s := start(t, spec)
		answer(t, s, s.Post(bridge.Question{Text: "Ship it?", Context: long}), bridge.Answer{Text: reply})

		r := receiver.Wait(webhooktest.Event("wait.answered"))
		context, cut := strings.CutSuffix(r.Data["context"].(string), "…")
		if r.Data["answer"] != reply || r.Data["question"] != "Ship it?" || !strings.HasPrefix(long, context) || cut != (limit > 0) {
			t.Errorf("limit %d: the texts are wrong in %.200s", limit, r.Body)
		}
		if limit > 0 {
			has(t, r.Data, `{"truncated": ["context"]}`)
			if n := len(r.Body); n > limit || n < limit-10 {
				t.Errorf("the body has %d bytes", n)
			}
		}
	}
}

func TestReceiverOnThisMachineGetsALocalReplyURL(t *testing.T) {
	for _, format := range []string{"standard", "json"} {
		receiver, spec := receive(t, format, nil)
		spec.PublicURL, spec.LocalURL = "", "http://127.0.0.1:3737"
		s := start(t, spec)
		id := post(s, bridge.Question{Text: "Ship it?"})
		link, _ := receiver.Wait(nil).Data["replyUrl"].(string)
		opens(t, s, spec.LocalURL, link, id, false)
	}
}

func TestReceiverElsewhereGetsNoLocalReplyURL(t *testing.T) {
	// The proxy lets a receiver on loopback go by another machine's name, which is never looked up.
	receiver := webhooktest.Start(t, "standard", "")
	spec := channeltest.Spec(name, settings{"url": "http://receiver.test/hook"})
	spec.Proxy = channeltest.StartProxy(t, "http", strings.TrimSuffix(receiver.URL, "/hook")).URL
	spec.LocalURL, spec.LANURL = "http://127.0.0.1:3737", "http://192.168.1.20:3737"
	s := start(t, spec)
	post(s, bridge.Question{Text: "Ship it?"})
	has(t, receiver.Wait(nil).Data, `{"replyUrl": null}`)
	contains(t, s.Health(name, true).Hint, "public_url", spec.LANURL)
}

func TestUnsignedChannelSaysSoInItsHealth(t *testing.T) {
	_, spec := receive(t, "standard", settings{"secret": ""})
	contains(t, channeltest.Open(t, webhook.Open, spec).Hint, "not signed")
}

func TestJSONSendsOnlyNewWaitsByDefault(t *testing.T) {
	receiver, spec := receive(t, "json", nil)
	s := start(t, spec)
	id := post(s, bridge.Question{Text: "Ship it?", Context: "abc"})
	answer(t, s, id, bridge.Answer{Text: "go"})
	s.Synced(id, name)
	has(t, received(t, receiver, "wait_created")[0].Data, `{"waitId": "`+id+`", "question": "Ship it?", "contextLength": 3, "timeoutMs": 3600000}`)
}

func TestJSONFollowsTheEventStream(t *testing.T) {
	events := []string{"wait_created", "wait_extended", "wait_responded", "wait_resolved"}
	receiver, spec := receive(t, "json", settings{"events": append([]string{"wait_busy"}, events...)})
	s := start(t, spec)
	id := s.Post(bridge.Question{Text: "Ship it?"})
	if _, err := s.Extend(t.Context(), id, time.Minute, bridge.Actor{}); err != nil {
		t.Fatal(err)
	}
	answer(t, s, id, bridge.Answer{Text: "private"})
	s.Synced(id, name)

	requests := received(t, receiver, events...)
	has(t, requests[1].Data, `{"additionalSeconds": 60}`)
	has(t, requests[2].Data, `{"userMessageLength": 7, "answer": null, "replyUrl": null}`)
	has(t, requests[3].Data, `{"resolution": "message"}`)
}
