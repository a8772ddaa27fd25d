package roster

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

const (
	sweepEvery, longestPause = time.Second, 10 * time.Second
	// reconnectTime is how long an agent's connection may be closed before the agent has gone.
	reconnectTime = 3 * time.Second
	// claimTime is how long a taker has to settle its messages.
	claimTime = 20 * time.Second
	// maxSilence is how long an agent that keeps no connection open may go without a call.
	maxSilence = 24 * time.Hour
	// listedFor is how long the list still shows an agent that has gone.
	listedFor = time.Hour
)

// watcher is what the sweeps remember. They time everything on this node's own monotonic clock, from when they first
// saw it. So a restart, a laptop's sleep or another node's clock cuts nobody's time short.
type watcher struct {
	mu sync.Mutex
	// left holds the sessions that have closed on this node since the last sweep.
	left map[bridge.Caller]bool

	// seen and stillSeen hold when each lost agent, each last call and each open claim was first seen, by the last sweep and by this one.
	seen, stillSeen map[string]time.Time
}

// age returns how long the sweeps have been seeing something.
func (w *watcher) age(key string) time.Duration { return time.Since(w.firstSeen(key)) }

// silence returns how long an agent has made no call, less any time that this machine has slept since the sweeps saw its last.
func (w *watcher) silence(a bridge.Agent) time.Duration {
	first := w.firstSeen(a.ID + a.HeardAt.String())
	return first.Sub(a.HeardAt) + time.Since(first)
}

func (w *watcher) firstSeen(key string) time.Time {
	first, ok := w.seen[key]
	if !ok {
		first = time.Now()
	}
	w.stillSeen[key] = first
	return first
}

// Left notes that a session has closed.
func (r *Roster) Left(c bridge.Caller) {
	r.watcher.mu.Lock()
	defer r.watcher.mu.Unlock()
	run.Set(&r.watcher.left, bridge.Caller{Credential: c.Credential, Session: c.Session}, true)
}

// Run makes the changes that nobody asks for, until ctx ends.
func (r *Roster) Run(ctx context.Context) { run.All(ctx, r.runSweeps, r.runRetention) }

// runSweeps marks agents as gone when their connections close, and queues again what a taker never settled.
func (r *Roster) runSweeps(ctx context.Context) {
	for pause, wake := sweepEvery, run.Signal(nil); run.Sleep(ctx, pause, wake); {
		select {
		case <-r.presence.Draining():
			return // Connections drop now because this node is going, not their agents.
		default:
		}
		started := time.Now()
		listed, err := r.sweep(ctx)
		r.log.WarnIf(ctx, "check on the agents", err)
		// Thousands of agents are checked less often, and so are none.
		if pause, wake = min(max(sweepEvery, 20*time.Since(started)), longestPause), nil; listed == 0 && err == nil {
			pause, wake = longestPause, r.joined
		}
	}
}

func (r *Roster) sweep(ctx context.Context) (listed int, err error) {
	w := &r.watcher
	w.seen, w.stillSeen = w.stillSeen, map[string]time.Time{}
	w.mu.Lock()
	left := w.left
	w.left = nil
	w.mu.Unlock()

	agents, err := r.all(ctx, listedKind, r.cached)
	var nodes []string
	if err == nil && len(agents) > 0 {
		nodes, err = r.presence.Nodes(ctx)
	}
	if err == nil {
		var work []func() error
		for _, a := range agents {
			work = append(work, r.check(ctx, a, nodes, left)...)
		}
		err = run.Parallel(work, func(f func() error) error { return exceptNoAgent(f()) })
	}
	if err != nil {
		for c := range left {
			r.Left(c)
		}
	}
	return len(agents), err
}

// check returns the writes that one agent needs.
func (r *Roster) check(ctx context.Context, seen bridge.Agent, nodes []string, left map[bridge.Caller]bool) (work []func() error) {
	session := bridge.Caller{Credential: seen.Credential, Session: seen.Session}
	overdue := seen.Lost && r.watcher.age(seen.ID) >= reconnectTime
	silent := r.watcher.silence(seen) > maxSilence
	follow := func(a bridge.Agent, now time.Time) bridge.Agent {
		node := r.presence.Node()
		held, calling := r.presence.Active(session)
		elsewhere := a.Node != node && slices.Contains(nodes, a.Node)
		switch {
		case a.Ended || a.Session != seen.Session:
		case held && !elsewhere:
			a = a.Return(now)
			a.Node = node
		case calling && a.Node == "":
			a = a.Return(now) // A client over HTTP may call on without its stream.
		case a.Gone() || elsewhere:
		case a.Node != "" || left[session]:
			a.Node, a.Lost = "", true
		case a.Lost && overdue, silent && a.HeardAt.Equal(seen.HeardAt):
			a = a.Leave(now)
		}
		return a
	}
	if now := run.Now(); !reflect.DeepEqual(seen, follow(seen, now)) {
		work = append(work, func() error {
			_, err := r.update(ctx, seen.ID, func(t *transaction, a bridge.Agent) (bridge.Agent, error) { return follow(a, t.now), nil })
			return err
		})
	} else if seen.Gone() && now.Sub(seen.Since) > listedFor {
		work = append(work, func() error { return r.unlist(ctx, seen.ID) })
	}
	if len(seen.Queue) > 0 {
		if claim := seen.Queue[0].Claim; claim != "" && r.watcher.age(seen.ID+claim) >= claimTime {
			work = append(work, func() error { return r.release(ctx, seen.ID, claim, true) })
		}
	}
	return work
}

func (r *Roster) unlist(ctx context.Context, id string) error {
	return r.transact(ctx, func(t *transaction) error {
		a, err := t.agent(ctx, id)
		if a.Gone() {
			err = errors.Join(err, t.put(ctx, listedKind, id, nil))
		}
		return err
	})
}
