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

// TimelinePage returns part of a session's closed waits, oldest first, and how many it has in all. The offset
// counts from the newest, and a limit of zero is all. With no credential, it is that of the id's newest wait.
func (s *Service) TimelinePage(ctx context.Context, credential, session string, offset, limit int) (page []Wait, total int, err error) {
	if credential == "" {
		newest, err := s.list(ctx, Span{Index: historyIndex(session), NewestFirst: true, Limit: 1})
		if err != nil || len(newest) == 0 {
			return nil, 0, err
		}
		credential = newest[0].Asker.Credential
	}
	own, err := s.closedIDs(ctx, credential, session)
	if err != nil {
		return nil, 0, err
	}
	wanted := own[min(offset, len(own)):]
	if limit > 0 {
		wanted = wanted[:min(limit, len(wanted))]
	}
	page, err = s.read(ctx, wanted...)
	slices.Reverse(page)
	return page, len(own), err
}

// closedIDs returns a session's closed waits, newest first. The stored index is
// by session id alone, so those of other credentials are sifted out.
func (s *Service) closedIDs(ctx context.Context, credential, session string) ([]string, error) {
	entries, err := s.store.Range(ctx, Span{Index: historyIndex(session), NewestFirst: true})
	if err != nil {
		return nil, err
	}
	return s.sift(ctx, Filter{Credential: credential}, ids(entries))
}
