package guard_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/queue/bolt"
	"github.com/askbridge/askbridge/web/guard"
	"github.com/askbridge/askbridge/web/rest"
)

// The node is never run, so it hears no notice: this is a node whose notice of the revocation is lost.
func TestNothingReachesAKeyOnceItIsRevokedOrCannotBeRead(t *testing.T) {
	t.Parallel()
	const answer = "the later answer"
	for name, tc := range map[string]struct {
		stream, storeFails bool
		status             int
		says               string
	}{
		"a blocked call":       {status: 401, says: "the key box was revoked by ann"},
		"a stream":             {stream: true, status: 200, says: "event: error\ndata: {\"error\":\"unauthorized\",\"message\":\"the key box was revoked"},
		"a store that is down": {storeFails: true, status: 503, says: "store-unavailable"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			store, err := bolt.Open(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			closeStore := sync.OnceValue(store.Close)
			t.Cleanup(func() { _ = closeStore() })
			ring := node.New(store, node.Options{}).Keys
			key, secret, err := ring.Add(t.Context(), keys.Spec{Name: "box", Kind: keys.Machine}, bridge.Actor{})
			if err != nil {
				t.Fatal(err)
			}
			g := guard.New(guard.Rules{Keys: []guard.Key{{Secret: "other", Role: rest.Operator}}}, func(context.Context, bridge.LogEntry) {})
			g.Stored, g.IdentifyStored = ring, func(_ context.Context, key keys.Key) (rest.Identity, error) {
				return rest.Identity{Role: rest.Agent, Stored: key.Hash}, nil
			}
			end, served := func() error { return ring.Revoke(t.Context(), key, bridge.Actor{By: "ann"}) }, 0
			if tc.storeFails {
				end = closeStore
			}
			handler := g.Handler([]rest.Route{{Pattern: "/api/result", Allow: rest.Agent, Handle: func(w http.ResponseWriter, _ *http.Request, _ rest.Identity) error {
				served++
				send := func() bool { return rest.Send(w, 200, answer) == nil }
				if tc.stream {
					stream := rest.OpenStream(w)
					send = func() bool {
						stream.Event("answer", answer)
						return stream.Flush()
					}
				}
				if err := end(); err != nil || send() {
					t.Errorf("the handler takes the answer for sent (%v)", err)
				}
				return nil
			}}})
			call := func() *httptest.ResponseRecorder {
				w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/api/result", nil)
				r.Header.Set("Authorization", "Bearer "+secret)
				handler.ServeHTTP(w, r)
				return w
			}
			if w := call(); w.Code != tc.status || !strings.Contains(w.Body.String(), tc.says) || strings.Contains(w.Body.String(), answer) {
				t.Errorf("got %d %s", w.Code, w.Body)
			}
			if w := call(); served != 1 || w.Code != max(tc.status, 401) {
				t.Errorf("the next request got %d, and the route ran %d times", w.Code, served)
			}
		})
	}
}
