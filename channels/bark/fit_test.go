package bark_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/bark"
	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/channeltest"
)

func TestAnyWaitMakesAPushThatAppleTakes(t *testing.T) {
	for mode, key := range map[string]string{"": "", "cbc": strings.Repeat("k", 16), "gcm": strings.Repeat("k", 32)} {
		server := barktest.Start(t, barktest.Options{Key: key, Mode: mode})
		s := spec(server.URL, settings{"encryption_key": key, "encryption_mode": mode, "group": strings.Repeat("&", 40), "level": "critical"})
		channeltest.Check(t, 20, func(rt *rapid.T) {
			// A new channel has all of its burst.
			channel := channeltest.Open(t, bark.Open, s).Channel
			open, answered := channeltest.Waits(rt)
			var receipt bridge.Receipt
			for _, w := range []bridge.Wait{open, answered} {
				var err error
				if receipt, err = channel.Sync(t.Context(), w.View(s.Name), receipt); err != nil {
					rt.Fatal(err)
				}
				pushes := server.All()
				push := pushes[len(pushes)-1]
				channeltest.MarksCuts(rt, w, push.Title+push.Body)
				if push.Fields["markdown"] != "" || push.URL != s.Page(w.View(s.Name), false).URL {
					rt.Fatalf("the agent's text is not inert in %q", push.Fields)
				}
			}
		})
	}
}

func TestCheckPushesNothing(t *testing.T) {
	server := barktest.Start(t, barktest.Options{Prefix: "/bark", Username: "u", Password: "p"})
	confirmed, err := channeltest.Open(t, bark.Open, spec(server.URL, nil)).Channel.(channels.Checker).Check(t.Context())
	if err != nil || !strings.Contains(confirmed, "only a push can try") || len(server.All()) > 0 {
		t.Errorf("confirmed %q, error %v, pushes %v", confirmed, err, server.All())
	}
}
