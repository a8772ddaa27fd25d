package delivery

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/records"
)

const (
	// mergeBatch is the most notifications in one summary.
	mergeBatch = 10_000
	// gatherTime is the pause after each message, in which a burst can gather.
	gatherTime = time.Second
	// lateAfter is the delay from which even a lone notification is shown with its time.
	lateAfter = time.Minute
	// writesPerTurn is how many notifications are marked before a question can go again.
	writesPerTurn = 256
)

// merger works the notification lane of a channel that people read. All that is due goes as one message, so whatever holds
// notifications back also merges them: an outage, quiet hours or one of the limits here.
type merger struct {
	*sender
	// These limit the messages of the whole channel, of each agent, and of each text.
	channel, sources, texts limiter

	// summary and writes are what the last turn has yet to store. Nothing more is sent until
	// they are, so a store that is full does not cause a new message at every try.
	summary *bridge.Wait
	writes  []func(context.Context) error
}

func newMerger(s *sender) *merger {
	return &merger{
		sender:  s,
		channel: limiter{free: 10, gap: 10 * time.Second, longestGap: time.Minute, refill: 15 * time.Second},
		sources: limiter{free: 3, gap: 10 * time.Second, longestGap: 10 * time.Minute, refill: time.Minute},
		texts:   limiter{free: 1, gap: 30 * time.Second, longestGap: 10 * time.Minute, refill: time.Minute},
	}
}

func (m *merger) work(ctx context.Context, due []bridge.Entry) error {
	var pause error
	if m.summary == nil && len(m.writes) == 0 {
		pause = cmp.Or[error](m.takeTurn(ctx, due), &bridge.ThrottledError{After: gatherTime})
	}
	return cmp.Or(pause, m.save(context.WithoutCancel(ctx)))
}

// takeTurn sends what the limits allow, as one message, and puts off the rest.
func (m *merger) takeTurn(ctx context.Context, due []bridge.Entry) error {
	if pause := m.channel.next("").Sub(run.Now()); pause > 0 {
		return &bridge.ThrottledError{After: pause}
	}
	all, err := m.load(ctx, due)
	if err != nil {
		return err
	}
	away, err := m.away(ctx, all)
	if err != nil {
		return err
	}
	// A message that is half out, such as one whose file is still to follow, is finished first.
	if i := slices.IndexFunc(all, func(w bridge.Wait) bool { return !w.Deliveries[m.route.Name].Receipt.Empty() }); i >= 0 {
		if err := m.deliver(ctx, all[i].ID); err != nil {
			return err
		}
		all = slices.DeleteFunc(all, func(w bridge.Wait) bool { return !w.Deliveries[m.route.Name].Receipt.Empty() })
	}
	if all = m.admit(all, away, run.Now()); len(all) == 0 {
		return nil
	}
	if err := m.retryQuestions(ctx); err != nil {
		return err
	}
	if m.route.Spare != nil {
		if pause := m.route.Spare(); pause > 0 {
			return &bridge.ThrottledError{After: pause}
		}
	}
	// A slow read can outlast the lease, and then these are another node's to send.
	if err := ctx.Err(); err != nil {
		return err
	}
	return m.send(ctx, ofOneOwner(all))
}

// away returns [policy.Holder.AwayOn] for the owner of each notification.
func (m *merger) away(ctx context.Context, all []bridge.Wait) (byOwner map[string]bool, err error) {
	byOwner = map[string]bool{}
	for _, w := range all {
		if _, read := byOwner[w.Asker.Owner]; !read && err == nil {
			byOwner[w.Asker.Owner], err = m.policy.AwayOn(ctx, m.route, w.Asker.Owner)
		}
	}
	return byOwner, err
}

// load reads notifications, oldest first. Once they hold as much text as a summary can, the others come without theirs.
func (m *merger) load(ctx context.Context, due []bridge.Entry) (all []bridge.Wait, _ error) {
	size := 0
	for batch := range slices.Chunk(slices.Sorted(slices.Values(records.IDs(due))), run.BatchSize) { // Ids sort by age, to the millisecond.
		waits, err := m.store.Waits(ctx, batch...)
		if err != nil {
			return nil, err
		}
		for _, w := range waits {
			if size += len(w.Question.Text); size > bridge.MaxText && len(all) > 0 {
				w.Question.Text = ""
			}
			all = append(all, w)
		}
	}
	slices.SortStableFunc(all, func(a, b bridge.Wait) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return all, nil
}

// admit returns the notifications that may go now, and puts off the others. Those of one agent go or stay together.
func (m *merger) admit(all []bridge.Wait, away map[string]bool, now time.Time) (admitted []bridge.Wait) {
	turns := map[string]time.Time{}
	for _, w := range all {
		source := w.Asker.Source()
		turn := slices.MaxFunc([]time.Time{m.sources.next(source), m.texts.next(textKey(w))}, time.Time.Compare)
		if earliest, seen := turns[source]; !seen || turn.Before(earliest) {
			turns[source] = turn
		}
	}
	name, plan := m.route.Name, m.policy.PlanAt(m.route, now)
	for _, w := range all {
		switch turn := turns[w.Asker.Source()]; {
		case w.Due(w.Deliveries[name]).IsZero(): // Another node has dealt with it.
		case !m.mayShow(w):
			m.queueWrite(w, func(w bridge.Wait) bridge.Wait { return w.WithoutDelivery(name) })
		case w.Hold(name, plan, away[w.Asker.Owner], now).Version != w.Version:
			m.queueWrite(w, func(w bridge.Wait) bridge.Wait { return w.Hold(name, plan, away[w.Asker.Owner], now) })
		case turn.After(now):
			m.queueWrite(w, func(w bridge.Wait) bridge.Wait { return w.Postpone(name, turn) })
		default:
			admitted = append(admitted, w)
		}
	}
	return admitted
}

func textKey(w bridge.Wait) string {
	return bridge.Digest(w.Asker.Source(), w.Question.Header, w.Question.Text, bridge.DigestFiles(w.Question.Attachments))
}

// send tells the channel of notifications, and queues a write of the outcome to each.
func (m *merger) send(ctx context.Context, all []bridge.Wait) error {
	name, message := m.route.Name, all[0]
	if len(all) > 1 || message.Question.Text == "" || run.Now().Sub(message.CreatedAt) >= lateAfter {
		message = m.summarize(all, m.route, run.Now())
	}
	v := message.ViewUnder(name, m.route.Plan)
	v.Opener = m.files
	a := m.attempt(ctx, v, []bridge.Receipt{{}}, false)
	now := run.Now()
	throttled, isThrottled := errors.AsType[*bridge.ThrottledError](a.Err)

	switch {
	case a.Cards[0].Empty() && a.Paced():
	case a.Cards[0].Empty():
		if retryAt := m.recordFailure(all, a, now); !isThrottled && retryAt.After(now) {
			return &bridge.ThrottledError{After: retryAt.Sub(now)}
		}
	case message.ID == all[0].ID:
		m.count(all, now)
		m.queueWrite(message, func(w bridge.Wait) bridge.Wait { return w.Synced(name, a, now) })
	default:
		m.count(all, now)
		m.summary = new(message.Synced(name, a, now))
		for _, w := range all {
			m.queueWrite(w, func(w bridge.Wait) bridge.Wait { return w.Summarized(name, message.ID, now) })
		}
	}
	if isThrottled {
		return throttled
	}
	return nil
}

// recordFailure records an attempt that showed nothing, and returns when to make the next. The whole
// lane waits for that, not each notification, so that they stay together and in order.
func (m *merger) recordFailure(all []bridge.Wait, a bridge.Attempt, now time.Time) (retryAt time.Time) {
	name := m.route.Name
	failed := func(w bridge.Wait) bridge.Wait {
		a := a
		a.Shown = w.Rev() + w.Deliveries[name].Redraws
		return w.Synced(name, a, now)
	}
	for i, w := range all {
		// The oldest keeps count of the failures for all.
		if i == 0 || failed(w).DeliveryState(name) != w.DeliveryState(name) {
			m.queueWrite(w, func(w bridge.Wait) bridge.Wait { return failed(w).Postpone(name, time.Time{}) })
		}
	}
	return failed(all[0]).Deliveries[name].NotBefore
}

// count charges one message to the channel, and to each agent and text in it.
func (m *merger) count(all []bridge.Wait, now time.Time) {
	m.channel.add(all, func(bridge.Wait) string { return "" }, now)
	m.sources.add(all, sourceKey, now)
	m.texts.add(all, textKey, now)
}

// queueWrite queues a change to a notification, which is dropped if anyone else changes its delivery first.
func (m *merger) queueWrite(w bridge.Wait, change func(bridge.Wait) bridge.Wait) {
	id, triedAt := w.ID, w.Deliveries[m.route.Name].TriedAt
	m.writes = append(m.writes, func(ctx context.Context) error {
		_, err := m.store.Update(ctx, id, func(w bridge.Wait, _ time.Time) (bridge.Wait, error) {
			if d, routed := w.Deliveries[m.route.Name]; !routed || !d.TriedAt.Equal(triedAt) {
				return w, nil
			}
			return change(w), nil
		})
		return err
	})
}

// save stores the summary, which its link and its receipt need, and some of the writes.
func (m *merger) save(ctx context.Context) error {
	if m.summary != nil {
		change := bridge.NewChange(bridge.Wait{}, *m.summary, nil)
		change.Notice.Log = nil // All that it says has been logged, and has sounded in the console.
		if err := m.store.Put(ctx, change); errors.Is(err, bridge.ErrUnavailable) {
			return err
		}
		m.summary = nil
	}
	batch := m.writes[:min(writesPerTurn, len(m.writes))]
	err := run.Parallel(batch, func(write func(context.Context) error) error {
		if err := write(ctx); errors.Is(err, bridge.ErrUnavailable) {
			return err
		}
		return nil
	})
	if err == nil {
		m.writes = m.writes[len(batch):]
	}
	return err
}
