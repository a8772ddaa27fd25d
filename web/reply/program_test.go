package reply

import (
	"testing"

	"github.com/askbridge/askbridge/bridge"
)

func TestWebhookAnswersWithTheFieldsThatItIsSent(t *testing.T) {
	f := start(t)
	const ok, denied = `{"ok":true}`, `{"denied":true,"ok":true}`
	for _, c := range []struct {
		q                    bridge.Question
		body, reply, message string
	}{
		{migration(), `{"approved": true}`, ok, "yes"},
		{migration(), `{"approved": false}`, denied, "no"},
		{migration(), `{"approved": false, "answer": "No backup yet"}`, denied, "no\n\nNo backup yet"},
		{migration(), `{"approved": true, "answer": "yes", "selected": ["Yes"], "note": "After lunch"}`, ok, "yes\n\nAfter lunch"},
		{migration(), `{"answer": "yes, but not today"}`, denied, "yes, but not today"},
		{migration(), `{"message": "later"}`, denied, "later"},
		{bridge.Question{Text: "Go?", Options: []string{"YES", "NO"}}, `{"approved": true}`, ok, "YES"},
		{backoff(), `{"answer": "30 s"}`, ok, "30 s"},
		{retries(), `{"answer": "Fail the checkout"}`, ok, "Fail the checkout"},
		{regions(), `{"answer": "eu-west, us-east", "selected": ["eu-west", "us-east"]}`, ok, "eu-west, us-east"},
	} {
		id, link := f.ask(c.q)
		f.postJSON(link, c.body).has(200, c.reply)
		if got := f.wait(id).Message(); got != c.message {
			t.Errorf("%s gave %q", c.body, got)
		}
		f.collect(id)
	}
}

func TestApprovedThatIsUnclearAnswersNothing(t *testing.T) {
	f := start(t)
	id, link := f.ask(migration())
	for _, body := range []string{
		`{"approved": true, "answer": "no"}`, `{"approved": false, "options": ["Yes"]}`, `{"approved": true, "selected": ["No"]}`, `{"approved": "perhaps"}`,
	} {
		f.postJSON(link, body).has(400, `"field":"approved"`)
	}
	f.postJSON(link, `{"approved": null}`).has(400)
	other, link := f.ask(retries())
	f.postJSON(link, `{"approved": true}`).has(400, "asks yes or no")
	if !f.wait(id).Open() || !f.wait(other).Open() {
		t.Error("a wait closed")
	}
}
