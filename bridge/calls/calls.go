// Package calls blocks a caller until its wait closes, and marks the answer as collected.
//
// A call only watches a stored wait. A time-out, a dropped connection or a restart ends
// the call and never the wait, so the caller can always come back for the answer.
package calls

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/files"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/presence"
	"github.com/askbridge/askbridge/bridge/records"
	"github.com/askbridge/askbridge/bridge/roster"
)

// maxUncollected bounds [bridge.Result.Uncollected].
const maxUncollected = 100

// Waiter holds the calls that are blocked on this node.
type Waiter struct {
	store    *records.Store
	files    *files.Store
	presence *presence.Tracker
	roster   *roster.Roster
	log      *run.Logger

	mu sync.Mutex
	// blocked holds the calls by the id of their wait.
	blocked map[string][]*call
}

// New returns a waiter. Notice and Written must be told of the store's writes.
func New(store *records.Store, fileStore *files.Store, sessions *presence.Tracker, agents *roster.Roster, log *run.Logger) *Waiter {
	return &Waiter{store: store, files: fileStore, presence: sessions, roster: agents, log: log, blocked: map[string][]*call{}}
}

// Await blocks until the wait closes or goes into overtime, the call's time is up or the node
// shuts down. It returns the wait as it then stands. If the caller is the asker, an answer is
// marked as collected before it is returned; call Abandon if it then fails to reach the agent.
func (wt *Waiter) Await(ctx context.Context, request bridge.Call) (bridge.Wait, error) {
	return wt.run(ctx, &call{Call: request})
}

func (wt *Waiter) run(ctx context.Context, c *call) (bridge.Wait, error) {
	c.waiter, c.woken = wt, run.NewSignal()
	w, err := c.await(ctx)
	if ctx.Err() != nil {
		wt.giveUp(ctx, c.Call)
		wt.presence.Dropped(c.Caller)
		return bridge.Wait{}, ctx.Err()
	}
	return w, err
}

// Result is Await, with the outcome in the form that an agent gets.
func (wt *Waiter) Result(ctx context.Context, c bridge.Call) (bridge.Result, error) {
	running := &call{Call: c}
	w, err := wt.run(ctx, running)
	if err != nil {
		return bridge.Result{}, err
	}
	r := w.Result()
	if r.Images, r.Files, err = wt.files.ForResult(ctx, w.Answer.Attachments); err != nil {
		wt.giveUp(ctx, c)
		return bridge.Result{}, err
	}
	r.Undelivered, r.Unread = w.Undelivered(run.Now()) || w.Unrouted(), running.unread(ctx)
	if c.Caller.Session != "" && !c.Alone {
		// The answer in hand matters more than this reminder, so a failure only leaves it out.
		index := bridge.SessionIndex(bridge.Answered, c.Caller.Resuming(w).Credential, c.Caller.Session)
		others, err := wt.store.Range(ctx, bridge.Span{Index: index, Limit: maxUncollected})
		wt.log.WarnIf(ctx, "list uncollected answers", err)
		r.Uncollected = slices.DeleteFunc(records.IDs(others), func(id string) bool { return id == w.ID })
	}
	return r, nil
}

// giveUp is Abandon for a call that has failed. If the store is down too, the answer can still be read by its id.
func (wt *Waiter) giveUp(ctx context.Context, c bridge.Call) {
	ctx = context.WithoutCancel(ctx)
	if err := wt.Abandon(ctx, c); !errors.Is(err, bridge.ErrNotFound) {
		wt.log.WarnIf(ctx, "abandon call", err, "wait", c.WaitID)
	}
}

// Abandon says that a call's result did not reach the agent, so that an answer
// which it collected is there for the next call, or for a repeat.
func (wt *Waiter) Abandon(ctx context.Context, c bridge.Call) error {
	keepMatches := true
	for {
		_, err := wt.store.Update(ctx, c.WaitID, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
			if c.Caller.Resuming(w).Credential != w.Asker.Credential {
				return w, bridge.ErrNotFound
			}
			if w = w.Abandon(c.ID, now); !keepMatches {
				w.Matches = nil
			}
			return w, nil
		})
		// The question was asked anew meanwhile, and repeats now belong to that wait.
		if _, taken := errors.AsType[*bridge.FullError](err); !taken || !keepMatches {
			return err
		}
		keepMatches = false
	}
}
