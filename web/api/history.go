package api

import (
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/rest"
)

const (
	maxPage = 1000
	// eventWindow is how far back in the log its route looks, since it counts all that it sees.
	eventWindow = 10_000
)

type page struct {
	Limit   int  `json:"limit"`
	Offset  int  `json:"offset"`
	HasMore bool `json:"hasMore"`
}

// readPage brings limit and offset into range.
func readPage(query url.Values, defaultLimit int) (page, error) {
	p := page{Limit: defaultLimit}
	for name, into := range map[string]*int{"limit": &p.Limit, "offset": &p.Offset} {
		if text := query.Get(name); text != "" {
			var err error
			if *into, err = strconv.Atoi(text); err != nil {
				return p, &bridge.InvalidError{Field: name, Rule: "must be a whole number"}
			}
		}
	}
	p.Limit, p.Offset = min(max(p.Limit, 1), maxPage), min(max(p.Offset, 0), math.MaxInt32)
	return p, nil
}

func (p page) of(total int) page {
	p.HasMore = p.Offset+p.Limit < total
	return p
}

// filter echoes a query parameter, as null when it is unused.
func filter(query url.Values, name string) any {
	if value := query.Get(name); value != "" {
		return value
	}
	return nil
}

func (a *API) history(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	query := r.URL.Query()
	p, err := readPage(query, 100)
	if err != nil {
		return err
	}
	search := bridge.Search{Filter: bridge.Filter{Session: query.Get("sessionId"), Text: query.Get("q")}, Offset: p.Offset, Limit: p.Limit}
	if resolution := query.Get("resolution"); resolution != "" {
		endings := []bridge.Status{bridge.Answered, bridge.Expired, bridge.Canceled, bridge.Interrupted}
		i := slices.IndexFunc(endings, func(s bridge.Status) bool { return s.Resolution() == resolution })
		if i < 0 {
			return &bridge.InvalidError{Field: "resolution", Rule: "must be message, timeout, canceled or interrupted"}
		}
		search.Status = endings[i]
	}
	waits, total, err := a.Service.History(r.Context(), search)
	if err != nil {
		return err
	}
	return rest.OK(w, rest.Object{
		"count": len(waits), "total": total, "history": rest.Views(waits), "pagination": p.of(total),
		"maxStored": 0, // History is bounded by age, not by count.
		"filters": rest.Object{
			"limit": p.Limit, "offset": p.Offset,
			"sessionId": filter(query, "sessionId"), "resolution": filter(query, "resolution"), "q": filter(query, "q"),
		},
	})
}

func (a *API) timeline(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	session, err := sessionID(r)
	if err != nil {
		return err
	}
	waits, err := a.Service.Timeline(r.Context(), session)
	if err != nil {
		return err
	}
	return rest.OK(w, rest.Object{"sessionId": session, "count": len(waits), "timeline": rest.Views(waits)})
}

func (a *API) sessions(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	sessions, err := a.Service.Sessions(r.Context())
	if err != nil {
		return err
	}
	names, err := a.Service.Settings(r.Context(), settings.SessionNames)
	if err != nil {
		return err
	}
	views := make([]rest.Object, len(sessions))
	for i, s := range sessions {
		views[i] = rest.Object{
			"sessionId": s.Asker.Session, "interactionCount": s.Waits, "lastActivity": bridge.Millis(s.LastActivity),
			"status": s.Status.Resolution(), "name": names[s.Asker.Session], "agentName": s.Asker.Name(),
			"project": s.Asker.Project, "branch": s.Asker.Branch, "host": s.Asker.Host,
		}
		if open := rest.Views(s.Open); len(open) > 0 {
			views[i]["pendingWaits"], views[i]["pendingWait"] = open, open[0]
		}
	}
	reply := rest.Object{"sessions": views, "count": len(views)}
	if who.Role == rest.Operator {
		stored, err := a.Service.Settings(r.Context(), settings.General)
		if err != nil {
			return err
		}
		a.addWebhook(reply, stored)
	}
	return rest.OK(w, reply)
}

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
	for entry, err := range a.Service.Log(r.Context()) {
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
