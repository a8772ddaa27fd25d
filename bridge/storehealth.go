package bridge

import (
	"context"
	"errors"
	"sync/atomic"
)

// probeBytes is what a store must have room for to count as working again: a long question and its answer.
const probeBytes = 256 << 10

// watchedStore remembers that a write has failed. A store that is full still reads, and would otherwise look healthy.
type watchedStore struct {
	Store
	failing atomic.Bool
}

func (s *watchedStore) Put(ctx context.Context, c Change) error { return s.note(s.Store.Put(ctx, c)) }

func (s *watchedStore) Save(ctx context.Context, kind, name string, value []byte) error {
	return s.note(s.Store.Save(ctx, kind, name, value))
}

func (s *watchedStore) note(err error) error {
	if errors.Is(err, ErrUnavailable) {
		s.failing.Store(true)
	}
	return err
}

// check tries a write if one has failed since it last did, and returns the store's error.
func (s *watchedStore) check(ctx context.Context) error {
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

// CheckStore returns an error for as long as the store refuses writes.
func (s *Service) CheckStore(ctx context.Context) error { return s.store.check(ctx) }
