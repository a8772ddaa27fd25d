package webhook_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/webhook"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
)

func TestAnyWaitMakesARequestThatItsReceiverTakes(t *testing.T) {
	for format, check := range map[string]func(*rapid.T, bridge.Wait, webhooktest.Request){
		"standard": namesItsCuts, "json": keepsItsText, "slack": hasOnlyOurLink, "discord": marksCuts, "ntfy": marksCuts,
	} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			var events settings
			if format != "standard" && format != "ntfy" {
				events = settings{"events": []string{string(bridge.EventCreated), string(bridge.EventResponded)}}
			}
			receiver, spec := receive(t, format, events)
			channeltest.Check(t, 15, func(rt *rapid.T) {
				// A new channel has all of its burst.
				channel := channeltest.Open(t, webhook.Open, spec).Channel
				open, answered := channeltest.Waits(rt)
				var receipt bridge.Receipt
				for _, w := range []bridge.Wait{open, answered} {
					earlier := len(receiver.All())
					var err error
					if receipt, err = channel.Sync(t.Context(), w.View(""), receipt); err != nil || len(receiver.All()) != earlier+1 {
						rt.Fatalf("%d requests taken: %v", len(receiver.All())-earlier, err)
					}
					check(rt, w, receiver.All()[earlier])
				}
			})
		})
	}
}

func marksCuts(t *rapid.T, w bridge.Wait, r webhooktest.Request) { channeltest.MarksCuts(t, w, r.Text) }

func hasOnlyOurLink(t *rapid.T, w bridge.Wait, r webhooktest.Request) {
	marksCuts(t, w, r)
	if strings.Count(r.Text, "<") != 1 || !strings.Contains(r.Text, "<"+publicURL) {
		t.Fatalf("the links are not just ours:\n%s", r.Text)
	}
}

// asJSON returns text as JSON carries it.
func asJSON(text string) string { return string([]rune(text)) }

func keepsItsText(t *rapid.T, w bridge.Wait, r webhooktest.Request) {
	if context, _ := r.Data["context"].(string); w.Open() && !strings.Contains(context, asJSON(w.Question.Context)) {
		t.Fatalf("the context is %q", context)
	}
}

func namesItsCuts(t *rapid.T, w bridge.Wait, r webhooktest.Request) {
	truncated, _ := r.Data["truncated"].([]any)
	for field, whole := range map[string]string{"question": w.Question.Text, "context": w.Question.Context, "answer": w.Answer.Text} {
		sent, _ := r.Data[field].(string)
		start, marked := strings.CutSuffix(sent, "…")
		switch cut := slices.Contains(truncated, any(field)); {
		case cut != marked, !cut && sent != asJSON(whole), !strings.HasPrefix(asJSON(whole), start):
			t.Fatalf("truncated is %q, and %s is %q", truncated, field, sent)
		// Options stay whole, and each text keeps a start. Only those can take a body past its limit.
		case len(r.Body) > 20_000 && len(sent) > 3000+len("…"):
			t.Fatalf("a body of %d bytes has %d of %s", len(r.Body), len(sent), field)
		}
	}
}
