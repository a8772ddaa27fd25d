package roster

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// History is an agent with its messages, as an export has it.
type History struct {
	bridge.Agent
	Messages []bridge.Message `json:"messages,omitempty"`
}

// Export yields each agent that is live or went after since, with those of its messages that are queued or were settled
// after since. It goes on after ErrDamaged.
func (r *Roster) Export(ctx context.Context, since time.Time) iter.Seq2[History, error] {
	return func(yield func(History, error) bool) {
		ids, err := r.store.Names(ctx, agentKind)
		if err != nil {
			yield(History{}, err)
			return
		}
		for _, id := range ids {
			var h History
			if h.Agent, err = r.read(ctx, id); err == nil {
				h.Messages, err = r.allMessages(ctx, id)
			}
			h.Messages = slices.DeleteFunc(h.Messages, func(m bridge.Message) bool { return settledBefore(m, since) })
			if errors.Is(err, bridge.ErrNoAgent) || err == nil && goneBefore(h, since) {
				continue
			}
			if !yield(h, err) || err != nil && !errors.Is(err, bridge.ErrDamaged) {
				return
			}
		}
	}
}

func settledBefore(m bridge.Message, t time.Time) bool {
	return m.State != bridge.MessageQueued && m.SettledAt.Before(t)
}

// goneBefore reports whether nothing of an agent is as recent as t. Its earlier messages have been left out of h.
func goneBefore(h History, t time.Time) bool {
	return h.Gone() && h.Since.Before(t) && len(h.Messages) == 0
}

// Import stores an agent unless it is stored already, and those of its messages that are not. It reports
// whether the agent was new. A message that is still queued is marked as repeated, since it may have been delivered after the export.
func (r *Roster) Import(ctx context.Context, h History) (added bool, err error) {
	if err := h.CheckImported(h.Messages); err != nil {
		return false, err
	}
	slices.SortFunc(h.Messages, func(a, b bridge.Message) int { return a.Seq - b.Seq })
	store := func(t *transaction) error {
		old, err := t.agent(ctx, h.ID)
		a := old
		if added = errors.Is(err, bridge.ErrNoAgent); added {
			a, err = h.Agent, t.put(ctx, listedKind, h.ID, true)
			a.Sent, a.Queue = 0, nil
		}
		for _, m := range h.Messages {
			if err == nil {
				a, err = t.importMessage(ctx, a, m)
			}
		}
		if a.Sent = max(a.Sent, h.Sent); err == nil {
			_, err = t.putAgent(ctx, old, a)
		}
		t.log = nil // The log's own import brings the past.
		return err
	}
	err = r.importFiles(ctx, h.Messages, func() error { return r.transact(ctx, store) })
	return added, err
}

func (t *transaction) importMessage(ctx context.Context, a bridge.Agent, m bridge.Message) (bridge.Agent, error) {
	if _, err := t.message(ctx, a.ID, m.ID); !unreadable(err) {
		return a, err
	}
	a.Sent = max(m.Seq, a.Sent+1)
	if m.Seq = a.Sent; m.State == bridge.MessageQueued {
		m.Repeated, a.Queue = true, append(slices.Clip(a.Queue), bridge.QueueEntry{ID: m.ID, Interrupt: m.Interrupt})
	}
	return a, t.put(ctx, messageKind(a.ID), m.ID, m)
}

// runRetention deletes the messages that were settled, and the agents that went, longer ago than the retention period.
func (r *Roster) runRetention(ctx context.Context) {
	for purged := (time.Time{}); ; {
		pause, retention := time.Minute, r.policy.Policy().Retention
		// Each purge reads every agent, so it is rarer than that of waits.
		if every := min(max(retention/4, time.Second), time.Hour); retention > 0 {
			if pause = min(pause, every); time.Since(purged) >= every {
				r.log.WarnIf(ctx, "delete old agents and messages", r.purge(ctx, run.Now().Add(-retention)))
				purged = time.Now()
			}
		}
		if !run.Sleep(ctx, pause, nil) {
			return
		}
	}
}

func (r *Roster) purge(ctx context.Context, cutoff time.Time) error {
	agents, err := r.all(ctx, agentKind, r.read)
	agents = slices.DeleteFunc(agents, func(a bridge.Agent) bool { return a.Sent == 0 && !goneBefore(History{Agent: a}, cutoff) })
	return cmp.Or(err, run.Parallel(agents, func(a bridge.Agent) error {
		return exceptNoAgent(r.transact(ctx, func(t *transaction) error { return r.purgeAgent(ctx, t, a.ID, cutoff) }))
	}))
}

func (r *Roster) purgeAgent(ctx context.Context, t *transaction, agentID string, cutoff time.Time) error {
	a, err := t.agent(ctx, agentID)
	if err != nil {
		return err
	}
	h := History{Agent: a}
	ids, err := t.store.Names(ctx, messageKind(agentID))
	for _, id := range ids {
		switch m, readErr := t.message(ctx, agentID, id); {
		case unreadable(readErr) || readErr == nil && settledBefore(m, cutoff):
			err = cmp.Or(err, r.files.DeleteOwned(ctx, owner(agentID, id)), t.put(ctx, messageKind(agentID), id, nil))
		default:
			h.Messages, err = append(h.Messages, m), cmp.Or(err, readErr)
		}
	}
	if err != nil || !goneBefore(h, cutoff) {
		return err
	}
	return cmp.Or(t.put(ctx, agentKind, agentID, nil), t.put(ctx, listedKind, agentID, nil))
}
