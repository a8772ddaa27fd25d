package chat

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
)

const (
	listeningDocument = "listening"
	// markEvery is how often a listener stores that it is listening, while any wait is open.
	markEvery = 10 * time.Second
	// shortestGap is the shortest gap that people are told of. A restart and a hand-over between nodes take less.
	shortestGap = 30 * time.Second
)

// listeningRecord is stored so that the next listener of an account can find a gap: a time in which none was listening.
type listeningRecord struct {
	// Until is when one was last known to be listening.
	Until time.Time `json:"until"`
	// Untold holds the routes that are still owed a notice, each with the time before which a tap may have been lost.
	Untold map[string]time.Time `json:"untold,omitempty"`
}

// gapWatcher passes a listener's reports to [Conversation.watchGaps].
type gapWatcher struct {
	resumed chan struct{}
	// stop ends the watching, and waits for that.
	stop func()

	mu    sync.Mutex
	state listeningState
}

type listeningState struct {
	// since is when the listener last caught up. It is zero while it is not listening.
	since time.Time
	// deadSince is when a connection that timed out may have died, which is well before that was noticed.
	deadSince time.Time
}

// report notes a listener's health. timeout is how long it gives a silent connection.
func (g *gapWatcher) report(err error, timeout time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch listening := !g.state.since.IsZero(); {
	case err == nil && !listening:
		g.state.since = wallClock()
		select {
		case g.resumed <- struct{}{}:
		default:
		}
	case errors.Is(err, context.DeadlineExceeded) && listening:
		g.state = listeningState{deadSince: wallClock().Add(-timeout)}
	case err != nil && listening:
		g.state = listeningState{}
	}
}

func (g *gapWatcher) current() listeningState {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.state
}

// wallClock drops the monotonic reading, which stands still while a laptop sleeps.
func wallClock() time.Time { return time.Now().Round(0) }

func (c *Conversation) startGapWatcher(ctx context.Context, record listeningRecord) {
	var watching sync.WaitGroup
	ctx, cancel := context.WithCancel(ctx)
	c.gaps.resumed, c.gaps.stop = make(chan struct{}, 1), func() { cancel(); watching.Wait() }
	watching.Go(func() { c.watchGaps(ctx, record) })
}

// watchGaps tells each chat, once the listener has caught up after a gap, which of its cards may have lost a tap.
func (c *Conversation) watchGaps(ctx context.Context, record listeningRecord) {
	ticker := time.NewTicker(markEvery)
	defer ticker.Stop()
	for checked := (time.Time{}); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-c.gaps.resumed:
		}
		state := c.gaps.current()
		resumed := !state.since.Equal(checked)
		switch {
		case state.since.IsZero():
			continue
		case resumed:
			record, checked = c.noteGap(record, state), state.since
		case wallClock().Sub(record.Until) > shortestGap:
			continue // The process has slept. The node now starts the listener afresh, and that run finds the gap.
		default:
			record.Until = wallClock()
		}
		if err := c.keepRecord(ctx, &record, resumed); err != nil && ctx.Err() == nil {
			c.account.Logger.Warn("check for taps that were not heard", "error", err)
		}
	}
}

// noteGap adds the gap that has just ended, if the service may have dropped a tap in it.
func (c *Conversation) noteGap(record listeningRecord, state listeningState) listeningRecord {
	began := record.Until
	if !state.deadSince.IsZero() && state.deadSince.Before(began) {
		began = state.deadSince
	}
	next := listeningRecord{Until: state.since, Untold: map[string]time.Time{}}
	maps.Copy(next.Untold, record.Untold)
	if lostUntil := state.since.Add(-max(c.account.KeepsTaps, shortestGap)); !began.IsZero() && began.Before(lostUntil) {
		for _, r := range c.account.Routes() {
			next.Untold[r.Name] = lostUntil
		}
	}
	return next
}

// keepRecord stores the record, and sends the notices that are due.
func (c *Conversation) keepRecord(ctx context.Context, record *listeningRecord, changed bool) error {
	if open, err := c.in.CountOpen(ctx); err != nil || open+len(record.Untold) == 0 && !changed {
		return err
	}
	var due []Route
	untold := record.Untold
	record.Untold = map[string]time.Time{}
	for _, r := range c.routes(slices.Collect(maps.Keys(untold))...) {
		route, _ := c.in.Route(r.Name)
		r.person, r.reach = route.Plan.Person, c.in.Reach(bridge.Actor{Via: r.Name})
		if now := time.Now(); !c.in.PlanAt(route, now).Quiet.End(now).IsZero() {
			record.Untold[r.Name] = untold[r.Name]
		} else {
			due = append(due, r)
		}
	}
	// Saving first means that a crash loses a notice, and never sends one twice.
	if err := Save(ctx, c.in, listeningDocument, record); err != nil {
		record.Untold = untold
		return err
	}
	var failed error
	for _, r := range due {
		err := c.tellOfGap(ctx, r, untold[r.Name])
		if failed = errors.Join(failed, err); err != nil && !is[*bridge.PermanentError](err) {
			record.Untold[r.Name] = untold[r.Name]
		}
	}
	return failed
}

// tellOfGap lists the route's cards that could be tapped before a time, and that still need a tap there.
func (c *Conversation) tellOfGap(ctx context.Context, r Route, before time.Time) error {
	open, err := c.open(ctx, []Route{r})
	open = slices.DeleteFunc(open, func(t target) bool {
		return len(t.cards()) == 0 || !t.wait.Deliveries[r.Name].SentAt.Before(before) || slices.Contains(t.wait.Quorum.Voters(), r.person)
	})
	if err != nil || len(open) == 0 {
		return err
	}
	_, err = r.Post(ctx, Response{
		Notice: true, At: Address{Chat: open[0].cards()[0].Chat},
		Text: card.Literal(r.Say("chat.gap")+"\n"+list(r, open), 0), Buttons: showButtons(open),
	})
	return err
}
