package api

import (
	"net/http"
	"slices"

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
			return &bridge.InvalidError{Field: "resolution", Rule: "must be message, timeout, canceled or interrupted"}
		}
		search.Status = endings[i]
	}
	waits, total, err := a.Archive.History(r.Context(), search)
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
	p, err := readPage(r.URL.Query(), maxPage)
	if err != nil {
		return err
	}
	paged := r.URL.Query().Has("limit")
	if !paged {
		p.Limit = 0 // all of them, as turn-mcp-web gives
	}
	waits, total, err := a.Archive.TimelinePage(r.Context(), r.URL.Query().Get("credential"), session, p.Offset, p.Limit)
	if err != nil {
		return err
	}
	reply := rest.Object{"sessionId": session, "count": len(waits), "timeline": rest.Views(waits)}
	if paged {
		reply["total"] = total
	}
	return rest.OK(w, reply)
}
