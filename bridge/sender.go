package bridge

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"time"
)

const (
	// sendTimeout ends a Sync that hangs.
	sendTimeout = 30 * time.Second
	// finishSend is how long a Sync may go on after its lane stops. Cutting it off
	// at once could lose the receipt for a card that was posted, and so post a twin.
	finishSend = 2 * time.Second
)

// sender works one channel's lanes. It runs on one node at a time, which keeps a
// wait's messages in order and the channel within its service's rate.
type sender struct {
	*Service
	route  Route
	lanes  []*lane
	health *reporter
	bursts *burstGuard
	// unsaved holds unsavedCards, by wait. Using them keeps a store that is down or
	// full from causing a new card at every try.
	unsaved sync.Map
}

// unsavedCards are receipts that the store would not take. They are good while it still
// holds those that they follow: any others are another node's, and newer.
type unsavedCards struct{ stored, cards []Receipt }

func newSender(service *Service, route Route) *sender {
	s := &sender{Service: service, route: route, bursts: newBurstGuard()}
	oneByOne := func(p Priority) *lane { return s.newLane(p.lane(route.Name), max(route.Parallel, 1), s.deliver) }
	news := oneByOne(PriorityNews)
	if !route.Program {
		news = &lane{index: news.index, batch: mergeBatch, work: newMerger(s).work}
	}
	s.lanes = []*lane{oneByOne(PriorityFirst), oneByOne(PriorityBurst), news}
	return s
}

func (s *sender) run(ctx context.Context) {
	s.health = s.startReporter(ctx, channelLane(s.route.Name))
	s.warn(ctx, "redraw open waits", s.redrawIfChanged(ctx, s.route), "channel", s.route.Name)
	s.runLanes(ctx, s.lanes...)
}

func (s *sender) deliver(ctx context.Context, id string) error {
	w, err := s.Get(ctx, id)
	if err != nil {
		return err
	}
	name := s.route.Name
	if s.bursts.endedBy(w) {
		s.warn(ctx, "release held questions", s.releaseBurst(ctx, w.Asker), "channel", name)
	}
	if held, err := s.hold(ctx, w); held || err != nil {
		return err
	}
	if w.ThreadStart, err = s.threadStart(ctx, w, name); err != nil {
		return err
	}
	// A slow read can outlast the lease, and then w is stale and another node's to send.
	if err := ctx.Err(); err != nil {
		return err
	}
	d := w.Deliveries[name]
	cards := d.cards()
	if u, ok := s.unsaved.Load(id); ok && d.holds(u.(unsavedCards).stored) {
		cards = u.(unsavedCards).cards
	}
	first := w.Open() && cards[0].Empty() && !s.route.Program
	w.Quiet = w.Quiet || first && s.bursts.silences(w, name, clock())

	a := s.attempt(ctx, w, cards, w.reminderDue(d, clock()) && len(cards) == len(d.cards()))
	if a.paced() && d.holds(a.cards) {
		return a.err
	}
	if first && !a.cards[0].Empty() {
		s.bursts.posted(w, clock())
	}

	_, err = s.update(context.WithoutCancel(ctx), id, func(w Wait, now time.Time) (Wait, error) {
		if d.holds(a.cards) && !w.Deliveries[name].holds(a.cards) {
			return w, nil // This attempt got nowhere, and another node has got further since.
		}
		return w.synced(name, a, now), nil
	})
	if errors.Is(err, ErrUnavailable) {
		s.unsaved.Store(id, unsavedCards{d.cards(), a.cards})
	} else {
		s.unsaved.Delete(id)
	}
	if throttled, ok := errors.AsType[*ThrottledError](a.err); ok {
		return throttled
	}
	return err
}

// attempt syncs a wait's cards, and reports what that showed of the channel's health.
func (s *sender) attempt(ctx context.Context, w Wait, cards []Receipt, remind bool) attempt {
	name, plan := s.route.Name, s.route.Plan
	a := attempt{shown: w.Rev() + w.Deliveries[name].Redraws, plan: plan, jitter: rand.Float64()}
	// The plan may have been tightened since the wait was queued.
	a.cards, a.err = syncCards(ctx, s.route.Channel, w.under(name, plan), slices.Clone(cards), remind)
	// A Sync that changed no receipt may have had nothing to send.
	if a.err != nil && !a.paced() {
		s.health.report(ctx, a.err)
	} else if !reflect.DeepEqual(a.cards, cards) && !a.cards[0].Empty() {
		s.health.report(ctx, nil)
	}
	return a
}

// hold reports whether the wait has been put off, or moved to a later lane.
func (s *sender) hold(ctx context.Context, w Wait) (held bool, err error) {
	away, err := s.away(ctx)
	if err != nil {
		return false, err
	}
	putOff := func(w Wait, now time.Time) Wait {
		switch held := w.hold(s.route.Name, s.route.Plan, away, now); {
		case held.Version != w.Version:
			return held.escalate(now)
		case w.Status == Notified && w.Asker.Credential != "":
			return w.prioritize(s.route.Name, PriorityNews) // It may have been stored with no priority.
		default:
			return s.bursts.hold(w, s.route.Name, now)
		}
	}
	if putOff(w, clock()).Version == w.Version {
		return false, nil
	}
	_, err = s.update(ctx, w.ID, func(stored Wait, now time.Time) (Wait, error) {
		if stored.Version != w.Version {
			return stored, nil // It is still due, and away may have changed with it.
		}
		return putOff(stored, now), nil
	})
	return true, err
}

// away reads the store only for a channel that cares.
func (s *sender) away(ctx context.Context) (bool, error) {
	if !s.route.Plan.OnlyAway {
		return false, nil
	}
	return s.Away(ctx)
}

// releaseBurst makes an agent's held questions due.
func (s *sender) releaseBurst(ctx context.Context, agent Asker) error {
	_, err := s.updateAll(ctx, PriorityBurst.lane(s.route.Name), func(w Wait, _ time.Time) (Wait, error) {
		if d, routed := w.Deliveries[s.route.Name]; !routed || d.Failures > 0 || w.Asker.source() != agent.source() {
			return w, nil
		}
		return w.postpone(s.route.Name, time.Time{}), nil
	})
	return err
}

// retryQuestions tries at once the cards that are resting after a failure, so that no notification overtakes them when an outage ends.
func (s *sender) retryQuestions(ctx context.Context) error {
	waits, err := s.list(ctx, Span{Index: channelLane(s.route.Name), Limit: batchSize})
	slices.SortFunc(waits, func(a, b Wait) int { return a.CreatedAt.Compare(b.CreatedAt) })
	for _, w := range waits {
		if d := w.Deliveries[s.route.Name]; err == nil && w.Open() && d.Receipt.Empty() && d.Failures > 0 {
			err = s.deliver(ctx, w.ID)
		}
	}
	return err
}

// syncCards brings each of a wait's cards up to date, and adds one if remind is set. It stops at the first error.
func syncCards(lane context.Context, channel Channel, w Wait, cards []Receipt, remind bool) (_ []Receipt, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(lane), sendTimeout)
	defer cancel()
	defer context.AfterFunc(lane, func() { time.AfterFunc(finishSend, cancel) })()
	for w.Reminder = range cards {
		if cards[w.Reminder], err = channel.Sync(ctx, w, cards[w.Reminder]); err != nil {
			return cards, err
		}
	}
	if remind {
		w.Reminder, w.Quiet = len(cards), false
		var card Receipt
		if card, err = channel.Sync(ctx, w, Receipt{}); err == nil || !card.Empty() {
			cards = append(cards, card)
		}
	}
	return cards, err
}
