package doctor

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/queue/bolt"
	"github.com/askbridge/askbridge/web/guard"
	"github.com/askbridge/askbridge/web/reply"
)

func TestAddressThatServesOnlyLinksIsToldFromAnotherServer(t *testing.T) {
	store, err := bolt.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	n := node.New(store, node.Options{})
	links := guard.New(guard.Rules{}, n.Events.RecordRefusal).LinkHandler(reply.Routes(n.Waits, n.Files, n.Events, n.Policy))
	for want, handler := range map[bool]http.Handler{true: links, false: http.NotFoundHandler()} {
		server := httptest.NewServer(handler)
		if got := servesLinks(t.Context(), server.URL); got != want {
			t.Errorf("got %t, want %t", got, want)
		}
		server.Close()
	}
}
