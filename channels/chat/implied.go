package chat

import (
	"context"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

const (
	// inUseMemory is how long a sign of another program on the account keeps messages that reply to nothing from answering.
	inUseMemory = time.Hour
	// maxHoldBack is how much older than a question a notification may be and still be posted after it.
	maxHoldBack = 24 * time.Hour
)

// impliedWait returns the wait that a message which replies to nothing can only be meant for, or the zero target.
func (c *Conversation) impliedWait(ctx context.Context, m Message) (target, error) {
	open, err := c.open(ctx, m.Routes)
	if err != nil {
		return target{}, err
	}
	if m.AgentID != "" {
		open = slices.DeleteFunc(open, func(t target) bool { return t.wait.Agent.ID != m.AgentID })
	} else if slices.ContainsFunc(open, target.fromColleague) {
		// Someone who has a colleague's card may well be writing to an agent of their own.
		return target{}, nil
	}
	return c.beyondDoubt(ctx, m, open)
}

// amongCards returns the wait that m answers in a thread that several cards may share, of
// which newest is the last with a receipt. There a post replies to no card in particular.
func (c *Conversation) amongCards(ctx context.Context, m Message, newest target) (target, error) {
	all, err := c.open(ctx, m.Routes)
	if err != nil {
		return target{}, err
	}
	settling, cancel := context.WithTimeout(ctx, c.account.Timing.Receipt)
	defer cancel()
	var open []target
	for _, t := range all {
		if t.wait.Question.Thread.ID != newest.wait.Question.Thread.ID {
			continue
		}
		if t = c.recorded(settling, t); slices.ContainsFunc(t.cards(), m.At.near) {
			open = append(open, t)
		}
	}
	alone := slices.ContainsFunc(newest.cards(), m.ReplyTo.At.same) &&
		!slices.ContainsFunc(open, func(t target) bool { return t.wait.ID != newest.wait.ID })
	if alone || len(open) == 0 {
		return newest, nil
	}
	return c.beyondDoubt(ctx, m, open)
}

// beyondDoubt returns the one open wait in m's place if there is no doubt that m is meant for it, or else the zero target.
// Its card must be the newest thing there, and have been there long enough to read. A yes or no is never taken so.
func (c *Conversation) beyondDoubt(ctx context.Context, m Message, open []target) (target, error) {
	if len(open) != 1 || open[0].wait.Question.IsYesNo() {
		return target{}, nil
	}
	t := c.recorded(ctx, open[0])
	seen := slices.DeleteFunc(t.cards(), func(card Address) bool { return !m.At.near(card) || !card.before(m.At) })
	// The service's clock may be ahead of ours.
	written := slices.MinFunc([]time.Time{m.SentAt, time.Now()}, time.Time.Compare)
	posted := t.wait.Deliveries[t.Name].SentAt
	if len(seen) == 0 || written.Sub(posted) < c.account.Timing.Reading {
		return target{}, nil
	}
	card := slices.MaxFunc(seen, Address.compare)
	newer := func(a Address) bool { return m.At.near(a) && card.before(a) && a.before(m.At) }

	c.mu.Lock()
	doubt := slices.ContainsFunc(c.heard, newer) || time.Since(c.inUseAt) < inUseMemory || c.stored.Offered[t.wait.ID] ||
		slices.ContainsFunc(c.stored.Kept, func(d draft) bool { return newer(d.first().At) })
	c.mu.Unlock()
	if doubt || len(c.posts.where(func(p post) bool { return newer(p.At) })) > 0 {
		return target{}, nil
	}
	closed, err := c.in.ClosedSince(ctx, t.wait.CreatedAt.Add(-maxHoldBack))
	if err != nil {
		return target{}, err
	}
	for _, other := range among(closed, m.Routes) {
		w := other.wait
		if w.ID == t.wait.ID || m.inThread() && !slices.ContainsFunc(other.cards(), m.At.near) {
			continue
		}
		// The person may be adding to their last answer, or answering a card that closed as they wrote.
		justAnswered := includes(m.Routes, w.ClosedBy.Via) && w.ClosedAt.After(posted)
		justClosed := w.Status != bridge.Notified && w.ClosedAt.After(written.Add(-c.account.Timing.Reading))
		if justAnswered || justClosed || slices.ContainsFunc(other.cards(), newer) {
			return target{}, nil
		}
	}
	return t, nil
}
