package delivery

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// healthKind holds the latest health of each sender and listener, so that every node can show it.
const healthKind = "health"

// ChannelState is what has been observed of a channel since it last started.
type ChannelState string

// The states of a channel.
const (
	// ChannelOK means that its last send worked, and that its listener, if it has one, is connected.
	ChannelOK ChannelState = "ok"
	// ChannelFailing means that its last send failed, or that its listener is down.
	ChannelFailing ChannelState = "failing"
	// ChannelUnknown means that nothing has failed, but that it has yet to send or to connect.
	ChannelUnknown ChannelState = "unknown"
)

// ChannelHealth says how a channel is doing.
type ChannelHealth struct {
	Name, Type, Source, Hint string
	State                    ChannelState
	// LastError stays after the channel has recovered.
	LastError   string
	LastErrorAt time.Time
	// Queued counts the waits that the channel has yet to show, and QueuedNotifications the notifications among them.
	Queued, QueuedNotifications int
	// QuietUntil is set during its quiet hours.
	QuietUntil time.Time
	// OnlyAway and Program are as in its route.
	OnlyAway, Program bool
}

type healthRecord struct {
	Down  bool      `json:"down,omitempty"`
	Error string    `json:"error,omitempty"`
	At    time.Time `json:"at,omitzero"`
	// UpSince is zero until the part has been seen to work.
	UpSince time.Time `json:"upSince,omitzero"`
}

// Channels returns the health of each channel that this node serves.
func (s *Dispatcher) Channels(ctx context.Context) (all []ChannelHealth, err error) {
	for _, route := range s.policy.Routes() {
		h := ChannelHealth{Name: route.Name, Type: route.Type, Source: route.Source, Hint: route.Hint, State: ChannelOK}
		h.QuietUntil, h.OnlyAway, h.Program = s.policy.PlanAt(route, run.Now()).Quiet.End(run.Now()), route.Plan.OnlyAway, route.Program
		var worst healthRecord
		for _, key := range healthKeys(route) {
			record, err := s.loadHealth(ctx, key)
			if err != nil {
				return nil, err
			}
			if record.Down && !worst.Down || record.Down == worst.Down && record.At.After(worst.At) {
				worst = record
			}
			if !s.seenWorking(record) {
				h.State = ChannelUnknown
			}
		}
		if h.LastError, h.LastErrorAt = worst.Error, worst.At; worst.Down {
			h.State = ChannelFailing
		}
		for _, lane := range bridge.ChannelLanes(route.Name) {
			queued, err := s.store.Count(ctx, lane)
			if err != nil {
				return nil, err
			}
			if h.Queued += queued; lane == bridge.PriorityNotification.Lane(route.Name) {
				h.QueuedNotifications = queued
			}
		}
		all = append(all, h)
	}
	return all, nil
}

// seenWorking reports whether a part has been seen to work. A record from before this node started
// does not count at first: it may be a dead node's, and is reset only once that node's lease has run out.
func (s *Dispatcher) seenWorking(record healthRecord) bool {
	mayBeStale := record.UpSince.Before(s.started.Truncate(time.Microsecond)) && time.Since(s.started) < bridge.LeaseTTL+bridge.LeaseRenewal
	return !record.UpSince.IsZero() && !mayBeStale
}

// healthKeys names the parts of a route that can fail: its sender, and its listener.
func healthKeys(r bridge.Route) []string {
	if r.Listener == nil {
		return []string{bridge.ChannelLane(r.Name)}
	}
	return []string{bridge.ChannelLane(r.Name), listenerKey(r.Listener)}
}

func (s *Dispatcher) loadHealth(ctx context.Context, key string) (record healthRecord, err error) {
	data, err := s.store.Load(ctx, healthKind, key)
	if err == nil && data != nil {
		err = json.Unmarshal(data, &record)
	}
	return record, err
}

// reporter stores and logs the health of one sender or listener when it changes.
type reporter struct {
	*Dispatcher
	key string

	mu     sync.Mutex
	record healthRecord
	saved  bool
	// failures counts those in a row. working is set once no outage is on record.
	failures int
	working  bool
}

// startReporter forgets what was observed of a part before it started, except an error that it had not got over.
func (s *Dispatcher) startReporter(ctx context.Context, key string) *reporter {
	r := &reporter{Dispatcher: s, key: key}
	if last, _ := s.loadHealth(ctx, key); last.Down { // One that cannot be read is replaced.
		r.record = healthRecord{Error: last.Error, At: last.At}
	}
	r.save(ctx)
	return r
}

func (r *reporter) report(ctx context.Context, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case ctx.Err() != nil:
		return
	case err != nil && (!r.record.Down || r.record.Error != err.Error()):
		r.record, r.saved = healthRecord{Down: true, Error: err.Error(), At: run.Now()}, false
		r.log.Warn("channel is failing", "part", r.key, "error", err)
	case err == nil && r.record.UpSince.IsZero():
		if r.record.Down {
			r.log.Info("channel has recovered", "part", r.key)
		}
		r.record.Down, r.record.UpSince, r.saved = false, run.Now(), false
	}
	if !r.saved {
		r.save(ctx)
	}

	_, permanent := errors.AsType[*bridge.PermanentError](err)
	switch r.failures++; {
	case err == nil:
		if r.failures = 0; !r.working {
			r.working = r.endOutage(ctx, r.key) == nil
		}
	case permanent || r.failures >= bridge.FailuresUntilDown:
		r.working = false
		r.log.WarnIf(ctx, "announce an outage", r.announceOutage(ctx, r.key, err), "part", r.key)
	}
}

func (r *reporter) save(ctx context.Context) {
	data, _ := json.Marshal(r.record) // plain fields cannot fail
	err := r.store.Save(ctx, healthKind, r.key, data)
	r.log.WarnIf(ctx, "save channel health", err, "part", r.key)
	r.saved = err == nil
}

// lagSample is how many waits at the head of a channel's lane are read to measure its lag.
const lagSample = 16

// Backlog says how far behind things are. It is read from the store, so every node gives the same.
type Backlog struct {
	// OldestOpen is the age of the oldest open wait.
	OldestOpen time.Duration
	// Clock is how long the most overdue wait should have been closed.
	Clock time.Duration
	// Channels holds how long the changes at the head of each channel's lanes have waited.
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
