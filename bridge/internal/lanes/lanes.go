// Package lanes runs the workers of lanes. A lane is a stored index of waits, sorted by when each has work due.
// The clock has one, and each channel has one for each priority.
package lanes

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

const (
	// laneSweepEvery bounds how long a lost notice, or a jump of the wall clock, delays a lane.
	laneSweepEvery = 5 * time.Second
	laneRetry      = time.Second
)

// Runner runs the lanes of one node.
type Runner struct {
	store bridge.Store
	log   *run.Logger

	mu sync.Mutex
	// alarms holds the way to wake each lane, by its index.
	alarms map[string]alarm
}

// alarm wakes one call of Run.
type alarm struct {
	wake run.Signal
	// until is when it wakes by itself. Zero means that it is reading, and may miss any write.
	until time.Time
}

// NewRunner returns a runner. Notice must be told of the store's writes.
func NewRunner(store bridge.Store, log *run.Logger) *Runner {
	return &Runner{store: store, log: log, alarms: map[string]alarm{}}
}

// Notice wakes the lanes that a write has given work to, unless they will be up in time anyway.
func (r *Runner) Notice(n bridge.Notice) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if n.Missed {
		for _, a := range r.alarms {
			a.wake.Wake()
		}
	}
	for _, due := range n.Due {
		if a, ok := r.alarms[due.Lane]; ok && (a.until.IsZero() || due.At.Before(a.until)) {
			a.wake.Wake()
		}
	}
}

func (r *Runner) setAlarm(lanes []*Lane, a alarm) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, l := range lanes {
		r.alarms[l.Index] = a
	}
}

// Lane is an index of waits by when they are due, and the work that each needs.
type Lane struct {
	Index string
	// Batch is the most entries that work is given at once.
	Batch int
	// Work takes the entries out of the lane or moves them later. An error pauses the
	// lane, for as long as a ThrottledError says.
	Work func(ctx context.Context, due []bridge.Entry) error

	resumeAt time.Time
	// failed holds the waits whose work failed. They are skipped until retryAt has passed and
	// the lane is idle, so that one bad record holds up no others.
	failed  map[string]bool
	retryAt time.Time
}

// OneByOne returns a lane that calls work for each wait, up to parallel at a time.
func (r *Runner) OneByOne(index string, parallel int, work func(ctx context.Context, id string) error) *Lane {
	l := &Lane{Index: index, Batch: parallel}
	l.Work = func(ctx context.Context, due []bridge.Entry) (pause error) {
		var mu sync.Mutex
		var longest time.Duration
		_ = run.Parallel(due, func(e bridge.Entry) error {
			err := work(ctx, e.ID)
			mu.Lock()
			defer mu.Unlock()
			switch throttled, ok := errors.AsType[*bridge.ThrottledError](err); {
			case ok && throttled.After > longest:
				pause, longest = throttled, throttled.After
			case !ok && err != nil:
				run.Set(&l.failed, e.ID, true)
				l.retryAt = time.Now().Add(laneRetry)
				r.log.WarnIf(ctx, "work on wait", err, "lane", index, "wait", e.ID)
			}
			return nil
		})
		return pause
	}
	return l
}

// Run works the lanes until ctx ends. A lane gets a turn only while those before
// it have nothing due and are not paused.
func (r *Runner) Run(ctx context.Context, lanes ...*Lane) {
	wake := run.NewSignal()
	for ctx.Err() == nil {
		r.setAlarm(lanes, alarm{wake: wake})
		if idle := r.workNext(ctx, lanes); idle > 0 {
			r.setAlarm(lanes, alarm{wake: wake, until: run.Now().Add(idle)})
			run.Sleep(ctx, idle, wake)
		}
	}
}

// workNext works one batch of the first lane that has one, or returns how long to sleep.
func (r *Runner) workNext(ctx context.Context, lanes []*Lane) (idle time.Duration) {
	idle = laneSweepEvery
	for _, l := range lanes {
		if pause := time.Until(l.resumeAt); pause > 0 {
			return min(idle, pause)
		}
		due, untilDue, err := l.due(ctx, r.store)
		if err == nil && len(due) == 0 {
			idle = min(idle, untilDue)
			continue
		}
		if err == nil {
			err = l.Work(ctx, due)
		}
		switch throttled, ok := errors.AsType[*bridge.ThrottledError](err); {
		case ok && throttled.Err != nil:
			lanes[0].resumeAt = time.Now().Add(throttled.After) // The service itself has asked for quiet.
		case ok:
			l.resumeAt = time.Now().Add(throttled.After)
		case err != nil:
			r.log.WarnIf(ctx, "work on lane", err, "lane", l.Index)
			l.resumeAt = time.Now().Add(laneRetry)
		}
		return 0
	}
	return idle
}

// due returns the lane's next batch, and how long to sleep if there is none.
func (l *Lane) due(ctx context.Context, store bridge.Store) (due []bridge.Entry, idle time.Duration, err error) {
	entries, err := store.Range(ctx, bridge.Span{Index: l.Index, Limit: l.Batch + len(l.failed)})
	entries = slices.DeleteFunc(entries, func(e bridge.Entry) bool { return l.failed[e.ID] })
	due, idle = SplitDue(entries[:min(l.Batch, len(entries))], run.Now())
	if err != nil || len(due) > 0 || len(l.failed) == 0 {
		return due, idle, err
	}
	if pause := time.Until(l.retryAt); pause > 0 {
		return nil, min(idle, pause), nil
	}
	clear(l.failed)
	return l.due(ctx, store)
}

// SplitDue returns the entries that are due, and how long to sleep if there are none.
func SplitDue(entries []bridge.Entry, now time.Time) (due []bridge.Entry, idle time.Duration) {
	for i, e := range entries {
		if e.At.After(now) {
			return entries[:i], min(e.At.Sub(now), laneSweepEvery)
		}
	}
	return entries, laneSweepEvery
}
