package delivery

import (
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

const (
	// burstAfter is how many unanswered questions make a burst.
	burstAfter = 5
	// sameSound is how soon after a burst's last card the next one comes without a sound.
	sameSound = 10 * time.Second
)

// burstGuard keeps a loop of questions from flooding a channel. Questions cannot be merged, so those of a
// burst let other agents' go first, then lose their sound, and at last are spaced out. An answer ends the burst.
type burstGuard struct {
	mu    sync.Mutex
	cards limiter
}

func newBurstGuard() *burstGuard {
	return &burstGuard{cards: limiter{limit: limit{free: 20, gap: sameSound, longestGap: 5 * time.Minute, calm: time.Minute}}}
}

// hold puts off a first card that belongs to a burst.
func (g *burstGuard) hold(w bridge.Wait, channel string, now time.Time) bridge.Wait {
	g.mu.Lock()
	defer g.mu.Unlock()
	source := w.Asker.Source()
	if !w.Open() || !w.Deliveries[channel].Receipt.Empty() || g.cards.count(source, w.CreatedAt) < burstAfter {
		return w
	}
	if next := g.cards.next(source); next.After(now) {
		w = w.Postpone(channel, next)
	}
	return w.Prioritize(channel, bridge.PriorityBurst)
}

// silences reports whether w's first card should make no sound.
func (g *burstGuard) silences(w bridge.Wait, channel string, now time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return w.Deliveries[channel].Priority == bridge.PriorityBurst && now.Sub(g.cards.sent[w.Asker.Source()].last) < sameSound
}

// posted counts w's first card.
func (g *burstGuard) posted(w bridge.Wait, now time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.cards.prune(now)
	g.cards.add(w.Asker.Source(), w.CreatedAt, now)
}

// endedBy ends the burst of w's agent if a person has dealt with w, and reports whether cards may have been held.
func (g *burstGuard) endedBy(w bridge.Wait) (held bool) {
	if w.Status != bridge.Answered && w.AtDesk == "" {
		return false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	held = !g.cards.next(w.Asker.Source()).IsZero()
	delete(g.cards.sent, w.Asker.Source())
	return held
}
