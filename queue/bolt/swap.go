package bolt

import (
	"bytes"
	"context"
	"errors"

	"go.etcd.io/bbolt"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue"
)

// Swap implements bridge.Store.
func (s *Store) Swap(_ context.Context, swaps []bridge.Swap, entries ...bridge.LogEntry) error {
	lines, err := queue.EncodeLog(entries)
	if err != nil {
		return err
	}
	key := func(swap bridge.Swap) []byte { return append(prefix(swap.Kind), swap.Name...) }
	return s.write(write{
		check: func(tx *bbolt.Tx) error {
			for _, swap := range swaps {
				if !bytes.Equal(bucket(tx, bucketDocs).Get(key(swap)), swap.Old) {
					return bridge.ErrConflict
				}
			}
			return nil
		},
		apply: func(tx *bbolt.Tx) (err error) {
			for _, swap := range swaps {
				if !bytes.Equal(swap.Old, swap.New) {
					err = errors.Join(err, set(bucket(tx, bucketDocs), key(swap), swap.New))
				}
			}
			return errors.Join(err, appendLog(tx, lines))
		},
		notice: new(queue.SwapNotice(swaps, entries)),
	})
}
