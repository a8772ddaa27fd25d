package bridge

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

const (
	// closingsKept is how many of the latest closings a node can tell were lost.
	closingsKept = 10_000
	// quotedChars is how much of a question a notification about it quotes.
	quotedChars = 200
)

// closingTable remembers the waits that this node has heard close. A wait never opens
// again, so one of these that is open shows that the store has lost writes, as Redis
// may in a failover.
type closingTable struct {
	mu  sync.Mutex
	ids []string
	// gap is woken when the store may have been replaced.
	gap signal
}

func (t *closingTable) note(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ids = append(t.ids[max(len(t.ids)+1-closingsKept, 0):], id)
}

func (t *closingTable) all() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.ids)
}

func (t *closingTable) forget(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ids = slices.DeleteFunc(t.ids, func(other string) bool { return other == id })
}

// runReopened looks for lost closings after each gap. Their cards say that they are
// settled, so unless people are told, the agent waits on a question that nobody sees.
func (s *Service) runReopened(ctx context.Context) {
	for pause := Forever; sleep(ctx, pause, s.closings.gap); {
		pause = Forever
		if err := s.checkClosings(ctx); err != nil {
			s.warn(ctx, "look for lost answers", err)
			pause = time.Second
		}
	}
}

func (s *Service) checkClosings(ctx context.Context) error {
	// Reading these first keeps a wait that closes meanwhile from counting as lost.
	closed := s.closings.all()
	if len(closed) == 0 {
		return nil
	}
	entries, err := s.store.Range(ctx, Span{Index: indexOpen})
	if err != nil {
		return err
	}
	slices.Sort(closed)
	for _, e := range entries {
		if _, lost := slices.BinarySearch(closed, e.ID); lost {
			if err := s.announceReopened(ctx, e.ID); err != nil && !errors.Is(err, ErrNotFound) {
				return err
			}
			s.closings.forget(e.ID)
		}
	}
	return nil
}

// announceReopened gives a wait's cards their buttons back, and says why, since an edit makes no sound.
func (s *Service) announceReopened(ctx context.Context, id string) error {
	// Every node that heard it close comes here.
	if first, err := s.store.Lease(ctx, "reopened:"+id, s.node, time.Minute); err != nil || !first {
		return err
	}
	w, err := s.update(ctx, id, func(w Wait, _ time.Time) (Wait, error) {
		for channel := range w.Deliveries {
			w = w.redraw(channel)
		}
		return w, nil
	})
	if err != nil || !w.Open() {
		return err
	}
	s.log.Warn("the store has lost how a wait ended, so it is open again", "wait", id)
	_, err = s.put(ctx, Wait{}, s.newNotification(Asker{Project: w.Asker.Project}, "askbridge",
		"The store lost its last moments, and this question is open again. Please answer or cancel it once more: "+
			Head(cmp.Or(w.Question.Text, w.Question.Context), quotedChars)), nil)
	return err
}
