package bridge

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

const (
	threadKind = "threads"
	// threadSearch is how many of a thread's first waits are searched for one that a channel has shown.
	threadSearch = 10
)

// Thread groups the waits of one credential and project that share its ID. A caller
// may make up the ID, or have [Service.OpenThread] keep the thread for it.
type Thread struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
}

func (t Thread) check() error {
	if t.ID == "" && t.Title != "" {
		return invalid("thread.id", "is required")
	}
	return checkLines(line{"thread.id", t.ID, MaxLabel}, line{"thread.title", t.Title, MaxLabel})
}

// openThread is the stored record of a thread between OpenThread and CloseThread.
type openThread struct {
	Title    string    `json:"title"`
	Project  string    `json:"project,omitempty"`
	OpenedAt time.Time `json:"openedAt"`
}

// OpenThread stores a thread under a new id. Nobody is told of it before its first question.
func (s *Service) OpenThread(ctx context.Context, from Asker, title string) (Thread, error) {
	id := make([]byte, 8)
	_, _ = rand.Read(id) // It never fails.
	t := Thread{ID: hex.EncodeToString(id), Title: title}
	if err := cmp.Or(t.check(), from.check()); err != nil {
		return Thread{}, err
	}
	record, err := json.Marshal(openThread{Title: title, Project: s.Policy().bound(from).Project, OpenedAt: clock()})
	if err != nil {
		return Thread{}, err
	}
	return t, s.store.Save(ctx, threadKind, digest(from.Credential, t.ID), record)
}

// Thread returns an open thread of the caller's credential, or ErrNotFound.
func (s *Service) Thread(ctx context.Context, c Caller, id string) (Thread, error) {
	t, err := s.loadThread(ctx, digest(c.Credential, id))
	return Thread{ID: id, Title: t.Title}, err
}

// CloseThread cancels an open thread's unanswered questions and forgets it, or returns ErrNotFound.
func (s *Service) CloseThread(ctx context.Context, c Caller, id string, by Actor) error {
	t, err := s.loadThread(ctx, digest(c.Credential, id))
	if err != nil {
		return err
	}
	index := threadIndex(Asker{Credential: c.Credential, Project: t.Project}, id)
	if _, err := s.updateAll(ctx, index, func(w Wait, now time.Time) (Wait, error) { return w.cancel(by, now) }); err != nil {
		return err
	}
	return s.store.Save(ctx, threadKind, digest(c.Credential, id), nil)
}

func (s *Service) loadThread(ctx context.Context, name string) (t openThread, err error) {
	record, err := s.store.Load(ctx, threadKind, name)
	switch {
	case err != nil:
		return t, err
	case record == nil:
		return t, ErrNotFound
	}
	if json.Unmarshal(record, &t) != nil {
		return t, fmt.Errorf("a thread %w", ErrDamaged)
	}
	return t, nil
}

// purgeThreads forgets the threads that were opened before cutoff.
func (s *Service) purgeThreads(ctx context.Context, cutoff time.Time) error {
	names, err := s.store.Names(ctx, threadKind)
	if err != nil {
		return err
	}
	return inParallel(names, func(name string) error {
		t, err := s.loadThread(ctx, name)
		if errors.Is(err, ErrNotFound) || err == nil && t.OpenedAt.After(cutoff) {
			return nil
		}
		if err != nil && !errors.Is(err, ErrDamaged) {
			return err
		}
		return s.store.Save(ctx, threadKind, name, nil)
	})
}

// threadStart returns the receipt of the first message that a channel has for w's
// thread. It is empty when there is none before w.
func (s *Service) threadStart(ctx context.Context, w Wait, channel string) (Receipt, error) {
	if w.Question.Thread.ID == "" {
		return Receipt{}, nil
	}
	first, err := s.list(ctx, Span{Index: threadIndex(w.Asker, w.Question.Thread.ID), Limit: threadSearch})
	for _, earlier := range first {
		if earlier.ID == w.ID {
			break
		}
		if receipt := earlier.Deliveries[channel].Receipt; len(receipt.Refs) > 0 {
			return receipt, nil
		}
	}
	return Receipt{}, err
}
