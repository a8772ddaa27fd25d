package channels

import (
	"context"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/askbridge/askbridge/bridge"
)

// Bounds on a pause that a service asks for. The lower keeps a lane from spinning,
// and the upper keeps one wrong header from silencing a channel for days.
const (
	minRetryAfter = time.Second
	maxRetryAfter = time.Hour
)

const maxBackoff = 30 * time.Second

// Pacer keeps a channel within a service's rate without sleeping. It is safe for concurrent use.
type Pacer struct {
	limiter *rate.Limiter
	// shared, if set, must have a turn free too.
	shared *Pacer
}

// NewPacer allows perMinute requests a minute, and burst of them at once. Zero a minute is no limit.
func NewPacer(perMinute, burst int) *Pacer {
	limit := rate.Inf
	if perMinute > 0 {
		limit = rate.Limit(perMinute) / 60
	}
	return &Pacer{limiter: rate.NewLimiter(limit, max(burst, 1))}
}

// Within returns p's pace, held also to a rate that it shares with other channels.
func (p *Pacer) Within(shared *Pacer) *Pacer { return &Pacer{p.limiter, shared} }

// Take uses up a turn. When there is none, it returns a [bridge.ThrottledError] that
// counts as no failure, for Sync to return with the receipt that it has reached.
func (p *Pacer) Take() error {
	now := time.Now()
	if p.shared != nil && p.limiter.TokensAt(now) >= 1 {
		if err := p.shared.Take(); err != nil {
			return err
		}
	}
	if p.limiter.AllowN(now, 1) {
		return nil
	}
	seconds := (1 - p.limiter.TokensAt(now)) / float64(p.limiter.Limit())
	return &bridge.ThrottledError{After: time.Duration(seconds*float64(time.Second)) + time.Millisecond}
}

// Spare implements [bridge.Route.Spare]. A notification and its file take two turns, and one
// must be left for a question. So it waits until three are free, or half of a larger burst.
func (p *Pacer) Spare() time.Duration {
	burst := p.limiter.Burst()
	missing := float64(min(max(3, burst/2), burst)) - p.limiter.Tokens()
	if missing <= 0 || p.limiter.Limit() == rate.Inf {
		return 0
	}
	return time.Duration(missing/float64(p.limiter.Limit())*float64(time.Second)) + time.Millisecond
}

// RetryAfter reads the value of a Retry-After header, in seconds or as a date, and
// returns a pause of between a second and an hour. ok is false if it is neither.
func RetryAfter(value string, now time.Time) (pause time.Duration, ok bool) {
	value = strings.TrimSpace(value)
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		pause = time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	} else if date, err := http.ParseTime(value); err == nil {
		pause = date.Sub(now)
	} else {
		return 0, false
	}
	return min(max(pause, minRetryAfter), maxRetryAfter), true
}

// Backoff returns the pause after the nth failure in a row: between half of a ceiling
// and all of it. The ceiling starts at first, and doubles up to 30 seconds.
func Backoff(first time.Duration, n int) time.Duration {
	ceiling := min(first<<min(n-1, 16), maxBackoff)
	return ceiling/2 + rand.N(ceiling/2)
}

// Sleep reports whether d passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
