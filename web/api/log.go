package api

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/web/rest"
)

// countedEvents is how many of the newest entries a page of the log counts. It reads older ones only until it is full.
const countedEvents = 10_000

func (a *API) events(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	if strings.Contains(r.Header.Get("Accept"), "text/event-stream") && who.Role != rest.Auditor {
		return a.EventStream(w, r, who)
	}
	query := r.URL.Query()
	p, pageErr := readPage(query, 200)
	wanted, err := readEventFilter(query)
	if err := cmp.Or(pageErr, err); err != nil {
		return err
	}
	found, counts, seen, total, ended, exact := []rest.Object{}, map[bridge.EventType]int{}, 0, 0, false, true
	for entry, err := range a.entries(r.Context(), who) {
		if err != nil {
			return err
		}
		if seen++; seen <= countedEvents {
			counts[entry.Type]++
		} else if ended || total > p.Offset+p.Limit {
			exact = ended
			break
		}
		if wanted.Matches(entry) {
			if total++; total > p.Offset && len(found) < p.Limit {
				found = append(found, eventView(entry))
			}
		}
		ended = ended || wanted.EndsAt(entry)
	}
	return rest.OK(w, rest.Object{
		"enabled": true, "count": len(found), "total": total, "exactTotal": exact, "events": found, "pagination": p.of(total),
		"availableTypes": append([]bridge.EventType{}, slices.Sorted(maps.Keys(counts))...), "typeCounts": counts,
		"filters": rest.Object{"type": filter(query, "type")},
	})
}

// exportEvents writes every entry that the filters select, as JSON Lines.
func (a *API) exportEvents(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	wanted, err := readEventFilter(r.URL.Query())
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	w.Header().Set("Cache-Control", "no-store")
	encoder, begun := json.NewEncoder(w), false
	encoder.SetEscapeHTML(false)
	for entry, err := range a.entries(r.Context(), who) {
		if err == nil && wanted.Matches(entry) {
			begun, err = true, encoder.Encode(eventView(entry))
		}
		if err != nil && begun {
			panic(http.ErrAbortHandler) // The status has gone out, so only a broken stream can tell the client.
		}
		if err != nil || wanted.EndsAt(entry) {
			return err
		}
	}
	return nil
}

// entries yields the part of the log that a caller may read, newest first. An auditor reads all of it, though no wait is in their reach.
func (a *API) entries(ctx context.Context, who rest.Identity) iter.Seq2[bridge.LogEntry, error] {
	reach := a.reader(who).Reach
	return func(yield func(bridge.LogEntry, error) bool) {
		for entry, err := range a.Events.Entries(ctx) {
			err = cmp.Or(err, ctx.Err())
			if readable := err != nil || who.Role == rest.Auditor || reach.SeesEntry(entry); readable && !yield(entry, err) {
				return
			}
		}
	}
}

func eventView(e bridge.LogEntry) rest.Object {
	return rest.Object{"ts": e.At.UTC().Format("2006-01-02T15:04:05.000Z"), "type": e.Type, "data": e.Payload()}
}

func readEventFilter(query url.Values) (f events.Filter, err error) {
	f.WaitID, f.By = query.Get("waitId"), query.Get("by")
	f.Types = strings.Fields(strings.ReplaceAll(query.Get("type"), ",", " "))
	if f.Changes, err = strconv.ParseBool(cmp.Or(query.Get("changes"), "false")); err != nil {
		return f, bridge.Invalid("changes", "must be true or false")
	}
	for name, into := range map[string]*time.Time{"since": &f.Since, "until": &f.Until} {
		if text := query.Get(name); text != "" {
			if *into, err = time.Parse(time.RFC3339, text); err != nil {
				return f, bridge.Invalid(name, "must be a time such as 2026-01-31T00:00:00Z")
			}
		}
	}
	return f, nil
}
