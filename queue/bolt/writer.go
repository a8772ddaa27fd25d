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

// writer commits batches of writes to the file, each with one sync.
type writer struct {
	*queue.Batcher[write]
	db     *guardedDB
	notify func(bridge.Notice)
	// counts caches the sizes of large indexes that have caps. Without it, each write would count their keys.
	counts map[string]int
}

// write is one caller's share of a commit.
type write struct {
	// check may refuse the write, which leaves the others in the commit alone. It may be nil.
	check func(*batch) error
	apply func(*batch) error
	// notice, if any, is sent once the write is on disk.
	notice *bridge.Notice
}

func startWriter(db *guardedDB, notify func(bridge.Notice)) *writer {
	w := &writer{db: db, notify: notify, counts: map[string]int{}}
	w.Batcher = queue.StartBatcher(w.commit)
	return w
}

func (w *writer) write(op write) error { return w.Do(context.Background(), op) }

var errNothingToCommit = errors.New("every write was refused")

func (w *writer) commit(writes []write) []error {
	refusals := make([]error, len(writes))
	err := w.db.Update(func(tx *bbolt.Tx) error {
		b := &batch{tx: tx, counts: w.counts}
		for i, p := range writes {
			if p.check != nil {
				if refusals[i] = p.check(b); refusals[i] != nil {
					continue
				}
			}
			if err := p.apply(b); err != nil {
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
		clear(w.counts)
		err = queue.Unavailable(err, "nothing was stored, so free some space in data_dir and try again")
	}
	for i, p := range writes {
		// If the commit failed, every write gets that error. A conflict may have been with a write that is now undone.
		if refusals[i] = cmp.Or(err, refusals[i]); refusals[i] == nil && p.notice != nil {
			w.notify(*p.notice)
		}
	}
	return refusals
}

// batch is the transaction that writes share.
type batch struct {
	tx     *bbolt.Tx
	counts map[string]int
}

func (b *batch) check(c bridge.Change) error {
	var stored int64
	if value := bucket(b.tx, bucketWaits).Get([]byte(c.ID)); value != nil {
		stored = int64(binary.BigEndian.Uint64(value))
	}
	if stored != c.Version {
		return bridge.ErrConflict
	}
	for _, entry := range c.Indexes {
		if entry.Cap > 0 && b.count(entry.Index) >= entry.Cap {
			return &bridge.FullError{Index: entry.Index}
		}
	}
	return nil
}

func (b *batch) count(index string) int {
	n, cached := b.counts[index]
	if !cached {
		if n = count(b.tx, index); n >= cacheCountsFrom {
			b.counts[index] = n
		}
	}
	return n
}

func (b *batch) index(c bridge.Change) (err error) {
	entries := bucket(b.tx, bucketIndex)
	for _, entry := range c.Indexes {
		n, cached := b.counts[entry.Index]
		if !entry.Was.IsZero() {
			n--
			err = errors.Join(err, entries.Delete(indexKey(entry.Index, entry.Was, c.ID)))
		}
		if !entry.At.IsZero() {
			n++
			err = errors.Join(err, entries.Put(indexKey(entry.Index, entry.At, c.ID), nil))
		}
		if delete(b.counts, entry.Index); cached && n >= cacheCountsFrom {
			b.counts[entry.Index] = n
		}
	}
	return err
}

func (b *batch) log(lines [][]byte) error {
	log := bucket(b.tx, bucketLog)
	log.FillPercent = 1 // The log only grows at its end.
	for _, line := range lines {
		sequence, err := log.NextSequence()
		if err := cmp.Or(err, log.Put(number(sequence), line)); err != nil {
			return err
		}
	}
	return nil
}
