package bridge

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
)

const (
	// mergeBatch is the most notifications in one summary.
	mergeBatch = 10_000
	// gatherTime is the rest after each message, in which a burst can gather.
	gatherTime = time.Second
	// lateAfter is the delay from which even a lone notification is shown with its time.
	lateAfter = time.Minute
	// writesPerTurn is how many notifications are marked before a question can go again.
	writesPerTurn = 256
)

// merger works the news lane of a channel that people read. All that is due goes as one message, so whatever holds
// notifications back also merges them: an outage, quiet hours or one of the limits here.
type merger struct {
	*sender
	// These limit the messages of the whole channel, of each agent, and of each text.
	channel, sources, texts limiter

	// summary and writes are what the last turn has yet to store. Nothing more is sent until
	// they are, so a store that is full does not cause a new message at every try.
	summary *Wait
	writes  []write
}

// write is a change that is owed to a wait.
type write struct {
	id     string
	change transition
}

func newMerger(s *sender) *merger {
	return &merger{
		sender:  s,
		channel: limiter{limit: limit{free: 10, gap: 10 * time.Second, longestGap: time.Minute, calm: 15 * time.Second}},
		sources: limiter{limit: limit{free: 3, gap: 10 * time.Second, longestGap: 10 * time.Minute, calm: time.Minute}},
		texts:   limiter{limit: limit{free: 1, gap: 30 * time.Second, longestGap: 10 * time.Minute, calm: time.Minute}},
	}
}

func (m *merger) work(ctx context.Context, due []Entry) error {
	var pause error
	if m.summary == nil && len(m.writes) == 0 {
		pause = cmp.Or[error](m.takeTurn(ctx, due), &ThrottledError{After: gatherTime})
	}
	return cmp.Or(pause, m.save(context.WithoutCancel(ctx)))
}

// takeTurn sends what the limits allow, as one message, and puts off the rest.
func (m *merger) takeTurn(ctx context.Context, due []Entry) error {
	if pause := m.channel.next("").Sub(clock()); pause > 0 {
		return &ThrottledError{After: pause}
	}
	all, err := m.load(ctx, due)
	if err != nil {
		return err
	}
	away, err := m.away(ctx)
	if err != nil {
		return err
	}
	// A message that is half out, such as one whose file is still to follow, is finished first.
	if i := slices.IndexFunc(all, func(w Wait) bool { return !w.Deliveries[m.route.Name].Receipt.Empty() }); i >= 0 {
		if err := m.deliver(ctx, all[i].ID); err != nil {
			return err
		}
		all = slices.DeleteFunc(all, func(w Wait) bool { return !w.Deliveries[m.route.Name].Receipt.Empty() })
	}
	if all = m.admit(all, away, clock()); len(all) == 0 {
		return nil
	}
	if err := m.retryQuestions(ctx); err != nil {
		return err
	}
	if m.route.Spare != nil {
		if pause := m.route.Spare(); pause > 0 {
			return &ThrottledError{After: pause}
		}
	}
	// A slow read can outlast the lease, and then these are another node's to send.
	if err := ctx.Err(); err != nil {
		return err
	}
	return m.send(ctx, all)
}

// load reads notifications, oldest first. Once they hold as much text as a summary can, the others come without theirs.
func (m *merger) load(ctx context.Context, due []Entry) (all []Wait, _ error) {
	size := 0
	for batch := range slices.Chunk(slices.Sorted(slices.Values(ids(due))), batchSize) { // Ids sort by age, to the millisecond.
		waits, err := m.read(ctx, batch...)
		if err != nil {
			return nil, err
		}
		for _, w := range waits {
			if size += len(w.Question.Text); size > MaxText && len(all) > 0 {
				w.Question.Text = ""
			}
			all = append(all, w)
		}
	}
	slices.SortStableFunc(all, func(a, b Wait) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return all, nil
}

// admit returns the notifications that may go now, and puts off the others. An agent's go or stay together.
func (m *merger) admit(all []Wait, away bool, now time.Time) (admitted []Wait) {
	turns := map[string]time.Time{}
	for _, w := range all {
		source := w.Asker.source()
		turn := slices.MaxFunc([]time.Time{m.sources.next(source), m.texts.next(textKey(w))}, time.Time.Compare)
		if earliest, seen := turns[source]; !seen || turn.Before(earliest) {
			turns[source] = turn
		}
	}
	name, plan := m.route.Name, m.route.Plan
	for _, w := range all {
		switch turn := turns[w.Asker.source()]; {
		case w.DeliveryState(name) == DeliverySkipped, w.DeliveryState(name) == DeliverySent: // Another node has been here.
		case w.hold(name, plan, away, now).Version != w.Version:
			m.owe(w, func(w Wait) Wait { return w.hold(name, plan, away, now) })
		case turn.After(now):
			m.owe(w, func(w Wait) Wait { return w.postpone(name, turn) })
		default:
			admitted = append(admitted, w)
		}
	}
	return admitted
}

func textKey(w Wait) string { return digest(w.Asker.source(), w.Question.Header, w.Question.Text) }

// send tells the channel of notifications, and owes each the outcome.
func (m *merger) send(ctx context.Context, all []Wait) error {
	name, message := m.route.Name, all[0]
	if len(all) > 1 || message.Question.Text == "" || clock().Sub(message.CreatedAt) >= lateAfter {
		message = summarize(all, m.route, clock())
	}
	a := m.attempt(ctx, message, []Receipt{{}}, false)
	now := clock()
	throttled, isThrottled := errors.AsType[*ThrottledError](a.err)

	switch {
	case a.cards[0].Empty() && a.paced():
	case a.cards[0].Empty():
		if retryAt := m.oweFailure(all, a, now); !isThrottled && retryAt.After(now) {
			return &ThrottledError{After: retryAt.Sub(now)}
		}
	case message.ID == all[0].ID:
		m.count(all, now)
		m.owe(message, func(w Wait) Wait { return w.synced(name, a, now) })
	default:
		m.count(all, now)
		m.summary = new(message.synced(name, a, now))
		for _, w := range all {
			m.owe(w, func(w Wait) Wait { return w.summarized(name, message.ID, now) })
		}
	}
	if isThrottled {
		return throttled
	}
	return nil
}

// oweFailure records an attempt that showed nothing, and returns when to make the next. The whole
// lane waits for that, not each notification, so that they stay together and in order.
func (m *merger) oweFailure(all []Wait, a attempt, now time.Time) (retryAt time.Time) {
	name := m.route.Name
	failed := func(w Wait) Wait {
		a := a
		a.shown = w.Rev() + w.Deliveries[name].Redraws
		return w.synced(name, a, now)
	}
	for i, w := range all {
		// The oldest keeps count of the failures for all.
		if i == 0 || failed(w).DeliveryState(name) != w.DeliveryState(name) {
			m.owe(w, func(w Wait) Wait { return failed(w).postpone(name, time.Time{}) })
		}
	}
	return failed(all[0]).Deliveries[name].NotBefore
}

// count charges one message to the channel, and to each agent and text in it.
func (m *merger) count(all []Wait, now time.Time) {
	for l, key := range map[*limiter]func(Wait) string{
		&m.channel: func(Wait) string { return "" }, &m.sources: func(w Wait) string { return w.Asker.source() }, &m.texts: textKey,
	} {
		l.prune(now)
		counted := map[string]bool{}
		for _, w := range all {
			if k := key(w); !counted[k] {
				counted[k] = true
				l.add(k, w.CreatedAt, now)
			}
		}
	}
}

// owe queues a change to a notification, which is dropped if anyone else changes its delivery first.
func (m *merger) owe(w Wait, change func(Wait) Wait) {
	name := m.route.Name
	triedAt := w.Deliveries[name].TriedAt
	m.writes = append(m.writes, write{w.ID, func(w Wait, _ time.Time) (Wait, error) {
		if d, routed := w.Deliveries[name]; !routed || !d.TriedAt.Equal(triedAt) {
			return w, nil
		}
		return change(w), nil
	}})
}

// save stores the summary, which its link and its receipt need, and some of the writes.
func (m *merger) save(ctx context.Context) error {
	if m.summary != nil {
		change := NewChange(Wait{}, *m.summary, nil)
		change.Notice.Log = nil // All that it says has been logged, and has sounded in the console.
		if err := m.store.Put(ctx, change); errors.Is(err, ErrUnavailable) {
			return err
		}
		m.summary = nil
	}
	batch := m.writes[:min(writesPerTurn, len(m.writes))]
	err := inParallel(batch, func(w write) error {
		if _, err := m.update(ctx, w.id, w.change); errors.Is(err, ErrUnavailable) {
			return err
		}
		return nil
	})
	if err == nil {
		m.writes = m.writes[len(batch):]
	}
	return err
}
