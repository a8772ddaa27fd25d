package waits

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// orphanSearch is how many of the latest waits that ask the same are searched for one whose agent has gone.
const orphanSearch = 20

// attachOrCreate leaves races to the store, which keeps one live wait for each
// match: whoever loses reads again and finds the winner.
func (m *Manager) attachOrCreate(ctx context.Context, r bridge.Request, fresh bridge.Wait) (bridge.Wait, error) {
	policy, session := m.policy.Policy(), bridge.SessionIndex(bridge.Pending, fresh.Asker.Credential, fresh.Asker.Session)
	open := limitedIndex(fresh.Asker)
	caps := map[string]int{open: policy.OpenWaits, session: policy.OpenWaitsPerSession}
	if fresh.Reissuable() {
		if w, err := m.adoptDropped(ctx, r, fresh); !errors.Is(err, bridge.ErrMovedOn) {
			return w, err
		}
	}
	// Most requests repeat nothing, so try the write before any read: the store refuses it if a match is taken.
	// It cannot tell of an orphan to adopt or a round to replace.
	if !fresh.Asker.HasPlace() && fresh.Overtime.Length == 0 && ctx.Err() == nil {
		w, err := m.store.Create(ctx, fresh, caps)
		if _, full := errors.AsType[*bridge.FullError](err); !full {
			return w, err
		}
	}
	for ctx.Err() == nil {
		w, err := m.attach(ctx, r, &fresh)
		if errors.Is(err, bridge.ErrMovedOn) {
			w, err = m.adoptOrphan(ctx, r, fresh)
		}
		if errors.Is(err, bridge.ErrMovedOn) {
			w, err = m.create(ctx, fresh, caps)
		}
		full, isFull := errors.AsType[*bridge.FullError](err)
		switch {
		case !isFull:
			return w, err
		case full.Index == open:
			if fresh.Asker.Owner == "" {
				tried := caps[open]
				if caps[open], err = m.unownedCap(ctx, policy); err != nil {
					return bridge.Wait{}, err
				} else if caps[open] > tried {
					continue
				}
			}
			return bridge.Wait{}, m.busy(ctx, fresh, full.Index, &bridge.BusyError{Scope: bridge.ScopeGlobal, Limit: policy.OpenWaits})
		case full.Index == session:
			return bridge.Wait{}, m.busy(ctx, fresh, full.Index, &bridge.BusyError{Scope: bridge.ScopeSession, Limit: policy.OpenWaitsPerSession})
		}
	}
	return bridge.Wait{}, ctx.Err()
}

// attach joins the request to the wait that has its key or its session, or returns
// ErrMovedOn. It removes from fresh any match that another wait keeps.
func (m *Manager) attach(ctx context.Context, r bridge.Request, fresh *bridge.Wait) (bridge.Wait, error) {
	holders := map[string]string{}
	var free []string
	for _, match := range fresh.Matches {
		switch held, err := m.store.Range(ctx, bridge.Span{Index: match, Limit: 1}); {
		case err != nil:
			return bridge.Wait{}, err
		case len(held) == 0:
			free = append(free, match)
		default:
			holders[match] = held[0].ID
		}
	}
	for _, match := range slices.Clone(fresh.Matches) {
		if holders[match] == "" {
			continue
		}
		w, err := m.store.Update(ctx, holders[match], func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
			if w.Outdated(m.policy.Policy().Grace, now) {
				return w.Retire(), nil
			}
			return w.Repeat(r, *fresh, free, now)
		})
		switch {
		case err == nil && w.Stale:
		case errors.Is(err, bridge.ErrOtherKey), errors.Is(err, bridge.ErrDamaged), errors.Is(err, bridge.ErrNotFound): // A Redis that evicts can leave a match with no wait.
			fresh.Matches = slices.DeleteFunc(fresh.Matches, func(m string) bool { return m == match })
		case !errors.Is(err, bridge.ErrMovedOn):
			return w, err
		}
	}
	return bridge.Wait{}, bridge.ErrMovedOn
}

// adoptOrphan joins the request to a wait that a session in the same place asked and
// left, or returns ErrMovedOn. Once a later wait for the same question has ended there, the earlier
// ones are out of date, so that an old yes cannot overrule a newer no.
func (m *Manager) adoptOrphan(ctx context.Context, r bridge.Request, fresh bridge.Wait) (bridge.Wait, error) {
	if !fresh.Asker.HasPlace() {
		return bridge.Wait{}, bridge.ErrMovedOn
	}
	asked, err := m.store.List(ctx, bridge.Span{Index: bridge.PlaceIndex(fresh.Asker, fresh.Fingerprint), NewestFirst: true, Limit: orphanSearch})
	if err != nil {
		return bridge.Wait{}, err
	}
	if ended := slices.IndexFunc(asked, func(w bridge.Wait) bool { return !w.Live() }); ended >= 0 {
		asked = asked[:ended]
	}
	return m.adoptFirst(ctx, asked, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		if !w.Gone() || w.Outdated(m.policy.Policy().Grace, now) {
			return w, bridge.ErrMovedOn
		}
		return w.Repeat(r, fresh, fresh.Matches, now)
	})
}

// dropNotice is how long a server is given to notice a dropped call, since its repeat can come first.
const dropNotice = 250 * time.Millisecond

// adoptDropped joins the request to a wait whose call was dropped, or returns ErrMovedOn.
//
// Nothing proves that both calls are one agent's. So the wait must still be open, and its
// card is the one that fresh would show: whatever the person says, they say it to this question.
func (m *Manager) adoptDropped(ctx context.Context, r bridge.Request, fresh bridge.Wait) (bridge.Wait, error) {
	for _, pause := range []time.Duration{0, dropNotice} {
		if !run.Sleep(ctx, pause, nil) {
			return bridge.Wait{}, ctx.Err()
		}
		asked, err := m.store.List(ctx, bridge.Span{Index: bridge.ReissueIndex(fresh), NewestFirst: true, Limit: orphanSearch})
		if len(asked) == 0 {
			return bridge.Wait{}, cmp.Or(err, bridge.ErrMovedOn)
		}
		w, err := m.adoptFirst(ctx, asked, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
			if !w.Reissuable() || !w.Gone() {
				return w, bridge.ErrMovedOn
			}
			return w.Repeat(r, fresh, nil, now)
		})
		if !errors.Is(err, bridge.ErrMovedOn) {
			return w, err
		}
	}
	return bridge.Wait{}, bridge.ErrMovedOn
}

// adoptFirst returns the first of the waits that adopt accepts, or ErrMovedOn.
func (m *Manager) adoptFirst(ctx context.Context, waits []bridge.Wait, adopt bridge.Transition) (bridge.Wait, error) {
	for _, w := range waits {
		if err := m.presence.CheckNode(ctx, w); err != nil {
			return bridge.Wait{}, err
		}
		w, err := m.store.Update(ctx, w.ID, adopt)
		if !errors.Is(err, bridge.ErrMovedOn) && !errors.Is(err, bridge.ErrOtherKey) && !errors.Is(err, bridge.ErrNotFound) {
			return w, err
		}
	}
	return bridge.Wait{}, bridge.ErrMovedOn
}
