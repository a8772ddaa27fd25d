package calls

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/presence"
)

// call is one [bridge.Call] in progress.
type call struct {
	bridge.Call
	waiter   *Waiter
	active   presence.ActiveCall
	woken    run.Signal
	messages messageWatch
	// collected is the wait, if this node's latest write of it gave the answer to this call. It saves a read.
	collected atomic.Pointer[bridge.Wait]
}

func (c *call) await(ctx context.Context) (w bridge.Wait, err error) {
	timeUp := time.After(c.Block)
	if w, err = c.admit(ctx); err != nil || !w.Live() {
		return w, err
	}
	c.active = c.waiter.presence.BeginCall(c.Caller)
	defer func() { c.active.End(err != nil || w.Live()) }()
	// Register before reading, or an answer that lands between the two is missed.
	c.waiter.register(c)
	defer c.waiter.unregister(c)

	if w, err = c.join(ctx); err != nil || !w.Open() {
		return w, err
	}
	if !c.Began.IsZero() {
		c.waiter.presence.StayClosed(c.Caller, c.Began)
	}
	for last := !w.BlocksCalls() || c.endedByMessage(ctx); ; {
		if !last {
			select {
			case <-c.woken:
			case <-c.messages.changed:
				if last = c.endedByMessage(ctx); !last {
					continue
				}
			case <-c.waiter.presence.Draining():
				last = true
			case <-timeUp:
				last = true
			case <-ctx.Done():
				return bridge.Wait{}, ctx.Err()
			}
		}
		if w, done, err := c.reread(ctx, last); done {
			return w, err
		}
	}
}

// admit checks that the caller may see the wait, and returns it.
func (c *call) admit(ctx context.Context) (w bridge.Wait, err error) {
	store := c.waiter.store
	w, cached := c.cached()
	if !cached {
		if w, err = store.Wait(ctx, c.WaitID); err != nil {
			return bridge.Wait{}, err
		}
	}
	if c.Caller = c.Caller.Resuming(w); w.Asker.Anonymous {
		c.Caller.Session = w.Asker.Session
	}
	switch {
	case !c.Caller.Sees(w) || w.Status == bridge.Notified:
		return bridge.Wait{}, bridge.ErrNotFound
	case w.Live():
		return w, c.Check()
	case w.Collected() && w.Call != c.ID && w.AskedBy(c.Caller) && c.Collects(w, run.Now()) && ctx.Err() == nil:
		_, err := store.Update(ctx, c.WaitID, func(w bridge.Wait, now time.Time) (bridge.Wait, error) { return w.CollectAgain(c.ID, now), nil })
		c.waiter.log.WarnIf(ctx, "note that an answer was read again", err, "wait", c.WaitID)
	}
	return w, nil
}

// cached returns the wait without a read, if this very call has just asked it on this node.
func (c *call) cached() (bridge.Wait, bool) {
	w, ok := c.waiter.store.Cached(c.WaitID)
	return w, ok && w.Call != "" && w.Call == c.ID
}

// join makes this the wait's newest call.
func (c *call) join(ctx context.Context) (bridge.Wait, error) {
	if w, ok := c.cached(); ok && w.BlocksCalls() {
		if next, _ := c.transition(true)(w, run.Now()); next.Version == w.Version {
			return w, nil
		}
	}
	return c.waiter.store.Update(ctx, c.WaitID, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		if err := ctx.Err(); err != nil {
			return w, err // A call whose client has gone must not replace another.
		}
		return c.transition(true)(w, now)
	})
}

// reread reads the wait again, and reports whether the call is done. With last set, it always is.
func (c *call) reread(ctx context.Context, last bool) (w bridge.Wait, done bool, err error) {
	if last {
		// An answer may be on its way to the store, marked as collected by this call.
		// Once the call is unregistered, one more read either sees that answer or comes before it.
		c.waiter.unregister(c)
	}
	defer c.waiter.store.Lock(c.WaitID)()
	if w := c.collected.Load(); w != nil {
		return *w, true, nil
	}
	w, err = c.waiter.store.UpdateLocked(ctx, c.WaitID, c.transition(false))
	// A store that is down does not end the call. Its return wakes every call.
	if done = last || !errors.Is(err, bridge.ErrUnavailable) && (err != nil || !w.BlocksCalls()); done {
		c.waiter.unregister(c) // Under the lock, so that no later answer counts on this call.
	}
	return w, done, err
}

// transition is what the call does to the wait each time that it reads it.
func (c *call) transition(first bool) bridge.Transition {
	return func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		// An agent that restarts and still knows the id takes back what its old session left.
		adopts := w.Gone() && c.Caller.Credential == w.Asker.Credential && c.Caller.Session != "" && !c.active.Left()
		if !adopts && !w.AskedBy(c.Caller) {
			return w, nil
		}
		if first || adopts {
			w = w.Attend(c.Caller.Session, c.waiter.presence.Node(), now)
			// A call that does not block does not replace one that is blocked on an open wait.
			if (c.Block > 0 || !w.Open()) && (!c.Continued || w.Call == "") {
				w = w.Follow(c.ID, now)
			}
		}
		if w.Call == "" && w.Abandoned != "" && w.Abandoned != c.ID && c.Block > 0 {
			// The call that replaced this one was canceled. Its client would have canceled
			// this one too if it had stopped listening, so this one takes over again.
			w = w.Follow(c.ID, now)
		}
		switch {
		case c.Collects(w, now) && first && w.Collected():
			return w.CollectAgain(c.ID, now), nil // Another call has collected it since this one was admitted.
		case c.Collects(w, now):
			return w.Collect(c.ID, now), nil
		case c.Relay:
			return w, nil
		case !c.Listening(now) && w.Live() && !w.Open():
			return w.Abandon(c.ID, now), nil
		case c.Files == bridge.FilesUnsaved:
			return w.CollectPart(c.ID), nil
		default:
			return w, nil
		}
	}
}
