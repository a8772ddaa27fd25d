package bolt

import (
	"bytes"
	"encoding/binary"
	"iter"
	"time"

	"go.etcd.io/bbolt"
)

func bucket(tx *bbolt.Tx, name string) *bbolt.Bucket { return tx.Bucket([]byte(name)) }

// prefix starts the keys of one index or kind. It leads with the name's length, so
// that no name's keys fall among another's.
func prefix(name string) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(name))), name...)
}

// number encodes n so that keys sort as their numbers do.
func number(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }

func indexKey(index string, at time.Time, id string) []byte {
	return append(binary.BigEndian.AppendUint64(prefix(index), uint64(at.UnixMicro())), id...)
}

// set stores a value, or deletes the key when the value is empty.
func set(b *bbolt.Bucket, key, value []byte) error {
	if len(value) == 0 {
		return b.Delete(key)
	}
	return b.Put(key, value)
}

// keysUnder yields what follows the prefix in each key that has it.
func keysUnder(b *bbolt.Bucket, prefix []byte, backwards bool) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		cursor := b.Cursor()
		key, _ := cursor.Seek(prefix)
		step := cursor.Next
		if backwards {
			// Neither a time nor UTF-8 text starts with this byte.
			key, _ = lastBefore(cursor, append(bytes.Clone(prefix), 0xff))
			step = cursor.Prev
		}
		for bytes.HasPrefix(key, prefix) && yield(key[len(prefix):]) {
			key, _ = step()
		}
	}
}

// lastBefore moves the cursor to the greatest key below limit.
func lastBefore(cursor *bbolt.Cursor, limit []byte) (key, value []byte) {
	if key, _ := cursor.Seek(limit); key == nil {
		return cursor.Last()
	}
	return cursor.Prev()
}

func count(tx *bbolt.Tx, index string) (n int) {
	for range keysUnder(bucket(tx, bucketIndex), prefix(index), false) {
		n++
	}
	return n
}
