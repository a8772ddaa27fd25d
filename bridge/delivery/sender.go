package delivery

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/lanes"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

const (
	// sendTimeout ends a Sync that hangs.
	sendTimeout = 30 * time.Second
	// finishSend is how long a Sync may go on after its lane stops. Cutting it off
	// at once could lose the receipt for a card that was posted, and so post a duplicate.
	finishSend = 2 * time.Second
)

// sender works one channel's lanes. It runs on one node at a time, which keeps a
// wait's messages in order and the channel within its service's rate.
type sender struct {
	*Dispatcher
	route  bridge.Route
	queues []*lanes.Lane
	health *reporter
	bursts burstGuard
	// unsaved holds unsavedCards, by wait. Using them keeps a store that is down or
	// full from causing a new card at every try.
	unsaved sync.Map
}

// unsavedCards are receipts that the store failed to save. They are valid only while the store
// still holds stored. If it holds anything else, another node has synced the wait since.
type unsavedCards struct{ stored, cards []bridge.Receipt }

func newSender(d *Dispatcher, route bridge.Route) *sender {
	s := &sender{Dispatcher: d, route: route}
	s.bursts.cards = limiter{free: 20, gap: silentWithin, longestGap: 5 * time.Minute, refill: time.Minute}
	oneByOne := func(p bridge.Priority) *lanes.Lane {
		return s.lanes.OneByOne(p.Lane(route.Name), max(route.Parallel, 1), s.deliver)
	}
	notifications := oneByOne(bridge.PriorityNotification)
	if !route.Program {
		notifications = &lanes.Lane{Index: notifications.Index, Batch: mergeBatch, Work: newMerger(s).work}
	}
	s.queues = []*lanes.Lane{oneByOne(bridge.PriorityFirst), oneByOne(bridge.PriorityBurst), notifications}
	return s
}

func (s *sender) run(ctx context.Context) {
	s.health = s.startReporter(ctx, bridge.ChannelLane(s.route.Name))
	s.log.WarnIf(ctx, "redraw open waits", s.redrawIfChanged(ctx, s.route), "channel", s.route.Name)
	s.lanes.Run(ctx, s.queues...)
}

func (s *sender) deliver(ctx context.Context, id string) error {
	w, err := s.store.Wait(ctx, id)
	if err != nil {
		return err
	}
	if !s.mayShow(w) {
		return s.recall(ctx, w)
	}
	name := s.route.Name
	if s.bursts.endedBy(w) {
		s.log.WarnIf(ctx, "release held questions", s.releaseBurst(ctx, w.Asker), "channel", name)
	}
	if held, err := s.hold(ctx, w); held || err != nil {
		return err
	}
	if s.awaitsCard(w, run.Now()) {
		return &bridge.ThrottledError{After: cardPoll}
	}
	// The plan may have been tightened since the wait was queued.
	v := w.ViewUnder(name, s.route.Plan)
	v.Opener, v.Chat = s.files, s.chatLink(ctx, w)
	v.CanHandOver = s.policy.Policy().CanHandOver(w, s.route, s.policy.Routes())
	reader := s.policy.Identify(bridge.Actor{Via: name, User: s.route.Reader}).Person
	v.LeftOut = reader != "" && !w.Quorum.Admits(reader)
	if v.ThreadStart, err = s.threadStart(ctx, w); err != nil {
		return err
	}
	// A slow read can outlast the lease, and then w is stale and another node's to send.
	if err := ctx.Err(); err != nil {
		return err
	}
	d := w.Deliveries[name]
	cards := d.Cards()
	if u, ok := s.unsaved.Load(id); ok && d.HasCards(u.(unsavedCards).stored) {
		cards = u.(unsavedCards).cards
	}
	first := w.Open() && cards[0].Empty() && !s.route.Program
	v.Quiet = v.Quiet || first && s.bursts.silences(w, name, run.Now())

	a := s.attempt(ctx, v, cards, w.ReminderDue(d, run.Now()) && len(cards) == len(d.Cards()))
	if a.Paced() && d.HasCards(a.Cards) {
		return a.Err
	}
	if first && !a.Cards[0].Empty() {
		s.bursts.posted(w, run.Now())
	}

	_, err = s.store.Update(context.WithoutCancel(ctx), id, func(latest bridge.Wait, now time.Time) (bridge.Wait, error) {
		if d.HasCards(a.Cards) && !latest.Deliveries[name].HasCards(a.Cards) {
			return latest, nil // This attempt got nowhere, and another node has got further since.
		}
		if latest = latest.Synced(name, a, now); !s.mayShow(latest) {
			latest = latest.Recall(name) // It was taken from the channel while its card was on the way.
		}
		return s.relink(w, latest), nil
	})
	if errors.Is(err, bridge.ErrUnavailable) {
		s.unsaved.Store(id, unsavedCards{d.Cards(), a.Cards})
	} else {
		s.unsaved.Delete(id)
	}
	if throttled, ok := errors.AsType[*bridge.ThrottledError](a.Err); ok {
		return throttled
	}
	return err
}

// attempt syncs a wait's cards, and reports what that showed of the channel's health.
func (s *sender) attempt(ctx context.Context, v bridge.View, cards []bridge.Receipt, remind bool) bridge.Attempt {
	a := bridge.Attempt{Shown: v.Rev + v.Redraws, Plan: s.route.Plan, Jitter: rand.Float64()}
	a.Cards, a.Err = syncCards(ctx, s.route.Channel, v, slices.Clone(cards), remind)
	// A Sync that changed no receipt may have had nothing to send.
	if a.Err != nil && !a.Paced() {
		s.health.report(ctx, a.Err)
	} else if !reflect.DeepEqual(a.Cards, cards) && !a.Cards[0].Empty() {
		s.health.report(ctx, nil)
	}
	return a
}

// hold reports whether the wait has been put off, or moved to a later lane.
func (s *sender) hold(ctx context.Context, w bridge.Wait) (held bool, err error) {
	away, err := s.policy.AwayOn(ctx, s.route, w.Asker.Owner)
	if err != nil {
		return false, err
	}
	putOff := func(w bridge.Wait, now time.Time) bridge.Wait {
		switch held := w.Hold(s.route.Name, s.policy.PlanAt(s.route, now), away, now); {
		case held.Version != w.Version:
			return held.Escalate(now)
		case w.Status == bridge.Notified && w.Asker.Credential != "":
			return w.Prioritize(s.route.Name, bridge.PriorityNotification) // It may have been stored with no priority.
		default:
			return s.bursts.hold(w, s.route.Name, now)
		}
	}
	if putOff(w, run.Now()).Version == w.Version {
		return false, nil
	}
	_, err = s.store.Update(ctx, w.ID, func(stored bridge.Wait, now time.Time) (bridge.Wait, error) {
		if stored.Version != w.Version {
			return stored, nil // It is still due, and away may have changed with it.
		}
		return putOff(stored, now), nil
	})
	return true, err
}

// releaseBurst makes an agent's held questions due.
func (s *sender) releaseBurst(ctx context.Context, agent bridge.Asker) error {
	_, err := s.store.UpdateAll(ctx, bridge.PriorityBurst.Lane(s.route.Name), func(w bridge.Wait, _ time.Time) (bridge.Wait, error) {
		if d, routed := w.Deliveries[s.route.Name]; !routed || d.Failures > 0 || w.Asker.Source() != agent.Source() {
			return w, nil
		}
		return w.Postpone(s.route.Name, time.Time{}), nil
	})
	return err
}

// retryQuestions tries at once the cards that are backing off after a failure, so that no notification overtakes them when an outage ends.
func (s *sender) retryQuestions(ctx context.Context) error {
	waits, err := s.store.List(ctx, bridge.Span{Index: bridge.ChannelLane(s.route.Name), Limit: run.BatchSize})
	slices.SortFunc(waits, func(a, b bridge.Wait) int { return a.CreatedAt.Compare(b.CreatedAt) })
	for _, w := range waits {
		if d := w.Deliveries[s.route.Name]; err == nil && w.Open() && d.Receipt.Empty() && d.Failures > 0 {
			err = s.deliver(ctx, w.ID)
		}
	}
	return err
}

// syncCards brings each of a wait's cards up to date, and adds one if remind is set. It stops at the first error.
func syncCards(lane context.Context, channel bridge.Channel, v bridge.View, cards []bridge.Receipt, remind bool) (_ []bridge.Receipt, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(lane), sendTimeout)
	defer cancel()
	defer context.AfterFunc(lane, func() { time.AfterFunc(finishSend, cancel) })()
	v.Receipts = cards // A reminder's card depends on how far the wait's own has got.
	for v.Reminder = range cards {
		if cards[v.Reminder], err = channel.Sync(ctx, v, cards[v.Reminder]); err != nil {
			return cards, err
		}
	}
	if remind {
		v.Reminder, v.Quiet = len(cards), false
		var card bridge.Receipt
		if card, err = channel.Sync(ctx, v, bridge.Receipt{}); err == nil || !card.Empty() {
			cards = append(cards, card)
		}
	}
	return cards, err
}

// threadSearch is how many of a thread's first waits are searched for one that a channel has shown.
const threadSearch = 10

// threadStart returns the receipt of the first message that the channel has for w's
// thread. It is empty when there is none before w.
func (s *sender) threadStart(ctx context.Context, w bridge.Wait) (bridge.Receipt, error) {
	if w.Question.Thread.ID == "" {
		return bridge.Receipt{}, nil
	}
	first, err := s.store.List(ctx, bridge.Span{Index: bridge.ThreadIndex(w.Asker, w.Question.Thread.ID), Limit: threadSearch})
	for _, earlier := range first {
		if earlier.ID == w.ID {
			break
		}
		if receipt := earlier.Deliveries[s.route.Name].Receipt; len(receipt.Refs) > 0 {
			return receipt, nil
		}
	}
	return bridge.Receipt{}, err
}
