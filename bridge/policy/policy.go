// Package policy holds the settings in force: who is told, who may answer, and who is away or covered.
// Those from the config live in memory. Those that are set while running are stored, and all nodes share them.
package policy

import (
	"context"
	"reflect"
	"sync/atomic"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// Holder holds one node's settings. They can be replaced while it runs.
type Holder struct {
	// OnAway is called for each channel with only_away when away is turned on.
	OnAway func(ctx context.Context, channel string) error
	// OnCover is called when someone has switched cover on or off.
	OnCover func(ctx context.Context) error

	store  bridge.Store
	events *events.Log

	policy                      atomic.Pointer[bridge.Policy]
	routes                      atomic.Pointer[[]bridge.Route]
	rulesChanged, routesChanged run.Signal
}

// New returns a holder with these settings in force.
func New(store bridge.Store, log *events.Log, policy bridge.Policy, routes []bridge.Route) *Holder {
	h := &Holder{store: store, events: log, rulesChanged: run.NewSignal(), routesChanged: run.NewSignal()}
	h.policy.Store(&policy)
	h.routes.Store(&routes)
	h.rulesChanged.Wake() // They may have changed while the node was stopped.
	return h
}

// Policy returns the policy in force.
func (h *Holder) Policy() bridge.Policy { return *h.policy.Load() }

// SetPolicy replaces the policy. Open waits keep their deadlines.
func (h *Holder) SetPolicy(p bridge.Policy) {
	if old := h.policy.Swap(&p); !reflect.DeepEqual(old.Rules, p.Rules) || !reflect.DeepEqual(old.People, p.People) {
		h.rulesChanged.Wake()
	}
}

// RulesChanged wakes its one reader at the start, and when the rules, the people or their channels have changed.
func (h *Holder) RulesChanged() <-chan struct{} { return h.rulesChanged }

// Routes returns the channels that this node serves.
func (h *Holder) Routes() []bridge.Route { return *h.routes.Load() }

// SetRoutes replaces the channels that this node serves. A new one is sent the open waits, and
// one whose [bridge.Route.Settings] are as they were runs on undisturbed.
func (h *Holder) SetRoutes(routes []bridge.Route) {
	h.routes.Store(&routes)
	h.routesChanged.Wake()
	if len(h.Policy().People) > 0 {
		h.rulesChanged.Wake() // Who has a channel of their own decides what the shared ones get.
	}
}

// SetBoth replaces the policy and the channels, and only then wakes anyone. Who has a channel of their own depends
// on both. With the old one of either, open waits could be sent to the shared channels.
func (h *Holder) SetBoth(p bridge.Policy, routes []bridge.Route) {
	h.routes.Store(&routes)
	h.SetPolicy(p)
	h.SetRoutes(routes)
}

// RoutesChanged wakes its one reader after SetRoutes.
func (h *Holder) RoutesChanged() <-chan struct{} { return h.routesChanged }

// Route returns the channel with a name. One that this node does not serve has only that name.
func (h *Holder) Route(name string) (_ bridge.Route, served bool) {
	for _, route := range h.Routes() {
		if route.Name == name {
			return route, true
		}
	}
	return bridge.Route{Name: name}, false
}

// Identify names the person behind an id on a chat service.
func (h *Holder) Identify(by bridge.Actor) bridge.Actor {
	if route, served := h.Route(by.Via); served && by.User != "" {
		by.Person = h.Policy().Accounts[bridge.Account{Type: route.Type, User: by.User}]
	}
	return by
}
