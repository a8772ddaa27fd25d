package waits

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

const threadKind = "threads"

// openThread is the stored record of a thread between OpenThread and CloseThread.
type openThread struct {
	Title    string    `json:"title"`
	Project  string    `json:"project,omitempty"`
	OpenedAt time.Time `json:"openedAt"`
}

// OpenThread stores a thread under a new id. Nobody is told of it before its first question.
func (m *Manager) OpenThread(ctx context.Context, from bridge.Asker, title string) (bridge.Thread, error) {
	id := make([]byte, 8)
	_, _ = rand.Read(id) // It never fails.
	t := bridge.Thread{ID: hex.EncodeToString(id), Title: title}
	if err := cmp.Or(t.Check(), from.Check()); err != nil {
		return bridge.Thread{}, err
	}
	record, err := json.Marshal(openThread{Title: title, Project: m.policy.Policy().Bound(from).Project, OpenedAt: run.Now()})
	if err != nil {
		return bridge.Thread{}, err
	}
	return t, m.store.Save(ctx, threadKind, bridge.Digest(from.Credential, t.ID), record)
}

// Thread returns an open thread of the caller's credential, or ErrNotFound.
func (m *Manager) Thread(ctx context.Context, c bridge.Caller, id string) (bridge.Thread, error) {
	t, err := m.loadThread(ctx, bridge.Digest(c.Credential, id))
	return bridge.Thread{ID: id, Title: t.Title}, err
}

// CloseThread cancels an open thread's unanswered questions and forgets it, or returns ErrNotFound.
func (m *Manager) CloseThread(ctx context.Context, c bridge.Caller, id string, by bridge.Actor) error {
	t, err := m.loadThread(ctx, bridge.Digest(c.Credential, id))
	if err != nil {
		return err
	}
	index := bridge.ThreadIndex(bridge.Asker{Credential: c.Credential, Project: t.Project}, id)
	if _, err := m.store.UpdateAll(ctx, index, func(w bridge.Wait, now time.Time) (bridge.Wait, error) { return w.Cancel(by, now) }); err != nil {
		return err
	}
	return m.store.Save(ctx, threadKind, bridge.Digest(c.Credential, id), nil)
}

func (m *Manager) loadThread(ctx context.Context, name string) (t openThread, err error) {
	record, err := m.store.Load(ctx, threadKind, name)
	switch {
	case err != nil:
		return t, err
	case record == nil:
		return t, bridge.ErrNotFound
	}
	if json.Unmarshal(record, &t) != nil {
		return t, fmt.Errorf("a thread %w", bridge.ErrDamaged)
	}
	return t, nil
}

// PurgeThreads forgets the threads that were opened before cutoff.
func (m *Manager) PurgeThreads(ctx context.Context, cutoff time.Time) error {
	names, err := m.store.Names(ctx, threadKind)
	if err != nil {
		return err
	}
	return run.Parallel(names, func(name string) error {
		t, err := m.loadThread(ctx, name)
		if errors.Is(err, bridge.ErrNotFound) || err == nil && t.OpenedAt.After(cutoff) {
			return nil
		}
		if err != nil && !errors.Is(err, bridge.ErrDamaged) {
			return err
		}
		return m.store.Save(ctx, threadKind, name, nil)
	})
}
