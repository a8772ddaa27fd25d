package archive

import (
	"context"
	"slices"

	"github.com/askbridge/askbridge/bridge"
)

// Reader reads stored waits for one caller. What the caller may not see is not found, and is in no list or count.
type Reader struct {
	archive *Archive
	caller  bridge.Caller
	// Reach also says which agents and log entries the caller may see.
	Reach bridge.Reach
}

// For returns a reader that is limited to what a caller may see, under the policy now in force.
func (ar *Archive) For(c bridge.Caller) Reader {
	return Reader{archive: ar, caller: c, Reach: ar.policy.Policy().Reach(c.Member)}
}

// Sees reports whether the caller may see a wait.
func (r Reader) Sees(w bridge.Wait) bool { return r.caller.Sees(w) && r.Reach.Sees(w) }

// visible removes the waits that the caller may not see.
func (r Reader) visible(waits []bridge.Wait, err error) ([]bridge.Wait, error) {
	return slices.DeleteFunc(waits, func(w bridge.Wait) bool { return !r.Sees(w) }), err
}

// Get returns a wait, open or closed.
func (r Reader) Get(ctx context.Context, id string) (bridge.Wait, error) {
	w, err := r.archive.waits.Get(ctx, id)
	if err == nil && !r.Sees(w) {
		return bridge.Wait{}, bridge.ErrNotFound
	}
	return w, err
}

// OpenWaits returns the open waits, oldest first.
func (r Reader) OpenWaits(ctx context.Context) ([]bridge.Wait, error) {
	return r.visible(r.archive.waits.OpenWaits(ctx))
}

// CountsFor returns how many waits and sessions a caller may know of. With no people, that is all of them.
func (ar *Archive) CountsFor(ctx context.Context, c bridge.Caller) (bridge.Counts, error) {
	r, policy := ar.For(c), ar.policy.Policy()
	if len(policy.People) == 0 || r.Reach.All() && !c.Confined {
		return ar.Counts(ctx)
	}
	open, err := r.OpenWaits(ctx)
	if err != nil {
		return bridge.Counts{}, err
	}
	closed, err := r.History(ctx, Search{Limit: 1})
	sessions := ar.presence.Count(func(session bridge.Caller) bool {
		return r.Sees(bridge.Wait{Asker: policy.Bound(bridge.Asker{Credential: session.Credential})})
	})
	return bridge.Counts{Open: len(open), Closed: closed.Total, Sessions: sessions, Partial: true}, err
}
