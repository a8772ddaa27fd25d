package delivery

import (
	"maps"
	"time"

	"github.com/askbridge/askbridge/bridge/internal/run"
)

// limit lets a few messages through at once, and then keeps them ever further apart until they let up.
type limit struct {
	// free is how many go at once.
	free int
	// gap follows the last free message. It doubles with each one after, up to longestGap.
	gap, longestGap time.Duration
	// calm is the silence that gives one message back.
	calm time.Duration
}

// limiter applies a limit to each of many keys. It lives in memory, so a restart forgives a flood.
type limiter struct {
	limit
	sent map[string]tally
}

// tally counts a key's recent messages.
type tally struct {
	count int
	last  time.Time
}

// doublings bounds a tally beyond its free messages, so that a long flood is soon forgiven.
const doublings = 7

// count returns how many messages count against a key that has been silent until a time.
func (l *limiter) count(key string, silentUntil time.Time) int {
	t := l.sent[key]
	return max(t.count-int(max(silentUntil.Sub(t.last), 0)/l.calm), 0)
}

// next returns when a key may next send. It is zero while the key has free messages.
func (l *limiter) next(key string) time.Time {
	t := l.sent[key]
	if t.count < l.free {
		return time.Time{}
	}
	return t.last.Add(min(l.gap<<(t.count-l.free), l.longestGap))
}

// add counts a message that was written at one time and sent at another.
func (l *limiter) add(key string, written, sent time.Time) {
	run.Set(&l.sent, key, tally{min(l.count(key, written)+1, l.free+doublings), sent})
}

// prune forgets the keys that have been forgiven in full.
func (l *limiter) prune(now time.Time) {
	maps.DeleteFunc(l.sent, func(key string, _ tally) bool { return l.count(key, now.Add(-l.longestGap)) == 0 })
}
