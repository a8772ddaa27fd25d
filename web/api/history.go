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

func (a *API) history(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	query := r.URL.Query()
	p, pageErr := readPage(query, 100)
	search, err := readSearch(query, p)
	if err := cmp.Or(pageErr, err); err != nil {
		return err
	}
	if len(search.Query) > 0 {
		agents, err := a.agents(r.Context(), who)
		if err != nil {
			return err
		}
		search.Query = search.Query.WithAgents(agents)
	}
	found, err := a.reader(who).History(r.Context(), search)
	body := rest.Object{
		"count": len(found.Waits), "total": found.Total, "history": rest.Views(found.Waits), "pagination": p.of(found.Total),
		"maxStored": 0, // History is bounded by age, not by count.
		"filters": rest.Object{
			"limit": p.Limit, "offset": p.Offset,
			"sessionId": filter(query, "sessionId"), "resolution": filter(query, "resolution"), "q": filter(query, "q"),
		},
	}
	if search.StopEarly {
		body["exactTotal"] = !found.StoppedEarly
	}
	return reply(w, body, err)
}

func readSearch(query url.Values, p page) (archive.Search, error) {
	search := archive.Search{
		Filter:       bridge.Filter{Session: query.Get("sessionId"), Credential: query.Get("credential"), Query: bridge.ParseQuery(query.Get("q"))},
		ExactSession: query.Get("session"), Offset: p.Offset, Limit: p.Limit,
	}
	exactTotal, err := strconv.ParseBool(cmp.Or(query.Get("exactTotal"), "true"))
	if err != nil {
		return search, bridge.Invalid("exactTotal", "must be true or false")
	}
	search.StopEarly = !exactTotal
	if resolution := query.Get("resolution"); resolution != "" {
		endings := []bridge.Status{bridge.Answered, bridge.Expired, bridge.Canceled, bridge.Interrupted}
		i := slices.IndexFunc(endings, func(s bridge.Status) bool { return s.Resolution() == resolution })
		if i < 0 {
			return search, bridge.Invalid("resolution", "must be message, timeout, canceled or interrupted")
		}
		search.Status = endings[i]
	}
	return search, nil
}

func (a *API) timeline(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	session, sessionErr := sessionID(r)
	p, err := readPage(r.URL.Query(), maxPage)
	if err := cmp.Or(sessionErr, err); err != nil {
		return err
	}
	paged := r.URL.Query().Has("limit")
	if !paged {
		p.Limit = 0 // all of them, as turn-mcp-web gives
	}
	waits, total, err := a.reader(who).TimelinePage(r.Context(), r.URL.Query().Get("credential"), session, p.Offset, p.Limit)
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
