package bridge

import (
	"context"
	"errors"
	"math/rand/v2"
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

// sender works one channel's lane. It runs on one node at a time, which keeps a
// wait's messages in order and the channel within its service's rate.
type sender struct {
	*Service
	route  Route
	health *reporter
	// unsaved holds unsavedCards, by wait. Using them keeps a store that is down or
	// full from causing a new card at every try.
	unsaved sync.Map
}

// unsavedCards are receipts that the store would not take. They are good while it still
// holds those that they follow: any others are another node's, and newer.
type unsavedCards struct{ stored, cards []Receipt }

func (s *sender) run(ctx context.Context) {
	s.health = &reporter{service: s.Service, key: channelLane(s.route.Name)}
	s.health.save(ctx)
	s.warn(ctx, "redraw open waits", s.redrawIfChanged(ctx, s.route), "channel", s.route.Name)
	s.runLane(ctx, channelLane(s.route.Name), max(s.route.Parallel, 1), s.deliver)
}

func (s *sender) deliver(ctx context.Context, id string) error {
	w, err := s.Get(ctx, id)
	if err != nil {
		return err
	}
	name, plan := s.route.Name, s.route.Plan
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
	a := attempt{shown: w.Rev() + d.Redraws, cards: d.cards(), plan: plan, jitter: rand.Float64()}
	if u, ok := s.unsaved.Load(id); ok && d.holds(u.(unsavedCards).stored) {
		a.cards = slices.Clone(u.(unsavedCards).cards)
	}
	remind := w.reminderDue(d, clock()) && len(a.cards) == len(d.cards())

	// The plan may have been tightened since the wait was queued.
	a.cards, a.err = s.sync(ctx, w.under(name, plan), a.cards, remind)
	throttled, isThrottled := errors.AsType[*ThrottledError](a.err)
	pacing := isThrottled && throttled.Err == nil
	if pacing && d.holds(a.cards) {
		return throttled
	}
	// A Sync that had nothing to send says nothing of the channel's health.
	if !pacing && (a.err != nil || !a.cards[0].Empty()) {
		s.health.report(ctx, a.err)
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
	if isThrottled {
		return throttled
	}
	return err
}

// hold reports whether the channel's plan has put the wait off.
func (s *sender) hold(ctx context.Context, w Wait) (held bool, err error) {
	var away bool
	if s.route.Plan.OnlyAway {
		if away, err = s.Away(ctx); err != nil {
			return false, err
		}
	}
	if w.hold(s.route.Name, s.route.Plan, away, clock()).Version == w.Version {
		return false, nil
	}
	_, err = s.update(ctx, w.ID, func(stored Wait, now time.Time) (Wait, error) {
		if stored.Version != w.Version {
			return stored, nil // It is still due, and away may have changed with it.
		}
		return stored.hold(s.route.Name, s.route.Plan, away, now).escalate(now), nil
	})
	return true, err
}

// sync brings each of a wait's cards up to date, and adds one if remind is set. It stops at the first error.
func (s *sender) sync(lane context.Context, w Wait, cards []Receipt, remind bool) (_ []Receipt, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(lane), sendTimeout)
	defer cancel()
	defer context.AfterFunc(lane, func() { time.AfterFunc(finishSend, cancel) })()
	for w.Reminder = range cards {
		if cards[w.Reminder], err = s.route.Channel.Sync(ctx, w, cards[w.Reminder]); err != nil {
			return cards, err
		}
	}
	if remind {
		w.Reminder, w.Quiet = len(cards), false
		var card Receipt
		if card, err = s.route.Channel.Sync(ctx, w, Receipt{}); err == nil || !card.Empty() {
			cards = append(cards, card)
		}
	}
	return cards, err
}
