package bridge

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
)

// Answer closes a wait with a person's answer, and returns only once that is
// stored. The first answer wins; a later one gets a ClosedError that says who won,
// along with the wait, which keeps its text. Under a rule, someone whom it does not name gets a
// ForbiddenError, and a yes that is not the last one needed leaves the wait open.
//
// An image that cannot be used does not hold back the rest of the answer: refused
// has an error for each, to show to the person.
func (s *Service) Answer(ctx context.Context, id string, a Answer, by Actor) (w Wait, refused []error, err error) {
	if err := s.Policy().checkAnswer(a); err != nil {
		return Wait{}, nil, err
	}
	by = s.identify(by)
	if a.Images, refused, err = s.saveImages(ctx, id, a.Images); err != nil {
		return Wait{}, refused, err
	}
	if len(refused) > 0 && len(a.Images) == 0 && len(a.Selected) == 0 && blank(a.Text) {
		return Wait{}, refused, invalid("images", "cannot be used: %v", refused[0])
	}
	w, err = s.update(ctx, id, func(w Wait, now time.Time) (Wait, error) {
		// After a gap a wait can outlast its deadline, but only for replies that were sent before it.
		if w.overdue(cmp.Or(a.SentAt, now)) {
			w = w.tick(now)
		}
		policy := s.Policy()
		w, err := policy.admit(w.underRules(policy, now), by)
		if err == nil {
			w, err = w.answer(a, by, now)
		}
		if err == nil && s.calls.collecting(w.ID, w.Call, now) {
			w = w.collect(w.Call, now)
		}
		return w, err
	})
	closed, late := errors.AsType[*ClosedError](err)
	if late {
		if w, closed.Kept, err = s.keepLate(ctx, id, a, by); err == nil {
			err = closed
		}
	}
	if _, forbidden := errors.AsType[*ForbiddenError](err); late || forbidden {
		s.Refuse(ctx, id, by, err.Error())
	}
	// When the store failed, the answer may have landed all the same, and needs its images.
	if w.ID != "" {
		used := slices.Collect(w.Images())
		for _, image := range a.Images {
			if !slices.ContainsFunc(used, func(kept *Image) bool { return kept.ID == image.ID }) {
				s.warn(ctx, "delete unused image", s.store.Save(ctx, imageKind(id), image.ID, nil))
			}
		}
	}
	return w, refused, err
}

func (s *Service) keepLate(ctx context.Context, id string, a Answer, by Actor) (w Wait, kept bool, err error) {
	w, err = s.update(ctx, id, func(w Wait, now time.Time) (Wait, error) {
		w, kept = w.tick(now).keepLate(a, by, now)
		return w, nil
	})
	return w, kept, err
}

// Refuse logs an answer that was turned away. id may be empty.
func (s *Service) Refuse(ctx context.Context, id string, by Actor, reason string) {
	s.RecordRefusal(ctx, LogEntry{Type: EventRefused, WaitID: Head(id, MaxLabel), Data: map[string]any{
		"by": by.By, "user": by.User, "person": by.Person, "via": by.Via, "reason": reason,
	}})
}

// Cancel closes an open wait with no answer.
func (s *Service) Cancel(ctx context.Context, c Caller, id string, by Actor) error {
	_, err := s.update(ctx, id, func(w Wait, now time.Time) (Wait, error) {
		if !c.resuming(w).Sees(w) {
			return w, ErrNotFound
		}
		return w.cancel(by, now)
	})
	return err
}

// CancelAll cancels every open wait, and returns how many that was.
func (s *Service) CancelAll(ctx context.Context, by Actor) (int, error) {
	return s.updateAll(ctx, indexOpen, func(w Wait, now time.Time) (Wait, error) { return w.cancel(by, now) })
}

// Extend adds d to the time that a wait has left. A wait with no deadline gains one.
func (s *Service) Extend(ctx context.Context, id string, d time.Duration) (Wait, error) {
	return s.update(ctx, id, func(w Wait, now time.Time) (Wait, error) { return w.extend(d, now) })
}

// Freeze stops a wait's countdown.
func (s *Service) Freeze(ctx context.Context, id string) (Wait, error) {
	return s.update(ctx, id, Wait.freeze)
}

// Unfreeze restarts a wait's countdown where it stopped.
func (s *Service) Unfreeze(ctx context.Context, id string) (Wait, error) {
	return s.update(ctx, id, Wait.unfreeze)
}

// Pick ticks or unticks an option, by position, on one channel's card, and has the card redrawn.
func (s *Service) Pick(ctx context.Context, id, channel string, option int, on bool) (Wait, error) {
	return s.update(ctx, id, func(w Wait, _ time.Time) (Wait, error) { return w.pick(channel, option, on) })
}
