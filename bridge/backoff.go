package bridge

import "time"

const (
	firstRetry = time.Second
	// Retries stay close together for the first hour, while someone may be waiting
	// for the card, and spread out after it.
	eagerPeriod  = time.Hour
	eagerBackoff = 30 * time.Second
	lateBackoff  = 5 * time.Minute
	giveUpAfter  = 24 * time.Hour
)

// Backoff returns the pause after the nth failure in a row, between half of a
// doubling ceiling and all of it.
func Backoff(n int, failing time.Duration, jitter float64) time.Duration {
	ceiling := eagerBackoff
	if failing >= eagerPeriod {
		ceiling = lateBackoff
	}
	d := min(firstRetry<<min(n-1, 16), ceiling)
	return (d/2 + time.Duration(jitter*float64(d/2))).Truncate(time.Millisecond)
}
