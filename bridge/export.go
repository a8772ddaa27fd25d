package bridge

import (
	"context"
	"iter"
	"slices"
	"time"
)

// AwaySettings is the group of [Service.Settings] that holds what [Service.SetAway] stores.
const AwaySettings = awayGroup

// Export yields every open wait, and each closed wait and notification from since
// on, once and oldest first. The answers' images have their Data. The waits have
// their Secret, which the caller must drop unless its reader may answer them all.
func (s *Service) Export(ctx context.Context, since time.Time) iter.Seq2[Wait, error] {
	return func(yield func(Wait, error) bool) {
		all, err := s.exportIDs(ctx, since)
		if err != nil {
			yield(Wait{}, err)
			return
		}
		for batch := range slices.Chunk(all, readBatch) {
			waits, err := s.store.Get(ctx, batch...)
			if err != nil {
				yield(Wait{}, err)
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

// withImages loads the images of a wait that has just been read, and passes over any that retention has deleted since.
func (s *Service) withImages(ctx context.Context, w Wait) (_ Wait, err error) {
	// Others may hold the same wait.
	w.Answer.Images, w.Quorum.Votes = slices.Clone(w.Answer.Images), slices.Clone(w.Quorum.Votes)
	for i, vote := range w.Quorum.Votes {
		w.Quorum.Votes[i].Answer.Images = slices.Clone(vote.Answer.Images)
	}
	for image := range w.Images() {
		if image.Data, err = s.store.Load(ctx, imageKind(w.ID), image.ID); err != nil {
			return Wait{}, err
		}
	}
	lost := func(image Image) bool { return image.Data == nil }
	w.Answer.Images = slices.DeleteFunc(w.Answer.Images, lost)
	for i, vote := range w.Quorum.Votes {
		w.Quorum.Votes[i].Answer.Images = slices.DeleteFunc(vote.Answer.Images, lost)
	}
	return w, nil
}
