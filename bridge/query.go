package bridge

import (
	"context"
	"errors"
	"iter"
	"maps"
	"slices"
	"time"
)

// readBatch is how many waits are read from the store at once.
const readBatch = 256

// Get returns a wait, open or closed.
func (s *Service) Get(ctx context.Context, id string) (Wait, error) {
	waits, err := s.store.Get(ctx, id)
	return only(waits, err)
}

// AskedKeyless reports whether there is such a wait, and the server had no keys when it was asked.
func (s *Service) AskedKeyless(ctx context.Context, id string) (bool, error) {
	w, err := s.Get(ctx, id)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return w.Keyless, err
}

// Find returns the wait whose receipt on a channel has the given ref.
func (s *Service) Find(ctx context.Context, channel, ref string) (Wait, error) {
	return only(s.list(ctx, Span{Index: refIndex(channel, ref), NewestFirst: true, Limit: 1}))
}

// OpenWaits returns the open waits, oldest first.
func (s *Service) OpenWaits(ctx context.Context) ([]Wait, error) {
	waits, err := s.list(ctx, Span{Index: indexOpen})
	return slices.DeleteFunc(waits, func(w Wait) bool { return !w.Open() }), err
}

// Session sums up one session. Two credentials that use the same id have a session each.
type Session struct {
	// Asker and Status are those of its oldest open wait, or else of its newest closed one.
	Asker        Asker
	Status       Status
	Open         []Wait
	Waits        int
	LastActivity time.Time
}

// Sessions returns each session with an open wait or one of the 1,000 latest
// closed ones, the most recently active first.
func (s *Service) Sessions(ctx context.Context) ([]*Session, error) {
	byCaller, users := map[Caller]*Session{}, map[string]int{}
	for _, span := range []Span{{Index: indexOpen}, {Index: indexClosed, NewestFirst: true, Limit: historyWindow}} {
		for w, err := range s.each(ctx, span) {
			if err != nil {
				return nil, err
			}
			session := byCaller[w.Asker.caller()]
			if session == nil {
				session = &Session{Asker: w.Asker, Status: w.Status}
				byCaller[w.Asker.caller()] = session
				users[w.Asker.Session]++
			}
			if w.Open() {
				session.Open = append(session.Open, w)
			}
			session.LastActivity = slices.MaxFunc([]time.Time{session.LastActivity, w.CreatedAt, w.ClosedAt}, time.Time.Compare)
		}
	}
	sessions := slices.SortedFunc(maps.Values(byCaller), func(a, b *Session) int { return b.LastActivity.Compare(a.LastActivity) })
	return sessions, inParallel(sessions, func(session *Session) error {
		closed, err := s.countClosed(ctx, session.Asker, users[session.Asker.Session] > 1)
		session.Waits = closed + len(session.Open)
		return err
	})
}

// countClosed returns how many closed waits a session has. Unless another credential shares its id, the index knows.
func (s *Service) countClosed(ctx context.Context, a Asker, shared bool) (int, error) {
	if !shared {
		return s.store.Count(ctx, historyIndex(a.Session))
	}
	own, err := s.closedIDs(ctx, a.Credential, a.Session)
	return len(own), err
}

// Counts are the sizes of things, for health checks.
type Counts struct {
	Open, Closed int
	// Sessions counts those that are alive on this node.
	Sessions int
}

// Counts returns how many waits and sessions there are.
func (s *Service) Counts(ctx context.Context) (c Counts, err error) {
	s.sessions.mu.Lock()
	c.Sessions = len(s.sessions.sessions)
	s.sessions.mu.Unlock()
	if c.Open, err = s.store.Count(ctx, indexOpen); err != nil {
		return c, err
	}
	c.Closed, err = s.store.Count(ctx, indexClosed)
	return c, err
}

// read returns those of the waits that exist and can be decoded.
func (s *Service) read(ctx context.Context, ids ...string) ([]Wait, error) {
	waits, err := s.store.Get(ctx, ids...)
	if errors.Is(err, ErrDamaged) {
		s.warn(ctx, "skip a stored wait", err)
		return waits, nil
	}
	return waits, err
}

// each yields the waits of a span without holding them all at once.
func (s *Service) each(ctx context.Context, span Span) iter.Seq2[Wait, error] {
	return func(yield func(Wait, error) bool) {
		entries, err := s.store.Range(ctx, span)
		for batch := range slices.Chunk(entries, readBatch) {
			var waits []Wait
			if waits, err = s.read(ctx, ids(batch)...); err != nil {
				break
			}
			for _, w := range waits {
				if !yield(w, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(Wait{}, err)
		}
	}
}

func (s *Service) list(ctx context.Context, span Span) ([]Wait, error) {
	var waits []Wait
	for w, err := range s.each(ctx, span) {
		if err != nil {
			return nil, err
		}
		waits = append(waits, w)
	}
	return waits, nil
}

func only(waits []Wait, err error) (Wait, error) {
	switch {
	case err != nil:
		return Wait{}, err
	case len(waits) == 0:
		return Wait{}, ErrNotFound
	}
	return waits[0], nil
}

func ids(entries []Entry) []string {
	ids := make([]string, len(entries))
	for i, e := range entries {
		ids[i] = e.ID
	}
	return ids
}
