// Package archive works on stored waits in bulk: history and search, export and import, and retention.
// An import brings open waits too, so it tells bridge/presence and bridge/delivery of them.
package archive

import (
	"context"
	"sync"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/delivery"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/bridge/files"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/presence"
	"github.com/askbridge/askbridge/bridge/records"
	"github.com/askbridge/askbridge/bridge/waits"
)

// Archive reads, copies and deletes stored waits. It changes none.
type Archive struct {
	store    *records.Store
	files    *files.Store
	policy   *policy.Holder
	events   *events.Log
	presence *presence.Tracker
	waits    *waits.Manager
	delivery *delivery.Dispatcher
	log      *run.Logger
	// importing keeps two imports from each adding the same missing events.
	importing sync.Mutex
}

// New returns an archive.
func New(store *records.Store, fileStore *files.Store, settings *policy.Holder, eventLog *events.Log, sessions *presence.Tracker, manager *waits.Manager, dispatcher *delivery.Dispatcher, log *run.Logger) *Archive {
	return &Archive{store: store, files: fileStore, policy: settings, events: eventLog, presence: sessions, waits: manager, delivery: dispatcher, log: log}
}

// Counts returns how many waits and sessions there are, whoever they belong to.
func (ar *Archive) Counts(ctx context.Context) (c bridge.Counts, err error) {
	c.Sessions = ar.presence.Count(func(bridge.Caller) bool { return true })
	if c.Open, err = ar.store.Count(ctx, bridge.IndexOpen); err != nil {
		return c, err
	}
	c.Closed, err = ar.store.Count(ctx, bridge.IndexClosed)
	return c, err
}
