package bridge

import (
	"context"
	"errors"
	"slices"
	"time"
	"unicode/utf8"
)

const (
	// maxMatches bounds how many keys and sessions one wait remembers.
	maxMatches = 32
	// orphanSearch is how many of a place's latest askings of a question are searched for an orphan.
	orphanSearch = 20
)

var (
	// errMissed ends an attempt to attach to a wait that has meanwhile moved on.
	errMissed = errors.New("the wait is no longer there to attach to")
	// errOtherKey keeps apart two decisions that read the same and have different keys.
	errOtherKey = errors.New("the wait has another key")
)

// attachOrCreate leaves races to the store, which keeps one live wait for each
// match: whoever loses looks again and finds the winner.
func (s *Service) attachOrCreate(ctx context.Context, r Request, fresh Wait) (Wait, error) {
	policy, session := s.Policy(), sessionIndex(Pending, fresh.Asker.Credential, fresh.Asker.Session)
	caps := map[string]int{indexOpen: policy.OpenWaits, session: policy.OpenWaitsPerSession}
	if fresh.reissuable() {
		if w, err := s.adoptDropped(ctx, r, fresh); !errors.Is(err, errMissed) {
			return w, err
		}
	}
	// Most requests repeat nothing. Unless there may be an orphan to adopt or a round to replace, the store can tell that too.
	if !fresh.Asker.placed() && fresh.Overtime.Length == 0 && ctx.Err() == nil {
		w, err := s.create(ctx, fresh, caps)
		if _, full := errors.AsType[*FullError](err); !full {
			return w, err
		}
	}
	for ctx.Err() == nil {
		w, err := s.attach(ctx, r, &fresh)
		if errors.Is(err, errMissed) {
			w, err = s.adoptOrphan(ctx, r, fresh)
		}
		if errors.Is(err, errMissed) {
			w, err = s.create(ctx, fresh, caps)
		}
		full, isFull := errors.AsType[*FullError](err)
		switch {
		case !isFull:
			return w, err
		case full.Index == indexOpen:
			return Wait{}, s.busy(ctx, fresh, full.Index, &BusyError{Scope: ScopeGlobal, Limit: policy.OpenWaits})
		case full.Index == session:
			return Wait{}, s.busy(ctx, fresh, full.Index, &BusyError{Scope: ScopeSession, Limit: policy.OpenWaitsPerSession})
		}
	}
	return Wait{}, ctx.Err()
}

// attach joins the request to the wait that has its key or its session, or returns
// errMissed. It takes from fresh any match that another wait will go on holding.
func (s *Service) attach(ctx context.Context, r Request, fresh *Wait) (Wait, error) {
	holders := map[string]string{}
	var free []string
	for _, match := range fresh.Matches {
		switch held, err := s.store.Range(ctx, Span{Index: match, Limit: 1}); {
		case err != nil:
			return Wait{}, err
		case len(held) == 0:
			free = append(free, match)
		default:
			holders[match] = held[0].ID
		}
	}
	for _, match := range slices.Clone(fresh.Matches) {
		if holders[match] == "" {
			continue
		}
		w, err := s.update(ctx, holders[match], func(w Wait, now time.Time) (Wait, error) {
			if w.outdated(s.Policy().Grace, now) {
				return w.retire(), nil
			}
			return w.repeat(r, *fresh, free, now)
		})
		switch {
		case err == nil && w.Stale:
		case errors.Is(err, errOtherKey), errors.Is(err, ErrDamaged), errors.Is(err, ErrNotFound): // A Redis that evicts can leave a match with no wait.
			fresh.Matches = slices.DeleteFunc(fresh.Matches, func(m string) bool { return m == match })
		case !errors.Is(err, errMissed):
			return w, err
		}
	}
	return Wait{}, errMissed
}

// adoptOrphan joins the request to a wait that a session in the same place asked and
// left, or returns errMissed. Once a later asking there has ended, the earlier ones
// are out of date, so that an old yes cannot overrule a newer no.
func (s *Service) adoptOrphan(ctx context.Context, r Request, fresh Wait) (Wait, error) {
	if !fresh.Asker.placed() {
		return Wait{}, errMissed
	}
	askings, err := s.list(ctx, Span{Index: placeIndex(fresh.Asker, fresh.Fingerprint), NewestFirst: true, Limit: orphanSearch})
	if err != nil {
		return Wait{}, err
	}
	for _, asked := range askings {
		if !asked.Live() {
			break
		}
		if err := s.checkNode(ctx, asked); err != nil {
			return Wait{}, err
		}
		w, err := s.update(ctx, asked.ID, func(w Wait, now time.Time) (Wait, error) {
			if !w.Gone() || w.outdated(s.Policy().Grace, now) {
				return w, errMissed
			}
			return w.repeat(r, fresh, fresh.Matches, now)
		})
		if !errors.Is(err, errMissed) && !errors.Is(err, errOtherKey) && !errors.Is(err, ErrNotFound) {
			return w, err
		}
	}
	return Wait{}, errMissed
}

// outdated reports whether the wait has an uncollected answer that is too old for a
// repeat to take. An answer keeps for one grace, so that yesterday's yes cannot approve today's run.
func (w Wait) outdated(grace time.Duration, now time.Time) bool {
	return w.Live() && !w.Open() && !now.Before(w.ClosedAt.Add(grace))
}

// retire frees the wait's key and session for a new asking. Its answer can still be read by its id.
func (w Wait) retire() Wait {
	w = w.edit()
	w.Stale = true
	return w
}

// checkNode has the wait marked as gone, if another node vouches for it and has died.
func (s *Service) checkNode(ctx context.Context, w Wait) error {
	if node := w.Presence.Node; node != "" && node != s.node && !w.Gone() {
		return s.reapEarly(ctx, node)
	}
	return nil
}

// repeat hands the wait to a request that would otherwise have made fresh, and
// lets it be found by that request's matches too.
func (w Wait) repeat(r Request, fresh Wait, matches []string, now time.Time) (Wait, error) {
	switch {
	case !w.Live():
		return w, errMissed
	case w.Fingerprint != fresh.Fingerprint:
		return w, ErrKeyInUse
	case w.Keyed && fresh.Keyed && !slices.Contains(w.Matches, keyMatch(r.Asker, r.Key)):
		return w, errOtherKey
	}
	for _, match := range matches {
		if len(w.Matches) < maxMatches && !slices.Contains(w.Matches, match) {
			w = w.edit()
			w.Matches, w.Keyed = append(w.Matches, match), w.Keyed || fresh.Keyed
		}
	}
	if w.Asker.Anonymous != fresh.Asker.Anonymous {
		w = w.edit()
		w.Asker.Anonymous = fresh.Asker.Anonymous
	}
	w, session := w.nextRound(fresh, now), fresh.Asker.Session
	if r.Attended {
		return w.attend(session, fresh.Presence.Node, now).follow(r.Call, now), nil
	}
	return w.present(session, "", now).follow(r.Call, now), nil
}

// create stores fresh, unless a wait that it replaces has an answer to be heard first.
func (s *Service) create(ctx context.Context, fresh Wait, caps map[string]int) (Wait, error) {
	if fresh.Overtime.Length > 0 {
		next, err := s.replace(ctx, fresh)
		if err != nil || next.ID != fresh.ID {
			return next, err
		}
		fresh = next
	}
	// An answer that comes on the heels of the notice then finds the wait remembered, and its call blocked.
	defer s.locks.lock(fresh.ID)()
	return s.put(ctx, Wait{}, fresh, caps)
}

// maxBusyIDs bounds the waits that a refusal at the global limit names.
const maxBusyIDs = 20

// busy completes and logs a refusal.
func (s *Service) busy(ctx context.Context, w Wait, index string, refusal *BusyError) error {
	span := Span{Index: index}
	if refusal.Scope == ScopeGlobal {
		span.Limit = maxBusyIDs
	}
	entries, err := s.store.Range(ctx, span)
	if err != nil {
		return err
	}
	refusal.WaitIDs = ids(entries)
	s.RecordRefusal(ctx, LogEntry{Type: EventBusy, Session: w.Asker.Session, Data: map[string]any{
		"scope": refusal.Scope, "activeWaitIds": refusal.WaitIDs, "contextLength": utf8.RuneCountInString(w.Question.Context),
	}})
	return refusal
}
