package api

import (
	"cmp"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/web/rest"
)

func (a *API) history(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	query := r.URL.Query()
	p, err := readPage(query, 100)
	if err != nil {
		return err
	}
	search := archive.Search{
		Filter: bridge.Filter{Session: query.Get("sessionId"), Credential: query.Get("credential"), Text: query.Get("q")},
		Offset: p.Offset, Limit: p.Limit,
	}
	if resolution := query.Get("resolution"); resolution != "" {
		endings := []bridge.Status{bridge.Answered, bridge.Expired, bridge.Canceled, bridge.Interrupted}
		i := slices.IndexFunc(endings, func(s bridge.Status) bool { return s.Resolution() == resolution })
		if i < 0 {
			return bridge.Invalid("resolution", "must be message, timeout, canceled or interrupted")
		}
		search.Status = endings[i]
	}
	waits, total, err := a.Archive.History(r.Context(), search)
	return reply(w, rest.Object{
		"count": len(waits), "total": total, "history": rest.Views(waits), "pagination": p.of(total),
		"maxStored": 0, // History is bounded by age, not by count.
		"filters": rest.Object{
			"limit": p.Limit, "offset": p.Offset,
			"sessionId": filter(query, "sessionId"), "resolution": filter(query, "resolution"), "q": filter(query, "q"),
		},
	}, err)
}

func (a *API) timeline(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	session, sessionErr := sessionID(r)
	p, err := readPage(r.URL.Query(), maxPage)
	if err := cmp.Or(sessionErr, err); err != nil {
		return err
	}
	paged := r.URL.Query().Has("limit")
	if !paged {
		p.Limit = 0 // all of them, as turn-mcp-web gives
	}
	waits, total, err := a.Archive.TimelinePage(r.Context(), r.URL.Query().Get("credential"), session, p.Offset, p.Limit)
	body := rest.Object{"sessionId": session, "count": len(waits), "timeline": rest.Views(waits)}
	if paged {
		body["total"] = total
	}
	return reply(w, body, err)
}

const maxPage = 1000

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
				return p, bridge.Invalid(name, "must be a whole number")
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
