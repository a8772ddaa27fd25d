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
	"github.com/askbridge/askbridge/bridge/mask"
	"github.com/askbridge/askbridge/bridge/records"
)

const (
	// closingsKept is how many of the latest closings and collections a node remembers.
	closingsKept = 10_000
	// quotedChars is how much of a question a notification about it quotes.
	quotedChars = 200
)

// closingLog remembers the waits that this node has heard close, or be collected. It
// shows when the store has lost such a write, as Redis may in a failover.
type closingLog struct {
	mu    sync.Mutex
	heard []closing
	// missed is woken when notices were lost, since the store may then have been replaced.
	missed run.Signal
}

type closing struct {
	waitID string
	// collectedAt is zero unless the answer was collected.
	collectedAt time.Time
}

// Notice keeps track of the waits that any node has closed or collected.
func (m *Manager) Notice(n bridge.Notice) {
	if n.Missed {
		m.closings.missed.Wake()
	}
	for _, e := range n.Log {
		switch e.Type {
		case bridge.EventCollected:
			m.closings.add(closing{e.WaitID, e.At})
		case bridge.EventResolved, bridge.EventUncollected:
			m.closings.add(closing{waitID: e.WaitID})
		}
	}
}

func (l *closingLog) add(c closing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.heard = append(l.heard[max(len(l.heard)+1-closingsKept, 0):], c)
}

// latest returns the last collectedAt that was heard for each wait, by id.
func (l *closingLog) latest() map[string]time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	latest := map[string]time.Time{}
	for _, c := range l.heard {
		latest[c.waitID] = c.collectedAt
	}
	return latest
}

func (l *closingLog) forget(waitID string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.heard = slices.DeleteFunc(l.heard, func(c closing) bool { return c.waitID == waitID })
}

// runRepairs checks for lost writes whenever notices have been lost.
func (m *Manager) runRepairs(ctx context.Context) {
	for pause := bridge.Forever; run.Sleep(ctx, pause, m.closings.missed); {
		pause = bridge.Forever
		if err := m.repair(ctx); err != nil {
			m.log.WarnIf(ctx, "look for lost answers", err)
			pause = time.Second
		}
	}
}

func (m *Manager) repair(ctx context.Context) error {
	// Reading these first keeps a wait that ends meanwhile from counting as lost.
	heard := m.closings.latest()
	for batch := range slices.Chunk(slices.Collect(maps.Keys(heard)), records.ReadBatch) {
		waits, err := m.store.Waits(ctx, batch...)
		if err != nil {
			return err
		}
		for _, w := range waits {
			switch at := heard[w.ID]; {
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
			m.closings.forget(w.ID)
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
	// A channel may be kept from seeing the context, and half a secret would not be recognized.
	quoted := w.Question.Text
	mask.Texts(&quoted)
	message := "The store lost its last moments, and this question is open again. Please answer or cancel it once more: " +
		cmp.Or(bridge.Head(quoted, quotedChars), w.ID)
	routes := m.policy.Policy().RoutesFor(w.Audience(), m.policy.Routes())
	notice := bridge.NewNotification(bridge.Asker{Owner: w.Asker.Owner, Project: w.Asker.Project}, "askbridge", message, routes, run.Now())
	notice.Quorum.Approvers, notice.SharedWith = w.Quorum.Approvers, w.SharedWith
	_, err = m.store.Create(ctx, notice, nil)
	return err
}
