// Package queue holds what the two implementations of [bridge.Store] share: the format of a stored
// record, the search of records, and the batching of writes. Its tests are the suite that both pass.
//
// Package bolt keeps the waits in a file that one process owns. Package redis shares them among nodes.
package queue

import (
	"context"
	"errors"
	"fmt"

	"github.com/askbridge/askbridge/bridge"
)

// Store is an open store of either kind.
type Store interface {
	bridge.Store
	// Warnings names each setting of the store that can lose waits.
	Warnings(ctx context.Context) []string
	Close() error
}

// Unavailable marks err as a failure of the store, and adds what to do about it.
func Unavailable(err error, fix string) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, bridge.ErrUnavailable) {
		return err
	}
	return fmt.Errorf("%w: %w; %s", bridge.ErrUnavailable, err, fix)
}
