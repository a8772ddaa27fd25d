package waits

import (
	"context"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
)

// maxBusyIDs bounds the waits that a refusal at the global limit names.
const maxBusyIDs = 20

// limitedIndex names the index that the limit on open waits caps for an asker. Each owner has
// that many to themselves, so that one person's runaway agent cannot keep another's from asking.
func limitedIndex(from bridge.Asker) string {
	if from.Owner != "" {
		return bridge.OwnerIndex(from.Owner)
	}
	return bridge.IndexOpen
}

// unownedCap returns the cap for a wait with no owner. Such waits have no index of their own, so the cap
// is on all open waits: the limit, plus however many are owned.
func (m *Manager) unownedCap(ctx context.Context, policy bridge.Policy) (int, error) {
	total := policy.OpenWaits
	for name := range policy.People {
		owned, err := m.store.Count(ctx, bridge.OwnerIndex(name))
		if err != nil {
			return 0, err
		}
		total += owned
	}
	return total, nil
}

// busy completes and logs a refusal. It names no wait that has another owner.
func (m *Manager) busy(ctx context.Context, w bridge.Wait, index string, refusal *bridge.BusyError) error {
	span := bridge.Span{Index: index}
	if refusal.Scope == bridge.ScopeGlobal {
		span.Limit = maxBusyIDs
	}
	open, err := m.store.List(ctx, span)
	if err != nil {
		return err
	}
	refusal.WaitIDs = []string{}
	for _, other := range open {
		if other.Asker.Owner == w.Asker.Owner {
			refusal.WaitIDs = append(refusal.WaitIDs, other.ID)
		}
	}
	var audience *bridge.Audience
	if w.Asker.Owner != "" {
		audience = &bridge.Audience{Owner: w.Asker.Owner}
	}
	m.events.RecordRefusal(ctx, bridge.LogEntry{Type: bridge.EventBusy, Session: w.Asker.Session, Audience: audience, Data: map[string]any{
		"scope": refusal.Scope, "activeWaitIds": refusal.WaitIDs, "contextLength": utf8.RuneCountInString(w.Question.Context),
	}})
	return refusal
}
