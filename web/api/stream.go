package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

func (a *API) stream(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	entries, cancel := a.Events.Subscribe()
	defer cancel()
	a.relay(r.Context(), rest.OpenStream(w), entries)
	return nil
}

// relay keeps a stream open until its reader or the server goes, and sends it the
// entries about waits, notifications and settings. It also ends when entries closes, since a
// reader that has missed some must reconnect and read the state afresh.
func (a *API) relay(ctx context.Context, stream *rest.Stream, entries <-chan *bridge.LogEntry) {
	keepAlive := time.NewTicker(rest.KeepAliveEvery)
	defer keepAlive.Stop()
	// Entries that are already waiting share a flush.
	for len(entries) > 0 || stream.Flush() {
		select {
		case <-ctx.Done():
			return
		case <-a.Presence.Draining():
			return
		case <-keepAlive.C:
			stream.Comment("keepalive")
		case entry, ok := <-entries:
			if !ok {
				return
			}
			if strings.HasPrefix(string(entry.Type), "wait_") || entry.Type == bridge.EventNotified || entry.Type == bridge.EventSettings {
				stream.Event(string(entry.Type), entry.Payload())
			}
		}
	}
}
