package waits

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/records"
)

// AskedKeyless reports whether there is such a wait, and the server had no keys when it was asked.
func (m *Manager) AskedKeyless(ctx context.Context, id string) (bool, error) {
	w, err := m.store.Wait(ctx, id)
	if errors.Is(err, bridge.ErrNotFound) {
		return false, nil
	}
	return w.Keyless, err
}

// Find returns the wait whose receipt on a channel has the given ref.
func (m *Manager) Find(ctx context.Context, channel, ref string) (bridge.Wait, error) {
	return records.First(m.store.List(ctx, bridge.Span{Index: bridge.RefIndex(channel, ref), NewestFirst: true, Limit: 1}))
}

// OpenWaits returns the open waits, oldest first.
func (m *Manager) OpenWaits(ctx context.Context) ([]bridge.Wait, error) {
	waits, err := m.store.List(ctx, bridge.Span{Index: bridge.IndexOpen})
	return slices.DeleteFunc(waits, func(w bridge.Wait) bool { return !w.Open() }), err
}

// ClosedSince returns the waits that closed at or after t, and then the notifications since t.
// Each come newest first, from among the latest 1,000.
func (m *Manager) ClosedSince(ctx context.Context, t time.Time) ([]bridge.Wait, error) {
	var entries []bridge.Entry
	for _, index := range []string{bridge.IndexClosed, bridge.IndexNotified} {
		latest, err := m.store.Range(ctx, bridge.Span{Index: index, NewestFirst: true, Limit: records.RecentLimit})
		if err != nil {
			return nil, err
		}
		entries = append(entries, latest...)
	}
	if entries = slices.DeleteFunc(entries, func(e bridge.Entry) bool { return e.At.Before(t) }); len(entries) == 0 {
		return nil, nil
	}
	return m.store.Waits(ctx, records.IDs(entries)...)
}

// Search returns the latest closed waits in reach that match q, newest first: at most [records.RecentLimit] of them.
func (m *Manager) Search(ctx context.Context, q bridge.Query, in bridge.Reach) ([]bridge.Wait, error) {
	ids, _, err := m.store.Matching(ctx, bridge.IndexClosed, bridge.Filter{Query: q, Reach: in}, records.RecentLimit)
	if err != nil {
		return nil, err
	}
	return m.store.Waits(ctx, ids[:min(len(ids), records.RecentLimit)]...)
}

// Get returns a wait, open or closed.
func (m *Manager) Get(ctx context.Context, id string) (bridge.Wait, error) {
	return m.store.Wait(ctx, id)
}

// OpenLink returns the wait that a reply link's token is for, and the right that it gives.
// Any token that [bridge.Wait.Token] did not make gets ErrNotFound, and so does one whose channel may no longer show the wait.
func (m *Manager) OpenLink(ctx context.Context, token string) (bridge.Wait, bridge.Link, error) {
	id, _, _ := strings.Cut(token, ".")
	w, err := m.store.Wait(ctx, id)
	if link, ok := w.Link(token); ok && m.policy.Opens(link, w) {
		return w, link, nil
	}
	return bridge.Wait{}, bridge.Link{}, cmp.Or(err, bridge.ErrNotFound)
}
