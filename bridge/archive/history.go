package archive

import (
	"context"

	"github.com/askbridge/askbridge/bridge"
)

// Search selects a page of the history. A Limit of zero means all.
type Search struct {
	bridge.Filter
	// ExactSession is the whole of a session's id.
	ExactSession  string
	Offset, Limit int
	// StopEarly lets the search end once it has the page, and knows that more follow.
	StopEarly bool
}

// Page is part of what a search found.
type Page struct {
	Waits []bridge.Wait
	// Total is how many match in all. If the search stopped early, it is how many it had found.
	Total        int
	StoppedEarly bool
}

// History returns a page of closed waits, newest first.
func (r Reader) History(ctx context.Context, q Search) (page Page, err error) {
	if q.Reach = q.Reach.Within(r.Reach); r.caller.Confined {
		q.Credential = r.caller.Credential
	}
	index := bridge.IndexClosed
	if q.ExactSession != "" {
		index = bridge.HistoryIndex(q.ExactSession)
	}
	if q.SelectsAll() {
		if page.Total, err = r.archive.store.Count(ctx, index); err == nil {
			page.Waits, err = r.archive.store.List(ctx, bridge.Span{Index: index, NewestFirst: true, Offset: q.Offset, Limit: q.Limit})
		}
		return page, err
	}
	enough := 0
	if q.StopEarly && q.Limit > 0 {
		enough = q.Offset + q.Limit + 1
	}
	found, all, err := r.archive.store.Matching(ctx, index, q.Filter, enough)
	if err != nil {
		return page, err
	}
	wanted := found[min(q.Offset, len(found)):]
	if q.Limit > 0 {
		wanted = wanted[:min(q.Limit, len(wanted))]
	}
	waits, err := r.archive.store.Waits(ctx, wanted...)
	return Page{Waits: waits, Total: len(found), StoppedEarly: !all}, err
}
