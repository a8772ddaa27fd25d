package api

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

// eventWindow bounds how many log entries one request reads. It must read them all to count them by type.
const eventWindow = 10_000

func (a *API) events(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	if strings.Contains(r.Header.Get("Accept"), "text/event-stream") {
		return a.EventStream(w, r, who)
	}
	query := r.URL.Query()
	p, err := readPage(query, 200)
	if err != nil {
		return err
	}
	wanted, waitID := bridge.EventType(query.Get("type")), query.Get("waitId")
	events, counts, seen, total := []rest.Object{}, map[bridge.EventType]int{}, 0, 0
	reach := a.reader(who).Reach
	for entry, err := range a.Events.Entries(r.Context()) {
		if err != nil {
			return err
		}
		if !reach.SeesEntry(entry) {
			continue
		}
		counts[entry.Type]++
		if (wanted == "" || wanted == entry.Type) && (waitID == "" || waitID == entry.WaitID) {
			if total++; total > p.Offset && len(events) < p.Limit {
				events = append(events, rest.Object{"ts": entry.At.UTC().Format("2006-01-02T15:04:05.000Z"), "type": entry.Type, "data": entry.Payload()})
			}
		}
		if seen++; seen == eventWindow {
			break
		}
	}
	return rest.OK(w, rest.Object{
		"enabled": true, "count": len(events), "total": total, "events": events, "pagination": p.of(total),
		"availableTypes": append([]bridge.EventType{}, slices.Sorted(maps.Keys(counts))...), "typeCounts": counts,
		"filters": rest.Object{"type": filter(query, "type")},
	})
}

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
