package archive

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/records"
)

// Session sums up one session. Two credentials that use the same id have a session each.
type Session struct {
	// Asker and Status are those of its oldest open wait, or else of its newest closed one.
	Asker        bridge.Asker
	Status       bridge.Status
	Open         []bridge.Wait
	Waits        int
	LastActivity time.Time
}

// Sessions returns each session with an open wait or one of the 1,000 latest closed ones, and each
// of named that has any wait. The most recently active is first. An empty credential stands for the latest to use the id.
func (r Reader) Sessions(ctx context.Context, named []bridge.Caller) ([]*Session, error) {
	byCaller, users := map[bridge.Caller]*Session{}, map[string]int{}
	add := func(w bridge.Wait) {
		session := byCaller[w.Asker.Caller()]
		if session == nil {
			session = &Session{Asker: w.Asker, Status: w.Status}
			byCaller[w.Asker.Caller()] = session
			users[w.Asker.Session]++
		}
		if w.Open() {
			session.Open = append(session.Open, w)
		}
		session.LastActivity = slices.MaxFunc([]time.Time{session.LastActivity, w.CreatedAt, w.ClosedAt}, time.Time.Compare)
	}
	ids, err := r.openAndRecent(ctx)
	if err != nil {
		return nil, err
	}
	for batch := range slices.Chunk(ids, records.ReadBatch) {
		waits, err := r.visible(r.archive.store.Waits(ctx, batch...))
		if err != nil {
			return nil, err
		}
		for _, w := range waits {
			add(w)
		}
	}
	for _, c := range named {
		if byCaller[c] != nil {
			continue
		}
		newest, err := r.History(ctx, Search{ExactSession: c.Session, Filter: bridge.Filter{Credential: c.Credential}, Limit: 1, StopEarly: true})
		if err != nil {
			return nil, err
		}
		for _, w := range newest.Waits {
			add(w)
		}
	}
	sessions := slices.SortedFunc(maps.Values(byCaller), func(a, b *Session) int { return b.LastActivity.Compare(a.LastActivity) })
	return sessions, run.Parallel(sessions, func(session *Session) error {
		closed, err := r.countClosed(ctx, session.Asker, users[session.Asker.Session] > 1)
		session.Waits = closed + len(session.Open)
		return err
	})
}

// openAndRecent returns the ids of the open waits, and then those of the latest closed ones.
// The latest are counted within the reach, so that a busy colleague does not push a member's own out.
func (r Reader) openAndRecent(ctx context.Context) ([]string, error) {
	store := r.archive.store
	open, err := store.Range(ctx, bridge.Span{Index: bridge.IndexOpen})
	if err != nil {
		return nil, err
	}
	if r.Reach.All() {
		closed, err := store.Range(ctx, bridge.Span{Index: bridge.IndexClosed, NewestFirst: true, Limit: records.RecentLimit})
		return records.IDs(append(open, closed...)), err
	}
	closed, _, err := store.Matching(ctx, bridge.IndexClosed, bridge.Filter{Reach: r.Reach}, records.RecentLimit)
	return append(records.IDs(open), closed[:min(len(closed), records.RecentLimit)]...), err
}

// countClosed returns how many closed waits a session has. The index knows, unless it may hold
// those of another credential, or some that are out of reach.
func (r Reader) countClosed(ctx context.Context, a bridge.Asker, shared bool) (int, error) {
	if !shared && r.Reach.All() {
		return r.archive.store.Count(ctx, bridge.HistoryIndex(a.Session))
	}
	own, _, err := r.archive.store.Matching(ctx, bridge.HistoryIndex(a.Session), bridge.Filter{Credential: a.Credential, Reach: r.Reach}, 0)
	return len(own), err
}

// Earlier returns up to limit waits that were asked before w, newest first: its thread's, or
// else its session's closed ones. However long that history is, it reads at most twice the limit.
func (r Reader) Earlier(ctx context.Context, w bridge.Wait, limit int) ([]bridge.Wait, error) {
	index := bridge.HistoryIndex(w.Asker.Session)
	if id := w.Question.Thread.ID; id != "" {
		index = bridge.ThreadIndex(w.Asker, id)
	}
	entries, err := r.archive.store.Range(ctx, bridge.Span{Index: index, NewestFirst: true})
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(entries, func(e bridge.Entry) bool { return e.At.Before(w.CreatedAt) })
	if at < 0 {
		at = len(entries)
	}
	// A session's history is by time of closing, so some that were asked before w stand after it.
	waits, err := r.archive.store.Waits(ctx, records.IDs(entries[max(at-limit, 0):min(at+limit, len(entries))])...)
	waits = slices.DeleteFunc(waits, func(other bridge.Wait) bool {
		return !other.CreatedAt.Before(w.CreatedAt) || other.Asker.Credential != w.Asker.Credential || !r.Sees(other)
	})
	return waits[:min(limit, len(waits))], err
}

// TimelinePage returns part of a session's closed waits, oldest first, and how many it has in all. The offset
// counts from the newest, and a limit of zero is all. An empty credential stands for that of the newest wait with this session id.
func (r Reader) TimelinePage(ctx context.Context, credential, session string, offset, limit int) (page []bridge.Wait, total int, err error) {
	if credential == "" {
		newest, err := r.History(ctx, Search{ExactSession: session, Limit: 1, StopEarly: true})
		if err != nil || len(newest.Waits) == 0 {
			return nil, 0, err
		}
		credential = newest.Waits[0].Asker.Credential
	}
	// The index is by session id alone, so it may hold the waits of other credentials.
	found, err := r.History(ctx, Search{ExactSession: session, Filter: bridge.Filter{Credential: credential}, Offset: offset, Limit: limit})
	slices.Reverse(found.Waits)
	return found.Waits, found.Total, err
}

// Timeline returns the closed waits that have a session id, oldest first. They may be of several credentials.
func (r Reader) Timeline(ctx context.Context, session string) ([]bridge.Wait, error) {
	return r.visible(r.archive.store.List(ctx, bridge.Span{Index: bridge.HistoryIndex(session)}))
}

// HasClosed reports whether a session has a closed wait. An empty credential stands for any.
func (r Reader) HasClosed(ctx context.Context, session bridge.Caller) (bool, error) {
	found, err := r.History(ctx, Search{ExactSession: session.Session, Filter: bridge.Filter{Credential: session.Credential}, Limit: 1, StopEarly: true})
	return found.Total > 0, err
}
