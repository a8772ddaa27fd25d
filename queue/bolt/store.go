// Package bolt is the embedded store: one bbolt file, which one process owns.
package bolt

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"iter"
	"sync"
	"time"

	"go.etcd.io/bbolt"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue"
)

// The buckets of the file, and what each maps.
const (
	bucketMeta  = "meta"  // "format" to the format's number
	bucketWaits = "waits" // id to version, then the record
	bucketIndex = "index" // index name, time and id, to nothing
	bucketLog   = "log"   // sequence number to entry
	bucketDocs  = "docs"  // kind and name to document
)

// largeDocument is the size from which a document is taken to be part of an attachment, which is seldom read twice.
const largeDocument = 128 << 10

// Store is an open file of waits. Every write is synced to disk before it returns.
type Store struct {
	queue.Reader
	db     *guardedDB
	writes *queue.Batcher[write]
	// counts caches the sizes of large indexes that have caps. Without it, each write would count their keys. Only a commit uses it.
	counts map[string]int

	// Only one process has the file, so leases and watchers are kept in memory.
	mu       sync.Mutex
	leases   map[string]lease
	watchers map[*func(bridge.Notice)]bool
}

type lease struct {
	holder string
	ends   time.Time
}

// Close finishes the writes in progress and releases the file.
func (s *Store) Close() error {
	s.writes.Stop()
	return s.db.Close()
}

// Warnings implements queue.Store. The file has no settings.
func (*Store) Warnings(context.Context) []string { return nil }

// eachRecord is a [queue.Reader].
func (s *Store) eachRecord(_ context.Context, ids []string, f func(id string, record []byte)) error {
	return s.view(func(tx *bbolt.Tx) {
		cursor := bucket(tx, bucketWaits).Cursor()
		for _, id := range ids {
			if key, value := cursor.Seek([]byte(id)); value != nil && string(key) == id {
				f(id, value[8:])
			}
		}
	})
}

// Put implements bridge.Store.
func (s *Store) Put(_ context.Context, c bridge.Change) error {
	lines, err := queue.EncodeLog(c.Notice.Log)
	if err != nil {
		return err
	}
	var value []byte
	if c.Wait != nil {
		record, err := queue.EncodeWait(c.Wait)
		if err != nil {
			return err
		}
		value = append(number(uint64(c.Wait.Version)), record...)
	}
	return s.write(write{
		check: func(tx *bbolt.Tx) error { return s.checkChange(tx, c) },
		apply: func(tx *bbolt.Tx) error {
			return errors.Join(set(bucket(tx, bucketWaits), []byte(c.ID), value), s.updateIndexes(tx, c), appendLog(tx, lines))
		},
		notice: &c.Notice,
	})
}

// Range implements bridge.Store.
func (s *Store) Range(_ context.Context, span bridge.Span) (entries []bridge.Entry, err error) {
	err = s.view(func(tx *bbolt.Tx) {
		skip := span.Offset
		for rest := range keysUnder(bucket(tx, bucketIndex), prefix(span.Index), span.NewestFirst) {
			if skip--; skip >= 0 {
				continue
			}
			at := time.UnixMicro(int64(binary.BigEndian.Uint64(rest))).UTC()
			if entries = append(entries, bridge.Entry{ID: string(rest[8:]), At: at}); len(entries) == span.Limit {
				return
			}
		}
	})
	return entries, err
}

// Count implements bridge.Store.
func (s *Store) Count(_ context.Context, index string) (n int, err error) {
	err = s.view(func(tx *bbolt.Tx) { n = count(tx, index) })
	return n, err
}

// Append implements bridge.Store.
func (s *Store) Append(_ context.Context, entries ...bridge.LogEntry) error {
	lines, err := queue.EncodeLog(entries)
	if err != nil {
		return err
	}
	return s.write(write{apply: func(tx *bbolt.Tx) error { return appendLog(tx, lines) }, notice: &bridge.Notice{Log: entries}})
}

// Log implements bridge.Store. It reads a page at a time, since a reader that
// stayed open while the caller works would keep the file from growing.
func (s *Store) Log(context.Context) iter.Seq2[bridge.LogEntry, error] {
	return func(yield func(bridge.LogEntry, error) bool) {
		for before := []byte{0xff}; ; {
			var lines [][]byte
			err := s.view(func(tx *bbolt.Tx) {
				cursor := bucket(tx, bucketLog).Cursor()
				for key, line := lastBefore(cursor, before); key != nil && len(lines) < queue.LogPage; key, line = cursor.Prev() {
					before, lines = bytes.Clone(key), append(lines, bytes.Clone(line))
				}
			})
			if err != nil {
				yield(bridge.LogEntry{}, err)
				return
			}
			for _, line := range lines {
				if !yield(queue.DecodeLog(line)) {
					return
				}
			}
			if len(lines) < queue.LogPage {
				return
			}
		}
	}
}

// Trim implements bridge.Store.
func (s *Store) Trim(_ context.Context, before time.Time) error {
	for {
		var old [][]byte
		err := s.view(func(tx *bbolt.Tx) {
			cursor := bucket(tx, bucketLog).Cursor()
			for key, line := cursor.First(); key != nil && len(old) < queue.LogPage; key, line = cursor.Next() {
				switch entry, err := queue.DecodeLog(line); {
				case err == nil && entry.IsChange():
				case err == nil && !entry.At.Before(before):
					return
				default:
					old = append(old, bytes.Clone(key))
				}
			}
		})
		if err != nil || len(old) == 0 {
			return err
		}
		err = s.write(write{apply: func(tx *bbolt.Tx) (err error) {
			for _, key := range old {
				err = errors.Join(err, bucket(tx, bucketLog).Delete(key))
			}
			return err
		}})
		if err != nil {
			return err
		}
	}
}

// Watch implements bridge.Store.
func (s *Store) Watch(ctx context.Context, f func(bridge.Notice)) {
	s.mu.Lock()
	s.watchers[&f] = true
	f(bridge.Notice{Missed: true})
	s.mu.Unlock()

	<-ctx.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.watchers, &f)
}

func (s *Store) notify(n bridge.Notice) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for f := range s.watchers {
		(*f)(n)
	}
}

// Lease implements bridge.Store.
func (s *Store) Lease(_ context.Context, name, holder string, ttl time.Duration) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if l := s.leases[name]; l.holder != holder && now.Before(l.ends) {
		return false, nil
	}
	if s.leases[name] = (lease{holder, now.Add(ttl)}); ttl == 0 {
		delete(s.leases, name)
	}
	return ttl > 0, nil
}

// Load implements bridge.Store.
func (s *Store) Load(_ context.Context, kind, name string) (value []byte, err error) {
	err = s.view(func(tx *bbolt.Tx) {
		if value = bytes.Clone(bucket(tx, bucketDocs).Get(append(prefix(kind), name...))); len(value) >= largeDocument {
			releasePages(tx)
		}
	})
	return value, err
}

// Save implements bridge.Store.
func (s *Store) Save(_ context.Context, kind, name string, value []byte) error {
	key, large := append(prefix(kind), name...), false
	err := s.write(write{apply: func(tx *bbolt.Tx) error {
		large = max(len(value), len(bucket(tx, bucketDocs).Get(key))) >= largeDocument
		return set(bucket(tx, bucketDocs), key, value)
	}})
	if large {
		_ = s.view(releasePages) // The write's own outcome is what counts.
	}
	return err
}

// Names implements bridge.Store.
func (s *Store) Names(_ context.Context, kind string) (names []string, err error) {
	err = s.view(func(tx *bbolt.Tx) {
		for name := range keysUnder(bucket(tx, bucketDocs), prefix(kind), false) {
			names = append(names, string(name))
		}
	})
	return names, err
}

func (s *Store) view(f func(*bbolt.Tx)) error {
	return queue.Unavailable(s.db.View(func(tx *bbolt.Tx) error {
		f(tx)
		return nil
	}), "start the server again")
}
