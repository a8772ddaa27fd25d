package bolt

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"go.etcd.io/bbolt"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue"
)

// cacheCountsFrom is the size from which the count of an index is cached.
const cacheCountsFrom = 32

// write is one caller's share of a commit.
type write struct {
	// check may refuse the write, which leaves the others in the commit alone. It may be nil.
	check func(*bbolt.Tx) error
	apply func(*bbolt.Tx) error
	// notice, if any, is sent once the write is on disk.
	notice *bridge.Notice
}

func (s *Store) write(op write) error { return s.writes.Do(context.Background(), op) }

var errNothingToCommit = errors.New("every write was refused")

// commit makes a batch of writes with one sync, and returns the result of each.
func (s *Store) commit(writes []write) []error {
	refusals := make([]error, len(writes))
	err := s.db.Update(func(tx *bbolt.Tx) error {
		for i, p := range writes {
			if p.check != nil {
				if refusals[i] = p.check(tx); refusals[i] != nil {
					continue
				}
			}
			if err := p.apply(tx); err != nil {
				return err
			}
		}
		if !slices.Contains(refusals, nil) {
			return errNothingToCommit
		}
		return nil
	})
	switch {
	case errors.Is(err, errNothingToCommit):
		err = nil
	case err != nil:
		clear(s.counts)
		err = queue.Unavailable(err, "nothing was stored, so free some space in data_dir and try again")
	}
	for i, p := range writes {
		// If the commit failed, every write gets that error. A conflict may have been with a write that is now undone.
		if refusals[i] = cmp.Or(err, refusals[i]); refusals[i] == nil && p.notice != nil {
			s.notify(*p.notice)
		}
	}
	return refusals
}

func (s *Store) checkChange(tx *bbolt.Tx, c bridge.Change) error {
	var stored int64
	if value := bucket(tx, bucketWaits).Get([]byte(c.ID)); value != nil {
		stored = int64(binary.BigEndian.Uint64(value))
	}
	if stored != c.Version {
		return bridge.ErrConflict
	}
	for _, entry := range c.Indexes {
		if entry.Cap > 0 && s.cachedCount(tx, entry.Index) >= entry.Cap {
			return &bridge.FullError{Index: entry.Index}
		}
	}
	return nil
}

func (s *Store) cachedCount(tx *bbolt.Tx, index string) int {
	n, cached := s.counts[index]
	if !cached {
		if n = count(tx, index); n >= cacheCountsFrom {
			s.counts[index] = n
		}
	}
	return n
}

func (s *Store) updateIndexes(tx *bbolt.Tx, c bridge.Change) (err error) {
	entries := bucket(tx, bucketIndex)
	for _, entry := range c.Indexes {
		n, cached := s.counts[entry.Index]
		if !entry.Was.IsZero() {
			n--
			err = errors.Join(err, entries.Delete(indexKey(entry.Index, entry.Was, c.ID)))
		}
		if !entry.At.IsZero() {
			n++
			err = errors.Join(err, entries.Put(indexKey(entry.Index, entry.At, c.ID), nil))
		}
		if delete(s.counts, entry.Index); cached && n >= cacheCountsFrom {
			s.counts[entry.Index] = n
		}
	}
	return err
}

func appendLog(tx *bbolt.Tx, lines [][]byte) error {
	log := bucket(tx, bucketLog)
	log.FillPercent = 1 // The log only grows at its end.
	for _, line := range lines {
		sequence, err := log.NextSequence()
		if err := cmp.Or(err, log.Put(number(sequence), line)); err != nil {
			return err
		}
	}
	return nil
}
