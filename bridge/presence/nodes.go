package presence

import (
	"context"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

const (
	// nodesKind lists the nodes whose sessions may still have waits.
	nodesKind = "nodes"
	// reconnectTime is what a client that is alive needs to find a server that has started.
	reconnectTime = 3 * time.Second
)

func nodeLease(node string) string { return "node:" + node }

// runNodes holds this node's lease, and marks the sessions of any node whose lease
// has run out as gone. It spares others for one lease after its own start, which
// gives their clients time to reconnect after a restart.
func (t *Tracker) runNodes(ctx context.Context) {
	for {
		t.log.WarnIf(ctx, "check on the other nodes", t.checkNodes(ctx))
		if !run.Sleep(ctx, bridge.LeaseRenewal, nil) {
			return
		}
	}
}

func (t *Tracker) checkNodes(ctx context.Context) error {
	if _, err := t.store.Lease(ctx, nodeLease(t.node), t.node, bridge.LeaseTTL); err != nil {
		return err
	}
	nodes, err := t.store.Names(ctx, nodesKind)
	if err != nil {
		return err
	}
	if !slices.Contains(nodes, t.node) {
		if err := t.AddNode(ctx, t.node); err != nil {
			return err
		}
	}
	for _, node := range nodes {
		if node != t.node && time.Since(t.started) >= bridge.LeaseTTL {
			if err := t.markIfDead(ctx, node); err != nil {
				return err
			}
		}
	}
	return nil
}

// markIfDead marks the waits of a dead node as gone. Taking its lease both proves it dead
// and keeps other nodes from doing the same work.
func (t *Tracker) markIfDead(ctx context.Context, node string) error {
	dead, err := t.store.Lease(ctx, nodeLease(node), t.node, bridge.LeaseTTL)
	if err != nil || !dead {
		return err
	}
	_, err = t.store.UpdateAll(ctx, bridge.NodeIndex(node), func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		if w.Presence.Node != node {
			return w, nil
		}
		return w.Leave(t.policy.Policy().Grace, now), nil
	})
	if err != nil {
		return err
	}
	if err := t.store.Save(ctx, nodesKind, node, nil); err != nil {
		return err
	}
	_, err = t.store.Lease(ctx, nodeLease(node), t.node, 0)
	return err
}

// CheckNode has the wait marked as gone now, if its session was on another node that has died. A question
// that is asked just after a reboot needs that to find its orphan. Live clients still get a moment to reconnect.
func (t *Tracker) CheckNode(ctx context.Context, w bridge.Wait) error {
	if node := w.Presence.Node; node == "" || node == t.node || w.Gone() {
		return nil
	}
	if !run.Sleep(ctx, reconnectTime-time.Since(t.started), nil) {
		return ctx.Err()
	}
	return t.markIfDead(ctx, w.Presence.Node)
}

// Nodes lists the nodes that have not been found dead.
func (t *Tracker) Nodes(ctx context.Context) ([]string, error) { return t.store.Names(ctx, nodesKind) }

// AddNode lists a node among those that all nodes check on, so that its sessions are marked as gone if it does not run.
func (t *Tracker) AddNode(ctx context.Context, node string) error {
	return t.store.Save(ctx, nodesKind, node, []byte(run.Now().Format(time.RFC3339)))
}
