package delivery

import (
	"maps"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// limiter lets a few messages for each key through at once, and then keeps them ever further apart
// until they let up. It lives in memory, so a restart resets it.
type limiter struct {
	// free is how many go at once.
	free int
	// gap follows the last free message. It doubles with each one after, up to longestGap.
	gap, longestGap time.Duration
	// refill is the silence that gives one message back.
	refill time.Duration

	sent map[string]tally
}

// tally counts a key's recent messages.
type tally struct {
	count int
	last  time.Time
}

// doublings bounds a tally beyond its free messages, so that the limit lifts soon after a long flood.
const doublings = 7

// count returns how many messages count against a key that has been silent until a time.
func (l *limiter) count(key string, silentUntil time.Time) int {
	t := l.sent[key]
	return max(t.count-int(max(silentUntil.Sub(t.last), 0)/l.refill), 0)
}

// next returns when a key may next send. It is zero while the key has free messages.
func (l *limiter) next(key string) time.Time {
	t := l.sent[key]
	if t.count < l.free {
		return time.Time{}
	}
	return t.last.Add(min(l.gap<<(t.count-l.free), l.longestGap))
}

// add counts one message, sent now, against the key of each wait in it. It forgets the keys against which nothing counts any more.
func (l *limiter) add(waits []bridge.Wait, keyOf func(bridge.Wait) string, now time.Time) {
	maps.DeleteFunc(l.sent, func(key string, _ tally) bool { return l.count(key, now.Add(-l.longestGap)) == 0 })
	counted := map[string]bool{}
	for _, w := range waits {
		if key := keyOf(w); !counted[key] {
			counted[key] = true
			run.Set(&l.sent, key, tally{min(l.count(key, w.CreatedAt)+1, l.free+doublings), now})
		}
	}
}

func sourceKey(w bridge.Wait) string { return w.Asker.Source() }

const (
	// burstAfter is how many unanswered questions make a burst.
	burstAfter = 5
	// silentWithin is how soon after a burst's last card the next one comes without a sound.
	silentWithin = 10 * time.Second
)

// burstGuard keeps a loop of questions from flooding a channel. Questions cannot be merged, so those of a
// burst let other agents' go first, then lose their sound, and at last are spaced out. An answer ends the burst.
type burstGuard struct {
	mu    sync.Mutex
	cards limiter
}

// hold puts off a first card that belongs to a burst.
func (g *burstGuard) hold(w bridge.Wait, channel string, now time.Time) bridge.Wait {
	g.mu.Lock()
	defer g.mu.Unlock()
	source := w.Asker.Source()
	if d := w.Deliveries[channel]; !w.Open() || !d.Receipt.Empty() || d.Requested || g.cards.count(source, w.CreatedAt) < burstAfter {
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
	return w.Deliveries[channel].Priority == bridge.PriorityBurst && now.Sub(g.cards.sent[w.Asker.Source()].last) < silentWithin
}

// posted counts w's first card.
func (g *burstGuard) posted(w bridge.Wait, now time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.cards.add([]bridge.Wait{w}, sourceKey, now)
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
