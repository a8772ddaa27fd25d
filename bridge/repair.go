package bridge

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	// endingsKept is how many of the latest closings and collections a node can tell were lost.
	endingsKept = 10_000
	// quotedChars is how much of a question a notification about it quotes.
	quotedChars = 200
)

// endingTable remembers the waits that this node has heard close, or be collected. It
// shows when the store has lost such a write, as Redis may in a failover.
type endingTable struct {
	mu    sync.Mutex
	heard []ending
	// gap is woken when the store may have been replaced.
	gap signal
}

type ending struct {
	waitID string
	// collectedAt is zero for a closing, and for a collection that was taken back.
	collectedAt time.Time
}

func (t *endingTable) hear(e LogEntry) {
	heard := ending{waitID: e.WaitID}
	switch e.Type {
	case EventCollected:
		heard.collectedAt = e.At
	case EventResolved, EventUncollected:
	default:
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.heard = append(t.heard[max(len(t.heard)+1-endingsKept, 0):], heard)
}

// latest returns each wait's last ending, by id.
func (t *endingTable) latest() map[string]ending {
	t.mu.Lock()
	defer t.mu.Unlock()
	latest := map[string]ending{}
	for _, e := range t.heard {
		latest[e.waitID] = e
	}
	return latest
}

func (t *endingTable) forget(waitID string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.heard = slices.DeleteFunc(t.heard, func(e ending) bool { return e.waitID == waitID })
}

// runRepairs looks for lost endings after each gap.
func (s *Service) runRepairs(ctx context.Context) {
	for pause := Forever; sleep(ctx, pause, s.endings.gap); {
		pause = Forever
		if err := s.repairEndings(ctx); err != nil {
			s.warn(ctx, "look for lost answers", err)
			pause = time.Second
		}
	}
}

func (s *Service) repairEndings(ctx context.Context) error {
	// Reading these first keeps a wait that ends meanwhile from counting as lost.
	heard := s.endings.latest()
	for batch := range slices.Chunk(slices.Collect(maps.Keys(heard)), readBatch) {
		waits, err := s.read(ctx, batch...)
		if err != nil {
			return err
		}
		for _, w := range waits {
			switch at := heard[w.ID].collectedAt; {
			case w.Open():
				err = s.announceReopened(ctx, w.ID)
			case w.Live() && !at.IsZero():
				_, err = s.update(ctx, w.ID, func(w Wait, _ time.Time) (Wait, error) { return w.recollect(at), nil })
			default:
				continue
			}
			if err != nil && !errors.Is(err, ErrNotFound) {
				return err
			}
			s.endings.forget(w.ID)
		}
	}
	return nil
}

// recollect restores a collection that the store has lost. Without it, the old answer
// would go to the next question with the same text.
func (w Wait) recollect(at time.Time) Wait {
	if slices.ContainsFunc(w.Events, func(e Event) bool { return e.Type == EventUncollected && !e.At.Before(at) }) {
		return w
	}
	return w.collect(w.Call, at)
}

// announceReopened is for a wait whose cards say that it is settled, so that its agent
// would wait on a question that nobody sees. It gives the cards their buttons back, and
// says why, since an edit makes no sound.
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
