package bridge

import (
	"context"
	"slices"
	"time"
)

// lagSample is how many waits at the head of a channel's lane are read to measure its lag.
const lagSample = 16

// Backlog says how far behind things are. It is read from the store, so every node gives the same.
type Backlog struct {
	// OldestOpen is the age of the oldest open wait.
	OldestOpen time.Duration
	// Clock is how long the most overdue wait should have been closed.
	Clock time.Duration
	// Channels holds how long each channel has owed a change at the head of its lanes.
	Channels map[string]time.Duration
}

// Backlog measures the open waits, the clock and each channel that this node serves.
func (s *Service) Backlog(ctx context.Context) (b Backlog, err error) {
	now := clock()
	if b.OldestOpen, err = s.headAge(ctx, indexOpen, now); err != nil {
		return b, err
	}
	if b.Clock, err = s.headAge(ctx, clockLane, now); err != nil {
		return b, err
	}
	for _, route := range s.Routes() {
		var lag time.Duration
		for _, lane := range channelLanes(route.Name) {
			for w, err := range s.each(ctx, Span{Index: lane, Limit: lagSample}) {
				if err != nil {
					return b, err
				}
				lag = max(lag, w.lag(route.Name, now))
			}
		}
		setIn(&b.Channels, route.Name, lag)
	}
	return b, nil
}

func (s *Service) headAge(ctx context.Context, index string, now time.Time) (time.Duration, error) {
	entries, err := s.store.Range(ctx, Span{Index: index, Limit: 1})
	if len(entries) == 0 {
		return 0, err
	}
	return max(now.Sub(entries[0].At), 0), nil
}

// lag returns how long a channel has owed the wait's latest change. A retry that is
// resting counts, and a delivery that is held back on purpose does not.
func (w Wait) lag(channel string, now time.Time) time.Duration {
	d := w.Deliveries[channel]
	due := w.due(d)
	switch {
	case due.IsZero():
		return 0
	case d.Failures > 0:
		return now.Sub(d.FailingSince)
	}
	// The lane sorts by a wait's age, which says nothing of when it changed.
	changed := slices.MaxFunc([]time.Time{due, w.Events[len(w.Events)-1].At}, time.Time.Compare)
	return max(now.Sub(changed), 0)
}
