package records

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/askbridge/askbridge/bridge"
)

// ReadBatch is how many waits are read from the store at once.
const ReadBatch = 256

// RecentLimit is how many of the latest closed waits count as recent.
const RecentLimit = 1000

// Wait returns a wait, open or closed.
func (s *Store) Wait(ctx context.Context, id string) (bridge.Wait, error) {
	return First(s.Get(ctx, id))
}

// Waits returns those of the waits that exist and can be decoded.
func (s *Store) Waits(ctx context.Context, ids ...string) ([]bridge.Wait, error) {
	waits, err := s.Get(ctx, ids...)
	if errors.Is(err, bridge.ErrDamaged) {
		s.log.WarnIf(ctx, "skip a stored wait", err)
		return waits, nil
	}
	return waits, err
}

// Each yields the waits of a span without holding them all at once.
func (s *Store) Each(ctx context.Context, span bridge.Span) iter.Seq2[bridge.Wait, error] {
	return func(yield func(bridge.Wait, error) bool) {
		entries, err := s.Range(ctx, span)
		for batch := range slices.Chunk(entries, ReadBatch) {
			var waits []bridge.Wait
			if waits, err = s.Waits(ctx, IDs(batch)...); err != nil {
				break
			}
			for _, w := range waits {
				if !yield(w, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(bridge.Wait{}, err)
		}
	}
}

// List returns the waits of a span.
func (s *Store) List(ctx context.Context, span bridge.Span) ([]bridge.Wait, error) {
	var waits []bridge.Wait
	for w, err := range s.Each(ctx, span) {
		if err != nil {
			return nil, err
		}
		waits = append(waits, w)
	}
	return waits, nil
}

// First returns the first of the waits, or ErrNotFound.
func First(waits []bridge.Wait, err error) (bridge.Wait, error) {
	switch {
	case err != nil:
		return bridge.Wait{}, err
	case len(waits) == 0:
		return bridge.Wait{}, bridge.ErrNotFound
	}
	return waits[0], nil
}

// IDs returns the ids of index entries.
func IDs(entries []bridge.Entry) []string {
	ids := make([]string, len(entries))
	for i, e := range entries {
		ids[i] = e.ID
	}
	return ids
}
