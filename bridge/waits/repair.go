package waits

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/records"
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
	// missed is woken when notices were lost, so that the store may have been replaced.
	missed run.Signal
}

type ending struct {
	waitID string
	// collectedAt is zero for a closing, and for a collection that was taken back.
	collectedAt time.Time
}

// Notice keeps track of the endings that any node has written.
func (m *Manager) Notice(n bridge.Notice) {
	if n.Missed {
		m.endings.missed.Wake()
	}
	for _, entry := range n.Log {
		m.endings.hear(entry)
	}
}

func (t *endingTable) hear(e bridge.LogEntry) {
	heard := ending{waitID: e.WaitID}
	switch e.Type {
	case bridge.EventCollected:
		heard.collectedAt = e.At
	case bridge.EventResolved, bridge.EventUncollected:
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

// runRepairs looks for lost endings whenever notices have been lost.
func (m *Manager) runRepairs(ctx context.Context) {
	for pause := bridge.Forever; run.Sleep(ctx, pause, m.endings.missed); {
		pause = bridge.Forever
		if err := m.repairEndings(ctx); err != nil {
			m.log.WarnIf(ctx, "look for lost answers", err)
			pause = time.Second
		}
	}
}

func (m *Manager) repairEndings(ctx context.Context) error {
	// Reading these first keeps a wait that ends meanwhile from counting as lost.
	heard := m.endings.latest()
	for batch := range slices.Chunk(slices.Collect(maps.Keys(heard)), records.ReadBatch) {
		waits, err := m.store.Waits(ctx, batch...)
		if err != nil {
			return err
		}
		for _, w := range waits {
			switch at := heard[w.ID].collectedAt; {
			case w.Open():
				err = m.announceReopened(ctx, w.ID)
			case w.Live() && !at.IsZero():
				_, err = m.store.Update(ctx, w.ID, func(w bridge.Wait, _ time.Time) (bridge.Wait, error) { return w.Recollect(at), nil })
			default:
				continue
			}
			if err != nil && !errors.Is(err, bridge.ErrNotFound) {
				return err
			}
			m.endings.forget(w.ID)
		}
	}
	return nil
}

// announceReopened is for a wait whose cards say that it is settled, so that its agent
// would wait on a question that nobody sees. It gives the cards their buttons back, and
// says why, since an edit makes no sound.
func (m *Manager) announceReopened(ctx context.Context, id string) error {
	// Every node that heard it close comes here.
	if first, err := m.store.Lease(ctx, "reopened:"+id, m.presence.Node(), time.Minute); err != nil || !first {
		return err
	}
	w, err := m.store.Update(ctx, id, func(w bridge.Wait, _ time.Time) (bridge.Wait, error) {
		for channel := range w.Deliveries {
			w = w.Redraw(channel)
		}
		return w, nil
	})
	if err != nil || !w.Open() {
		return err
	}
	m.log.Warn("the store has lost how a wait ended, so it is open again", "wait", id)
	_, err = m.store.Create(ctx, bridge.NewNotification(bridge.Asker{Project: w.Asker.Project}, "askbridge",
		"The store lost its last moments, and this question is open again. Please answer or cancel it once more: "+
			bridge.Head(cmp.Or(w.Question.Text, w.Question.Context), quotedChars), m.policy.Routes(), run.Now()), nil)
	return err
}
