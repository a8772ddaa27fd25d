package api

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

// eventWindow is how far back in the log its route looks, since it counts all that it sees.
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
	for entry, err := range a.Events.Entries(r.Context()) {
		if err != nil {
			return err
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
