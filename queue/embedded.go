package queue

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"iter"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/askbridge/askbridge/bridge"
)

// The buckets of the file, and what each maps.
const (
	bucketMeta  = "meta"  // "format" to the format's number
	bucketWaits = "waits" // id to version, then the record
	bucketIndex = "index" // index name, time and id, to nothing
	bucketLog   = "log"   // sequence number to entry
	bucketDocs  = "docs"  // kind and name to document
)

// Embedded is a Store in one bbolt file. Every write is synced to disk before it returns.
type Embedded struct {
	db     *guardedDB
	writer *writer

	// Only one process has the file, so leases and watchers need not outlive it.
	mu       sync.Mutex
	leases   map[string]lease
	watchers map[*func(bridge.Notice)]bool
}

type lease struct {
	holder string
	ends   time.Time
}

// Close finishes the writes in progress and releases the file.
func (e *Embedded) Close() error {
	e.writer.stop()
	return e.db.Close()
}

// Warnings implements Store. The file has no settings.
func (*Embedded) Warnings(context.Context) []string { return nil }

// Get implements bridge.Store.
func (e *Embedded) Get(_ context.Context, ids ...string) ([]bridge.Wait, error) {
	found := decoded{waits: make([]bridge.Wait, 0, len(ids))}
	err := e.view(func(tx *bolt.Tx) {
		for _, id := range ids {
			if value := bucket(tx, bucketWaits).Get([]byte(id)); value != nil {
				found.add(id, value[8:])
			}
		}
	})
	return found.waits, cmp.Or(err, found.damage)
}

// Put implements bridge.Store.
func (e *Embedded) Put(_ context.Context, c bridge.Change) error {
	lines, err := encodeLog(c.Notice.Log)
	if err != nil {
		return err
	}
	var value []byte
	if c.Wait != nil {
		record, err := encodeWait(c.Wait)
		if err != nil {
			return err
		}
		value = append(number(uint64(c.Wait.Version)), record...)
	}
	return e.writer.write(write{
		check: func(b *batch) error { return b.check(c) },
		apply: func(b *batch) error {
			return errors.Join(set(bucket(b.tx, bucketWaits), []byte(c.ID), value), b.index(c), b.log(lines))
		},
		notice: &c.Notice,
	})
}

// Range implements bridge.Store.
func (e *Embedded) Range(_ context.Context, s bridge.Span) (entries []bridge.Entry, err error) {
	err = e.view(func(tx *bolt.Tx) {
		skip := s.Offset
		for rest := range keysUnder(bucket(tx, bucketIndex), prefix(s.Index), s.NewestFirst) {
			if skip--; skip >= 0 {
				continue
			}
			at := time.UnixMicro(int64(binary.BigEndian.Uint64(rest))).UTC()
			if entries = append(entries, bridge.Entry{ID: string(rest[8:]), At: at}); len(entries) == s.Limit {
				return
			}
		}
	})
	return entries, err
}

// Count implements bridge.Store.
func (e *Embedded) Count(_ context.Context, index string) (n int, err error) {
	err = e.view(func(tx *bolt.Tx) { n = count(tx, index) })
	return n, err
}

// Sift implements bridge.Store.
func (e *Embedded) Sift(_ context.Context, f bridge.Filter, ids ...string) (passed []string, err error) {
	err = e.view(func(tx *bolt.Tx) {
		sieve, cursor := newSieve(f), bucket(tx, bucketWaits).Cursor()
		for _, id := range ids {
			if key, value := cursor.Seek([]byte(id)); string(key) == id && sieve.passes(value[8:]) {
				passed = append(passed, id)
			}
		}
	})
	return passed, err
}

// Append implements bridge.Store.
func (e *Embedded) Append(_ context.Context, entries ...bridge.LogEntry) error {
	lines, err := encodeLog(entries)
	if err != nil {
		return err
	}
	return e.writer.write(write{apply: func(b *batch) error { return b.log(lines) }, notice: &bridge.Notice{Log: entries}})
}

// Log implements bridge.Store. It reads a page at a time, since a reader that
// stayed open while the caller works would keep the file from growing.
func (e *Embedded) Log(context.Context) iter.Seq2[bridge.LogEntry, error] {
	return func(yield func(bridge.LogEntry, error) bool) {
		for before := []byte{0xff}; ; {
			var lines [][]byte
			err := e.view(func(tx *bolt.Tx) {
				cursor := bucket(tx, bucketLog).Cursor()
				for key, line := lastBefore(cursor, before); key != nil && len(lines) < logPage; key, line = cursor.Prev() {
					before, lines = bytes.Clone(key), append(lines, bytes.Clone(line))
				}
			})
			if err != nil {
				yield(bridge.LogEntry{}, err)
				return
			}
			for _, line := range lines {
				if !yield(decodeLog(line)) {
					return
				}
			}
			if len(lines) < logPage {
				return
			}
		}
	}
}

// Trim implements bridge.Store.
func (e *Embedded) Trim(_ context.Context, before time.Time) error {
	for {
		var old [][]byte
		err := e.view(func(tx *bolt.Tx) {
			cursor := bucket(tx, bucketLog).Cursor()
			for key, line := cursor.First(); key != nil && len(old) < logPage; key, line = cursor.Next() {
				if entry, err := decodeLog(line); err == nil && !entry.At.Before(before) {
					return
				}
				old = append(old, bytes.Clone(key))
			}
		})
		if err != nil || len(old) == 0 {
			return err
		}
		err = e.writer.write(write{apply: func(b *batch) (err error) {
			for _, key := range old {
				err = errors.Join(err, bucket(b.tx, bucketLog).Delete(key))
			}
			return err
		}})
		if err != nil {
			return err
		}
	}
}

// Watch implements bridge.Store.
func (e *Embedded) Watch(ctx context.Context, f func(bridge.Notice)) {
	e.mu.Lock()
	e.watchers[&f] = true
	f(bridge.Notice{Missed: true})
	e.mu.Unlock()

	<-ctx.Done()
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.watchers, &f)
}

func (e *Embedded) notify(n bridge.Notice) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for f := range e.watchers {
		(*f)(n)
	}
}

// Lease implements bridge.Store.
func (e *Embedded) Lease(_ context.Context, name, holder string, ttl time.Duration) (bool, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	now := time.Now()
	if l := e.leases[name]; l.holder != holder && now.Before(l.ends) {
		return false, nil
	}
	if e.leases[name] = (lease{holder, now.Add(ttl)}); ttl == 0 {
		delete(e.leases, name)
	}
	return ttl > 0, nil
}

// Load implements bridge.Store.
func (e *Embedded) Load(_ context.Context, kind, name string) (value []byte, err error) {
	err = e.view(func(tx *bolt.Tx) { value = bytes.Clone(bucket(tx, bucketDocs).Get(append(prefix(kind), name...))) })
	return value, err
}

// Save implements bridge.Store.
func (e *Embedded) Save(_ context.Context, kind, name string, value []byte) error {
	return e.writer.write(write{apply: func(b *batch) error {
		return set(bucket(b.tx, bucketDocs), append(prefix(kind), name...), value)
	}})
}

// Names implements bridge.Store.
func (e *Embedded) Names(_ context.Context, kind string) (names []string, err error) {
	err = e.view(func(tx *bolt.Tx) {
		for name := range keysUnder(bucket(tx, bucketDocs), prefix(kind), false) {
			names = append(names, string(name))
		}
	})
	return names, err
}

func (e *Embedded) view(f func(*bolt.Tx)) error {
	return unavailable(e.db.View(func(tx *bolt.Tx) error {
		f(tx)
		return nil
	}), "start the server again")
}
