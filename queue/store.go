// Package queue holds what the two implementations of [bridge.Store] share: the format of a stored
// record, the search of records, and the batching of writes. Its tests are the suite that both pass.
//
// Package bolt keeps the waits in a file that one process owns. Package redis shares them among nodes.
package queue

import (
	"cmp"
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

// Reader calls f with the record of each of the waits that exists. A record is valid only during that call.
// A store embeds one to get its Get and Filter.
type Reader func(ctx context.Context, ids []string, f func(id string, record []byte)) error

// Get implements bridge.Store.
func (read Reader) Get(ctx context.Context, ids ...string) ([]bridge.Wait, error) {
	waits := make([]bridge.Wait, 0, len(ids))
	var damage error
	err := read(ctx, ids, func(id string, record []byte) {
		if w, err := DecodeWait(id, record); err != nil {
			damage = errors.Join(damage, err)
		} else {
			waits = append(waits, w)
		}
	})
	return waits, cmp.Or(err, damage)
}

// Filter implements bridge.Store.
func (read Reader) Filter(ctx context.Context, f bridge.Filter, ids ...string) (passed []string, err error) {
	matcher := NewMatcher(f)
	err = read(ctx, ids, func(id string, record []byte) {
		if matcher.Match(record) {
			passed = append(passed, id)
		}
	})
	return passed, err
}

// Unavailable marks err as a failure of the store, and adds what to do about it.
func Unavailable(err error, fix string) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, bridge.ErrUnavailable) {
		return err
	}
	return fmt.Errorf("%w: %w; %s", bridge.ErrUnavailable, err, fix)
}
