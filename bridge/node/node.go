// Package node puts the packages under bridge together. A node is one running askbridge,
// without its channels and its transports. Any number of nodes may share a store.
package node

import (
	"cmp"
	"context"
	"log/slog"
	"sync"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/bridge/calls"
	"github.com/askbridge/askbridge/bridge/delivery"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/bridge/files"
	"github.com/askbridge/askbridge/bridge/internal/lanes"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/presence"
	"github.com/askbridge/askbridge/bridge/records"
	"github.com/askbridge/askbridge/bridge/roster"
	"github.com/askbridge/askbridge/bridge/waits"
)

// Options are what a node needs besides its store. Most may be left out.
type Options struct {
	Policy bridge.Policy
	Routes []bridge.Route
	// PrepareImage is [files.Store.PrepareImage].
	PrepareImage func(bridge.Attachment) (bridge.Attachment, error)
	// Translate is [delivery.Dispatcher.Translate]. A node that runs with routes needs it.
	Translate func(language, id string, args ...any) string
	Logger    *slog.Logger
}

// Node holds the parts, each of which uses only those above it. Give a consumer the parts that it needs, not the node.
type Node struct {
	Records  *records.Store
	Files    *files.Store
	Events   *events.Log
	Keys     *keys.Ring
	Policy   *policy.Holder
	Presence *presence.Tracker
	Roster   *roster.Roster
	Calls    *calls.Waiter
	Waits    *waits.Manager
	Delivery *delivery.Dispatcher
	Archive  *archive.Archive

	lanes    *lanes.Runner
	ready    chan struct{}
	setReady func()
}

// New returns a node that does its background work once Run is called.
func New(store bridge.Store, o Options) *Node {
	id, log := bridge.NewID("node"), &run.Logger{Logger: cmp.Or(o.Logger, slog.New(slog.DiscardHandler))}
	n := &Node{Records: records.New(store, log), lanes: lanes.NewRunner(store, log), ready: make(chan struct{})}
	n.Files = files.New(store, log)
	n.Events = events.New(store, log)
	n.Keys = keys.New(n.Records, log)
	n.Policy = policy.New(n.Records, n.Events, o.Policy, o.Routes)
	n.Presence = presence.New(id, n.Records, n.Policy, log)
	n.Roster = roster.New(n.Records, n.Files, n.Policy, n.Presence, log)
	n.Calls = calls.New(n.Records, n.Files, n.Presence, n.Roster, log)
	n.Waits = waits.New(n.Records, n.Files, n.Policy, n.Events, n.Presence, n.Roster, n.Calls, n.lanes, log)
	n.Delivery = delivery.New(id, n.Records, n.Files, n.Policy, n.Events, n.Roster, n.Waits, n.lanes, log)
	n.Archive = archive.New(n.Records, n.Files, n.Policy, n.Events, n.Presence, n.Waits, n.Delivery, log)

	// These calls go against the order of imports.
	n.Records.Tick, n.Records.OnWrite, n.Policy.OnAway = n.Waits.Tick, n.Calls.Written, n.Delivery.Redeliver
	n.Files.Owners, n.Presence.OnLeave = []files.Exists{n.Waits.Exists, n.Roster.Exists}, n.Roster.Left
	n.Policy.OnCover = n.Waits.ReviewCovers
	n.Files.PrepareImage, n.Delivery.Translate = o.PrepareImage, o.Translate
	n.setReady = sync.OnceFunc(func() { close(n.ready) })
	return n
}

// Run does the node's background work until ctx ends. A store that fails is waited out, so nothing else ends it.
func (n *Node) Run(ctx context.Context) {
	watch := func(ctx context.Context) { n.Records.Watch(ctx, n.notice) }
	run.All(ctx, watch, n.Files.Run, n.Keys.Run, n.Presence.Run, n.Roster.Run, n.Calls.Run, n.Waits.Run, n.Delivery.Run, n.Archive.Run)
}

// Ready is closed once the node hears of other nodes' writes.
func (n *Node) Ready() <-chan struct{} { return n.ready }

// notice tells each part of a write, made on any node.
func (n *Node) notice(notice bridge.Notice) {
	n.Records.Notice(notice)
	n.Roster.Notice(notice)
	if len(notice.Log) > 0 && notice.Log[0].Imported() {
		return // These entries are history. When the import ends, every part reads the store again.
	}
	n.Calls.Notice(notice)
	n.lanes.Notice(notice)
	n.Presence.Notice(notice)
	n.Waits.Notice(notice)
	n.Keys.Notice(notice)
	n.Events.Notice(notice)
	switch {
	case notice.Missed:
		n.setReady()
	case len(notice.Log) > 0 && notice.Log[0].Type == bridge.EventImported:
		n.notice(bridge.Notice{Missed: true})
	}
}
