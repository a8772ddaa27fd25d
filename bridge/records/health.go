package records

import (
	"context"
	"errors"

	"github.com/askbridge/askbridge/bridge"
)

// probeBytes is what a store must have room for to count as working again: a long question and its answer.
const probeBytes = 256 << 10

// Put implements [bridge.Store], and notes a failure for Check.
func (s *Store) Put(ctx context.Context, c bridge.Change) error { return s.note(s.Store.Put(ctx, c)) }

// Save implements [bridge.Store], and notes a failure for Check.
func (s *Store) Save(ctx context.Context, kind, name string, value []byte) error {
	return s.note(s.Store.Save(ctx, kind, name, value))
}

// Swap implements [bridge.Store], and notes a failure for Check.
func (s *Store) Swap(ctx context.Context, swaps []bridge.Swap, entries ...bridge.LogEntry) error {
	return s.note(s.Store.Swap(ctx, swaps, entries...))
}

func (s *Store) note(err error) error {
	if errors.Is(err, bridge.ErrUnavailable) {
		s.failing.Store(true)
	}
	return err
}

// Check returns an error for as long as the store refuses writes. A store that is full still
// reads, so once a write has failed, Check tries one of its own.
func (s *Store) Check(ctx context.Context) error {
	if !s.failing.Load() {
		return nil
	}
	for _, value := range [][]byte{make([]byte, probeBytes), nil} {
		if err := s.Store.Save(ctx, "probes", "write", value); err != nil {
			return err
		}
	}
	s.failing.Store(false)
	return nil
}
