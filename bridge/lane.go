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

// lane is an index of waits by when they are due, and the work that each needs.
type lane struct {
	index string
	// batch is the most entries that work is given at once.
	batch int
	// work takes the entries out of the lane or moves them later. An error pauses the
	// lane, for as long as a ThrottledError says.
	work func(ctx context.Context, due []Entry) error

	resumeAt time.Time
	// stuck holds waits whose work failed. They sit out until retryAt has passed and
	// the lane is idle, so that one bad record holds up no others.
	stuck   map[string]bool
	retryAt time.Time
}

// newLane returns a lane that calls work for each wait, up to parallel at a time.
func (s *Service) newLane(index string, parallel int, work func(ctx context.Context, id string) error) *lane {
	l := &lane{index: index, batch: parallel}
	l.work = func(ctx context.Context, due []Entry) (pause error) {
		var mu sync.Mutex
		var longest time.Duration
		_ = inParallel(due, func(e Entry) error {
			err := work(ctx, e.ID)
			mu.Lock()
			defer mu.Unlock()
			switch throttled, ok := errors.AsType[*ThrottledError](err); {
			case ok && throttled.After > longest:
				pause, longest = throttled, throttled.After
			case !ok && err != nil:
				setIn(&l.stuck, e.ID, true)
				l.retryAt = time.Now().Add(laneRetry)
				s.warn(ctx, "work on wait", err, "lane", index, "wait", e.ID)
			}
			return nil
		})
		return pause
	}
	return l
}

// runLanes works the lanes until ctx ends. A lane gets a turn only while those before
// it have nothing due and are not paused.
func (s *Service) runLanes(ctx context.Context, lanes ...*lane) {
	var indexes []string
	for _, l := range lanes {
		indexes = append(indexes, l.index)
	}
	alarm := s.alarms.add(indexes)
	defer s.alarms.remove(indexes)

	for ctx.Err() == nil {
		alarm.set(time.Time{})
		if idle := s.workNext(ctx, lanes); idle > 0 {
			alarm.set(clock().Add(idle))
			sleep(ctx, idle, alarm.rung)
		}
	}
}

// workNext works one batch of the first lane that has one, or returns how long to rest.
func (s *Service) workNext(ctx context.Context, lanes []*lane) (idle time.Duration) {
	idle = laneSweepEvery
	for _, l := range lanes {
		if pause := time.Until(l.resumeAt); pause > 0 {
			return min(idle, pause)
		}
		due, rest, err := l.due(ctx, s.store)
		if err == nil && len(due) == 0 {
			idle = min(idle, rest)
			continue
		}
		if err == nil {
			err = l.work(ctx, due)
		}
		switch throttled, ok := errors.AsType[*ThrottledError](err); {
		case ok && throttled.Err != nil:
			lanes[0].resumeAt = time.Now().Add(throttled.After) // The service itself has asked for quiet.
		case ok:
			l.resumeAt = time.Now().Add(throttled.After)
		case err != nil:
			s.warn(ctx, "work on lane", err, "lane", l.index)
			l.resumeAt = time.Now().Add(laneRetry)
		}
		return 0
	}
	return idle
}

// due returns the lane's next batch, and how long to rest if there is none.
func (l *lane) due(ctx context.Context, store Store) (due []Entry, rest time.Duration, err error) {
	entries, err := store.Range(ctx, Span{Index: l.index, Limit: l.batch + len(l.stuck)})
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return l.stuck[e.ID] })
	due, rest = splitDue(entries[:min(l.batch, len(entries))], clock())
	if err != nil || len(due) > 0 || len(l.stuck) == 0 {
		return due, rest, err
	}
	if pause := time.Until(l.retryAt); pause > 0 {
		return nil, min(rest, pause), nil
	}
	clear(l.stuck)
	return l.due(ctx, store)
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
