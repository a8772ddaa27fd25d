package keys

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// sweepEvery bounds how long an idle request outlives its key when a notice is lost.
const sweepEvery = 10 * time.Second

// Revoke ends a key for good, frees its name and cancels its open waits.
// A person's key may have made invitations, so their unused ones end with it.
func (r *Ring) Revoke(ctx context.Context, key Key, by bridge.Actor) error {
	key, stored, err := r.load(ctx, key.Hash)
	if err != nil || key.Revoked() {
		return err
	}
	if key.Kind == Personal {
		if err := r.dropInvitations(ctx, func(i invitation) bool { return i.By.Person == key.Owner }); err != nil {
			return err
		}
	}
	key.RevokedBy, key.RevokedAt = by.By, run.Now()
	err = r.store.Swap(ctx, []bridge.Swap{
		{Kind: keyKind, Name: key.Hash, Old: stored, New: encode(key)},
		{Kind: nameKind, Name: key.Name, Old: []byte(key.Hash)},
	}, key.entry(EventRevoked, by, key.RevokedAt))
	// Only a revocation changes a key's record, so a conflict means that it is done.
	if err != nil && !errors.Is(err, bridge.ErrConflict) {
		return err
	}
	if r.cancelWaits(ctx, []Key{key}) != nil {
		r.revoked.Wake() // Run tries again.
	}
	return nil
}

// RevokeOwned revokes all of a person's keys, and ends the invitations for them or by them.
func (r *Ring) RevokeOwned(ctx context.Context, person string, by bridge.Actor) error {
	if err := r.dropInvitations(ctx, func(i invitation) bool { return i.Owner == person || i.By.Person == person }); err != nil {
		return err
	}
	live, err := r.List(ctx)
	for _, key := range live {
		if err == nil && key.Owner == person {
			err = r.Revoke(ctx, key, by)
		}
	}
	return err
}

// Recheck is Find for a request that is already under way. If the key has been revoked
// since, the request may have stored a wait too late for Revoke, so Run looks for those again.
func (r *Ring) Recheck(ctx context.Context, hash string) (Key, error) {
	key, err := r.Find(ctx, hash)
	if key.Revoked() {
		r.revoked.Wake()
	}
	return key, err
}

// OnRevoked has f called when this node learns that a key is revoked, until stop is called. f must not block.
func (r *Ring) OnRevoked(hash string, f func()) (stop func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.users[&f] = hash
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.users, &f)
	}
}

// Notice wakes Run when a key may have been revoked.
func (r *Ring) Notice(n bridge.Notice) {
	if n.Missed || slices.ContainsFunc(n.Log, func(e bridge.LogEntry) bool { return e.Type == EventRevoked }) {
		r.revoked.Wake()
	}
}

// Run ends the requests and the waits of revoked keys, until ctx ends. Every node
// does so, since the one that revoked a key may have stopped half way.
func (r *Ring) Run(ctx context.Context) {
	sweep := time.NewTicker(sweepEvery)
	defer sweep.Stop()
	for due := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-r.revoked:
			due = true
		case <-sweep.C:
		}
		if due || len(r.inUse()) > 0 {
			err := r.enforce(ctx, due)
			r.log.WarnIf(ctx, "end what revoked keys have open", err)
			due = due && err != nil
		}
	}
}

func (r *Ring) inUse() map[*func()]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.users)
}

// enforce ends the requests of revoked keys, and with waitsToo their waits.
func (r *Ring) enforce(ctx context.Context, waitsToo bool) error {
	all, err := r.All(ctx)
	revoked := slices.DeleteFunc(all, func(k Key) bool { return !k.Revoked() })
	for f, hash := range r.inUse() {
		if slices.ContainsFunc(revoked, func(k Key) bool { return k.Hash == hash }) {
			(*f)()
		}
	}
	if len(revoked) == 0 || !waitsToo {
		return err
	}
	return r.cancelWaits(ctx, revoked)
}

func (r *Ring) cancelWaits(ctx context.Context, revoked []Key) error {
	by := map[string]bridge.Actor{}
	for _, key := range revoked {
		by[key.Credential()] = bridge.Actor{By: key.RevokedBy, Via: bridge.ViaRevocation}
	}
	_, err := r.store.UpdateAll(ctx, bridge.IndexOpen, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		if actor, ok := by[w.Asker.Credential]; ok {
			return w.Cancel(actor, now)
		}
		return w, nil
	})
	return err
}
