// Package records reads and writes stored waits. Every change to a wait goes through
// [Store.Update], which applies a pure transition and stores the result by compare-and-swap.
package records

import (
	"sync/atomic"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// Store is a [bridge.Store] with the operations on whole waits added.
type Store struct {
	bridge.Store
	// Tick is applied before every transition, so that nothing slips in after a deadline that the clock has yet to reach.
	Tick func(bridge.Wait, time.Time) bridge.Wait
	// OnWrite, if set, is told of each change that this node has stored. It must not block.
	OnWrite func(bridge.Change)

	log   *run.Logger
	locks lockTable
	cache cache
	// failing is set from a failed write until [Store.Check] has seen one succeed.
	failing atomic.Bool
}

// New wraps a store.
func New(store bridge.Store, log *run.Logger) *Store {
	return &Store{Store: store, Tick: bridge.Wait.Tick, log: log}
}
