package delivery

import (
	"context"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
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
func (s *Dispatcher) Backlog(ctx context.Context) (b Backlog, err error) {
	now := run.Now()
	if b.OldestOpen, err = s.headAge(ctx, bridge.IndexOpen, now); err != nil {
		return b, err
	}
	if b.Clock, err = s.headAge(ctx, bridge.ClockLane, now); err != nil {
		return b, err
	}
	for _, route := range s.policy.Routes() {
		var lag time.Duration
		for _, lane := range bridge.ChannelLanes(route.Name) {
			for w, err := range s.store.Each(ctx, bridge.Span{Index: lane, Limit: lagSample}) {
				if err != nil {
					return b, err
				}
				lag = max(lag, w.Lag(route.Name, now))
			}
		}
		run.Set(&b.Channels, route.Name, lag)
	}
	return b, nil
}

func (s *Dispatcher) headAge(ctx context.Context, index string, now time.Time) (time.Duration, error) {
	entries, err := s.store.Range(ctx, bridge.Span{Index: index, Limit: 1})
	if len(entries) == 0 {
		return 0, err
	}
	return max(now.Sub(entries[0].At), 0), nil
}
