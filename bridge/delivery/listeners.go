package delivery

import (
	"context"
	"slices"

	"github.com/askbridge/askbridge/bridge"
)

// UpdatableListener is a [bridge.Listener] whose channels can change while it runs. Many people may
// share its bot, and a restart for one person's channel could lose another's tap.
type UpdatableListener interface {
	// Update serves the routes of next, a listener of the same name that will not be run, in place
	// of its own. It reports false, and changes nothing, if next would connect in another way.
	Update(next bridge.Listener) bool
}

// runningListener is an account's listener, which may outlast the routes that it was opened for.
type runningListener struct {
	bridge.Listener
	tasks
}

// listen starts l, unless its account has a listener running.
func (r *router) listen(ctx context.Context, l bridge.Listener) {
	key := listenerKey(l)
	if r.listeners[key] != nil {
		return
	}
	in := &inbox{Files: r.files, Dispatcher: r.Dispatcher, Manager: r.waits, Holder: r.policy, Log: r.events, Roster: r.roster, listener: l}
	r.listeners[key] = &runningListener{Listener: l}
	r.listeners[key].start(ctx, func(ctx context.Context) { r.whileLeased(ctx, key, in.run) })
}

// update switches the running listener from the old routes to the next. It reports false if that takes a restart.
func (l *runningListener) update(old, next []bridge.Route) bool {
	// A renamed channel must hear no tap until it has been given its cards.
	mayBeRenamed := lacksAny(next, old) && lacksAny(old, next)
	updatable, ok := l.Listener.(UpdatableListener)
	return ok && len(next) > 0 && !mayBeRenamed && updatable.Update(next[0].Listener)
}

// lacksAny reports whether one of the others has a name that none of the routes has.
func lacksAny(routes, others []bridge.Route) bool {
	return slices.ContainsFunc(others, func(other bridge.Route) bool {
		return !slices.ContainsFunc(routes, func(r bridge.Route) bool { return r.Name == other.Name })
	})
}
