package bridge

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"
)

// Export yields every open wait, and each closed wait and notification from since
// on, once and oldest first. The answers' images have their Data. The waits have
// their Secret, which the caller must drop unless its reader may answer them all.
// It goes on after ErrDamaged.
func (s *Service) Export(ctx context.Context, since time.Time) iter.Seq2[Wait, error] {
	return func(yield func(Wait, error) bool) {
		all, err := s.exportIDs(ctx, since)
		if err != nil {
			yield(Wait{}, err)
			return
		}
		for batch := range slices.Chunk(all, readBatch) {
			waits, err := s.store.Get(ctx, batch...)
			if err != nil && (!yield(Wait{}, err) || !errors.Is(err, ErrDamaged)) {
				return
			}
			for _, w := range waits {
				if !yield(s.withImages(ctx, w)) {
					return
				}
			}
		}
	}
}

// exportIDs reads the open index first, so that a wait which closes meanwhile is not missed.
func (s *Service) exportIDs(ctx context.Context, since time.Time) ([]string, error) {
	var all []Entry
	seen := map[string]bool{}
	for _, index := range []string{indexOpen, indexClosed, indexNotified} {
		entries, err := s.store.Range(ctx, Span{Index: index})
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if !seen[e.ID] && (index == indexOpen || !e.At.Before(since)) {
				seen[e.ID], all = true, append(all, e)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Entry) int { return a.At.Compare(b.At) })
	return ids(all), nil
}
