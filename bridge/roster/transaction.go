package roster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/policy"
)

// transaction gathers reads and writes of documents. It is stored only if nothing that it read has changed since.
type transaction struct {
	store  bridge.Store
	policy *policy.Holder
	now    time.Time
	swaps  map[string]*bridge.Swap
	log    []bridge.LogEntry
}

func (r *Roster) begin() *transaction {
	return &transaction{store: r.store, policy: r.policy, now: run.Now(), swaps: map[string]*bridge.Swap{}}
}

// transact runs f until its writes are stored. A write whose reply was lost looks like a conflict,
// so f must find nothing more to do when it is run after its own success.
func (r *Roster) transact(ctx context.Context, f func(*transaction) error) error {
	for {
		t := r.begin()
		if err := f(t); err != nil {
			return err
		}
		var swaps []bridge.Swap
		var written bridge.Notice
		for key, s := range t.swaps {
			if swaps = append(swaps, *s); !bytes.Equal(s.Old, s.New) {
				written.Documents = append(written.Documents, key)
			}
		}
		if len(written.Documents) == 0 {
			return nil
		}
		// A caller that hangs up must not leave it in doubt whether the write was made.
		err := r.store.Swap(context.WithoutCancel(ctx), swaps, t.log...)
		if r.Notice(written); !errors.Is(err, bridge.ErrConflict) {
			return err
		}
	}
}

// record logs entries about an agent, for those whom it concerns.
func (t *transaction) record(a bridge.Agent, entries ...bridge.LogEntry) {
	for _, e := range entries {
		e.Audience = new(t.policy.Policy().AgentAudience(a))
		t.log = append(t.log, e)
	}
}

func (t *transaction) document(ctx context.Context, kind, name string) (*bridge.Swap, error) {
	key := bridge.DocumentKey(kind, name)
	if t.swaps[key] == nil {
		value, err := t.store.Load(ctx, kind, name)
		if err != nil {
			return nil, err
		}
		t.swaps[key] = &bridge.Swap{Kind: kind, Name: name, Old: value, New: value}
	}
	return t.swaps[key], nil
}

// get decodes a document, and reports whether there is one.
func (t *transaction) get(ctx context.Context, kind, name string, into any) (found bool, err error) {
	s, err := t.document(ctx, kind, name)
	if err != nil || len(s.New) == 0 {
		return false, err
	}
	if json.Unmarshal(s.New, into) != nil {
		return false, fmt.Errorf("%s %w, because it is damaged", bridge.DocumentKey(kind, name), bridge.ErrDamaged)
	}
	return true, nil
}

// put sets a document. Nil deletes it.
func (t *transaction) put(ctx context.Context, kind, name string, value any) error {
	s, err := t.document(ctx, kind, name)
	if err != nil {
		return err
	}
	if s.New = nil; value != nil {
		s.New, err = json.Marshal(value)
	}
	return err
}

func (t *transaction) agent(ctx context.Context, id string) (a bridge.Agent, err error) {
	found, err := t.get(ctx, agentKind, id, &a)
	switch {
	case err != nil:
		return bridge.Agent{}, err
	case !found:
		return a, bridge.ErrNoAgent
	}
	return a, nil
}

// putAgent writes an agent with all that follows from its change: its name, its place in the list,
// the messages that can no longer reach it, and the log.
func (t *transaction) putAgent(ctx context.Context, old, a bridge.Agent) (_ bridge.Agent, err error) {
	if a, err = t.holdName(ctx, old, a); err != nil {
		return a, err
	}
	if !a.Gone() && (old.ID == "" || old.Gone()) {
		a.JoinedAt = t.now
		if err := t.put(ctx, listedKind, a.ID, true); err != nil {
			return a, err
		}
	}
	t.record(a, a.EventsSince(old, t.now)...)
	if a, err = t.giveUpMessages(ctx, a, a.Refuses); err != nil {
		return a, err
	}
	return a, t.put(ctx, agentKind, a.ID, a)
}

// giveUpMessages settles as undeliverable each queued message for which why gives a reason.
func (t *transaction) giveUpMessages(ctx context.Context, a bridge.Agent, why func(bridge.QueueEntry) string) (_ bridge.Agent, err error) {
	for _, entry := range a.Queue {
		if reason := why(entry); reason != "" {
			if a, err = t.settle(ctx, a, entry.ID, bridge.MessageUndeliverable, reason); err != nil {
				return a, err
			}
		}
	}
	return a, nil
}

// message returns one of an agent's messages, or ErrNotFound.
func (t *transaction) message(ctx context.Context, agentID, id string) (m bridge.Message, err error) {
	found, err := t.get(ctx, messageKind(agentID), id, &m)
	if err == nil && !found {
		err = bridge.ErrNotFound
	}
	return m, err
}

// settle takes a message out of the agent's queue, and records what became of it.
func (t *transaction) settle(ctx context.Context, a bridge.Agent, id string, state bridge.MessageState, reason string) (bridge.Agent, error) {
	old, err := t.message(ctx, a.ID, id)
	if unreadable(err) {
		return a.Dequeue(id), nil
	}
	m := old.Settle(state, reason, t.now)
	if err != nil || m.State == old.State {
		return a, err
	}
	t.record(a, a.Describe(m, t.now))
	return a.Dequeue(id), t.put(ctx, messageKind(a.ID), id, m)
}

// unreadable reports whether err concerns one message, and should not hold up the others.
func unreadable(err error) bool {
	return errors.Is(err, bridge.ErrNotFound) || errors.Is(err, bridge.ErrDamaged)
}
