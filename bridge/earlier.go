package bridge

import (
	"context"
	"slices"
)

// Earlier returns up to limit waits that were asked before w, newest first: its thread's, or
// else its session's closed ones. However long that history is, it reads at most twice the limit.
func (s *Service) Earlier(ctx context.Context, w Wait, limit int) ([]Wait, error) {
	index := historyIndex(w.Asker.Session)
	if id := w.Question.Thread.ID; id != "" {
		index = threadIndex(w.Asker, id)
	}
	entries, err := s.store.Range(ctx, Span{Index: index, NewestFirst: true})
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(entries, func(e Entry) bool { return e.At.Before(w.CreatedAt) })
	if at < 0 {
		at = len(entries)
	}
	// A session's history is by time of closing, so some that were asked before w stand after it.
	waits, err := s.read(ctx, ids(entries[max(at-limit, 0):min(at+limit, len(entries))])...)
	waits = slices.DeleteFunc(waits, func(other Wait) bool {
		return !other.CreatedAt.Before(w.CreatedAt) || other.Asker.Credential != w.Asker.Credential
	})
	return waits[:min(limit, len(waits))], err
}

// TimelinePage returns part of a session's [Service.Timeline], counted from its newest wait, and how many it has in all.
func (s *Service) TimelinePage(ctx context.Context, session string, offset, limit int) (page []Wait, total int, err error) {
	if total, err = s.store.Count(ctx, historyIndex(session)); err != nil {
		return nil, 0, err
	}
	page, err = s.list(ctx, Span{Index: historyIndex(session), NewestFirst: true, Offset: offset, Limit: limit})
	slices.Reverse(page)
	return page, total, err
}
