// Package nodetest gives tests a node with the methods of all its parts.
package nodetest

import (
	"context"
	"fmt"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/bridge/calls"
	"github.com/askbridge/askbridge/bridge/delivery"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/presence"
	"github.com/askbridge/askbridge/bridge/roster"
	"github.com/askbridge/askbridge/bridge/waits"
)

// Node is a [node.Node] whose parts need not be named.
type Node struct {
	*node.Node
	*events.Log
	*policy.Holder
	*presence.Tracker
	*roster.Roster
	*calls.Waiter
	*waits.Manager
	*delivery.Dispatcher
	*archive.Archive
}

// New is [node.New]. Unless o says otherwise, a text is its id and arguments.
func New(store bridge.Store, o node.Options) *Node {
	if o.Translate == nil {
		o.Translate = func(_, id string, args ...any) string { return fmt.Sprint(id, args) }
	}
	n := node.New(store, o)
	return &Node{n, n.Events, n.Policy, n.Presence, n.Roster, n.Calls, n.Waits, n.Delivery, n.Archive}
}

// Run is [node.Node.Run].
func (n *Node) Run(ctx context.Context) { n.Node.Run(ctx) }

// Policy returns the policy in force.
func (n *Node) Policy() bridge.Policy { return n.Holder.Policy() }
