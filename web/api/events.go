package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

func (a *API) stream(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	entries, cancel := a.Events.Subscribe()
	defer cancel()
	a.relay(r.Context(), who, rest.OpenStream(w), entries)
	return nil
}

// relay keeps a stream open until its reader or the server goes, and sends it the
// entries that are streamed and in its reach. It also ends when entries closes, since a
// reader that has missed some must reconnect and read the state afresh.
func (a *API) relay(ctx context.Context, who rest.Identity, stream *rest.Stream, entries <-chan *bridge.LogEntry) {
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
			if streamed(entry.Type) && a.reader(who).Reach.SeesEntry(*entry) {
				stream.Event(string(entry.Type), entry.Payload())
			}
		}
	}
}

// streamed reports whether an event is about a wait, an agent, a message, a notification or the settings.
func streamed(event bridge.EventType) bool {
	subject, _, _ := strings.Cut(string(event), "_")
	return subject == "wait" || subject == "agent" || subject == "message" || event == bridge.EventNotified || event == bridge.EventSettings
}
