package webhook_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/webhook"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
)

func TestNtfysDailyQuotaIsNamedAndWaitedOut(t *testing.T) {
	receiver, spec := receive(t, "ntfy", nil)
	// Other programs at this address have used up the day's messages.
	root := strings.TrimSuffix(receiver.URL, webhooktest.Topic)
	for range webhooktest.NtfyQuota {
		r, err := http.NewRequestWithContext(t.Context(), http.MethodPost, root, strings.NewReader(fmt.Sprintf(`{"topic": %q}`, webhooktest.Topic)))
		if err != nil {
			t.Fatal(err)
		}
		r.Header.Set("Content-Type", "application/json")
		reply, err := http.DefaultClient.Do(r)
		if err != nil {
			t.Fatal(err)
		}
		reply.Body.Close()
	}
	_, err := channeltest.Open(t, webhook.Open, spec).Channel.Sync(t.Context(), newWait().View(""), bridge.Receipt{})
	if throttled, ok := errors.AsType[*bridge.ThrottledError](err); !ok || throttled.After != 10*time.Minute || strings.Contains(err.Error(), "down") {
		t.Fatalf("got %#v: %v", err, err)
	}
	contains(t, err.Error(), "daily quota", "midnight UTC")
}

func TestDiscordIsAskedToConfirmAndKeepsItsThread(t *testing.T) {
	receiver := webhooktest.Start(t, "discord", "")
	spec := channeltest.Spec(name, settings{"url": receiver.URL + "?thread_id=7&wait=false", "format": "discord"})
	if _, err := channeltest.Open(t, webhook.Open, spec).Channel.Sync(t.Context(), newWait().View(""), bridge.Receipt{}); err != nil {
		t.Fatal(err)
	}
	if got := receiver.Wait(nil).Query.Encode(); got != "thread_id=7&wait=true" {
		t.Errorf("the query is %s", got)
	}
}
