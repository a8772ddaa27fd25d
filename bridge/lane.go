package bridge

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

const (
	// laneSweepEvery bounds how long a lost notice, or a jump of the wall clock, delays a lane.
	laneSweepEvery = 5 * time.Second
	laneRetry      = time.Second
)

// runLane calls work for each wait of a lane when it is due, up to parallel at a
// time, until ctx ends. work takes the wait out of the lane or moves it later. It
// may return a ThrottledError to pause the lane.
func (s *Service) runLane(ctx context.Context, lane string, parallel int, work func(ctx context.Context, id string) error) {
	alarm := s.alarms.add(lane)
	defer s.alarms.remove(lane)
	// stuck holds waits whose work failed. They sit out until the lane is idle, so
	// that one bad record holds up no others.
	stuck := map[string]bool{}

	for ctx.Err() == nil {
		alarm.set(time.Time{})
		entries, err := s.store.Range(ctx, Span{Index: lane, Limit: parallel + len(stuck)})
		s.warn(ctx, "read lane", err, "lane", lane)
		entries = slices.DeleteFunc(entries, func(e Entry) bool { return stuck[e.ID] })
		due, idle := splitDue(entries[:min(parallel, len(entries))], clock())
		if len(due) == 0 {
			if err != nil || len(stuck) > 0 {
				idle = min(idle, laneRetry)
			}
			clear(stuck)
			alarm.set(clock().Add(idle))
			sleep(ctx, idle, alarm.rung)
			continue
		}

		var mu sync.Mutex
		var pause time.Duration
		_ = inParallel(due, func(e Entry) error {
			err := work(ctx, e.ID)
			mu.Lock()
			defer mu.Unlock()
			if throttled, ok := errors.AsType[*ThrottledError](err); ok {
				pause = max(pause, throttled.After)
			} else if err != nil {
				stuck[e.ID] = true
				s.warn(ctx, "work on wait", err, "lane", lane, "wait", e.ID)
			}
			return nil
		})
		if pause > 0 {
			sleep(ctx, pause, nil)
		}
	}
}

// splitDue returns the entries that are due, and how long to rest if there are none.
func splitDue(entries []Entry, now time.Time) (due []Entry, idle time.Duration) {
	for i, e := range entries {
		if e.At.After(now) {
			return entries[:i], min(e.At.Sub(now), laneSweepEvery)
		}
	}
	return entries, laneSweepEvery
}
