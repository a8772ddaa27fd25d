package bridge

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// Ongoing is a call between its first look at a wait and its last. It is small, and
// tied to no goroutine, so that a transport can keep thousands of them cheaply.
// Only one goroutine at a time may use it.
type Ongoing struct {
	service *Service
	call    Call
	// session is the one that the caller named. For an anonymous wait, call has the made-up one.
	session string
	visit   visit
	began   time.Time
	woken   signal
	// collected is the wait, while this node's latest write of it marks the answer as this call's.
	collected atomic.Pointer[Wait]

	// The call is over once either of these is set.
	outcome *Wait
	err     error
}

// Begin starts the call that Await makes. [Ongoing.Result] must end it.
func (s *Service) Begin(ctx context.Context, c Call) *Ongoing {
	o := &Ongoing{service: s, call: c, session: c.Caller.Session, began: time.Now(), woken: newSignal()}
	if o.admit(ctx); o.over() {
		return o
	}
	o.visit = s.sessions.enter(o.call.Caller)
	// Register before reading, or an answer that lands between the two is missed.
	s.calls.register(o)
	if o.err = ctx.Err(); o.err != nil {
		return o // A call whose client has gone replaces none.
	}
	// A call that has just asked has nothing to change, and need not read what it wrote.
	if w, ok := o.remembered(); ok && w.holdsCalls() {
		if next, _ := o.look(true)(w, clock()); next.Version == w.Version {
			return o
		}
	}
	w, err := s.update(ctx, c.WaitID, o.look(true))
	if err != nil || !w.Open() {
		o.outcome, o.err = &w, err
	} else if !w.holdsCalls() {
		o.lookAgain(ctx, true)
	}
	return o
}

// remembered returns the wait as this node last wrote it, if it was this call's then.
func (o *Ongoing) remembered() (Wait, bool) {
	w, ok := o.service.recent.get(o.call.WaitID)
	return w, ok && w.Call != "" && w.Call == o.call.ID
}

// admit ends a call that may not see its wait, or that can change nothing about it.
func (o *Ongoing) admit(ctx context.Context) {
	c := &o.call
	w, ok := o.remembered()
	if !ok {
		w, o.err = o.service.Get(ctx, c.WaitID)
	}
	if o.err != nil {
		return
	}
	if c.Caller = c.Caller.resuming(w); w.Asker.Anonymous {
		c.Caller.Session = w.Asker.Session
	}
	switch {
	case !c.Caller.Sees(w) || w.Status == Notified:
		o.err = ErrNotFound
	case w.Live():
		o.err = checkLines(line{"call", c.ID, MaxLabel}, line{"sessionId", c.Caller.Session, MaxLabel})
	case w.Collected() && w.Call != c.ID && w.askedBy(c.Caller) && c.listening(clock()) && ctx.Err() == nil:
		_, err := o.service.update(ctx, c.WaitID, func(w Wait, now time.Time) (Wait, error) { return w.collectAgain(c.ID, now), nil })
		o.service.warn(ctx, "note that an answer was read again", err, "wait", c.WaitID)
		fallthrough
	default:
		o.outcome = new(w)
	}
}

func (o *Ongoing) over() bool { return o.outcome != nil || o.err != nil }

// Block waits up to patience for the call to be over, and reports whether it is.
func (o *Ongoing) Block(ctx context.Context, patience time.Duration) (over bool) {
	left := o.call.Block - time.Since(o.began)
	timer := time.NewTimer(min(patience, left))
	defer timer.Stop()
	for !o.over() {
		select {
		case <-o.woken:
			o.lookAgain(ctx, false)
		case <-o.service.draining:
			o.lookAgain(ctx, true)
		case <-timer.C:
			if patience < left {
				return false
			}
			o.lookAgain(ctx, true)
		case <-ctx.Done():
			o.err = ctx.Err()
		}
	}
	return true
}

// lookAgain reads the wait, and ends the call if that is due or this look is its last.
func (o *Ongoing) lookAgain(ctx context.Context, last bool) {
	s := o.service
	if last {
		// An answer may be on its way to the store, marked as collected by this
		// call. Once unregistered, one more look either sees it or precedes it.
		s.calls.unregister(o)
	}
	defer s.locks.lock(o.call.WaitID)()
	if w := o.collected.Load(); w != nil {
		o.outcome = w
		return
	}
	w, err := s.updateLocked(ctx, o.call.WaitID, o.look(false))
	// A store that fails is waited out: its return wakes every call.
	if last || !errors.Is(err, ErrUnavailable) && (err != nil || !w.holdsCalls()) {
		s.calls.unregister(o) // Under the lock, so that no later answer counts on this call.
		o.outcome, o.err = &w, err
	}
}

// end blocks for as long as the call may, and returns the wait as it then stands.
func (o *Ongoing) end(ctx context.Context) (Wait, error) {
	o.Block(ctx, Forever)
	if o.visit.entry != nil {
		o.service.calls.unregister(o)
		o.visit.exit(o.err != nil || o.outcome.Live())
	}
	if ctx.Err() != nil && (o.visit.entry != nil || o.outcome != nil) {
		o.Abandon(ctx)
		return Wait{}, ctx.Err()
	}
	if o.err != nil {
		return Wait{}, o.err
	}
	return *o.outcome, nil
}

// Abandon is [Service.Abandon] for this call. If the store is down too, the answer can still be read by id.
func (o *Ongoing) Abandon(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	o.service.warn(ctx, "abandon call", o.service.Abandon(ctx, o.call), "wait", o.call.WaitID)
}
