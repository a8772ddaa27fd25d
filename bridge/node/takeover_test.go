package node_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// outlastsLease is long enough for another node to take over.
const outlastsLease = 15 * time.Second

// uplink is one node's way to the store.
type uplink struct {
	bridge.Store
	// down fails reads and leases. lag holds their replies back.
	down atomic.Bool
	lag  atomic.Int64
}

func (u *uplink) Get(ctx context.Context, ids ...string) ([]bridge.Wait, error) {
	if u.down.Load() {
		return nil, bridge.ErrUnavailable
	}
	defer time.Sleep(time.Duration(u.lag.Load()))
	return u.Store.Get(ctx, ids...)
}

func (u *uplink) Lease(ctx context.Context, name, holder string, ttl time.Duration) (bool, error) {
	if u.down.Load() {
		return false, bridge.ErrUnavailable
	}
	defer time.Sleep(time.Duration(u.lag.Load()))
	return u.Store.Lease(ctx, name, holder, ttl)
}

// behind returns the world as a node sees it over u.
func (w world) behind(u *uplink) world {
	u.Store = w.store
	return world{w.T, &faultyStore{Store: u}}
}

// chat is a channel that numbers its cards, so that a twin can be told from the card on record.
type chat struct {
	mu    sync.Mutex
	cards []bridge.Status
}

func (c *chat) Sync(_ context.Context, w bridge.View, last bridge.Receipt) (bridge.Receipt, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	card := len(c.cards)
	if last.Empty() {
		c.cards = append(c.cards, "")
	} else {
		must(fmt.Sscan(last.Refs[0], &card))
	}
	c.cards[card] = w.Status
	return bridge.Receipt{Refs: []string{fmt.Sprint(card)}}, nil
}

func (c *chat) shows() []bridge.Status {
	c.mu.Lock()
	defer c.mu.Unlock()
	return append([]bridge.Status{}, c.cards...)
}

// preceded is a channel that first runs before, which may fail the Sync.
type preceded struct {
	bridge.Channel
	before func() error
}

func (p preceded) Sync(ctx context.Context, w bridge.View, last bridge.Receipt) (bridge.Receipt, error) {
	if err := p.before(); err != nil {
		return last, err
	}
	return p.Channel.Sync(ctx, w, last)
}

func phone(c bridge.Channel) bridge.Route { return bridge.Route{Name: "phone", Channel: c} }

func TestLeaseRunsFromWhenItWasAskedFor(t *testing.T) {
	simulate(t, func(w world) {
		p, link := &poller{}, &uplink{}
		route := bridge.Route{Name: "phone", Channel: &board{}, Listener: p}
		link.lag.Store(int64(6 * time.Second))
		w.behind(link).node(route)
		link.down.Store(true)
		w.node(route)
		for range outlastsLease / time.Second {
			if pass(time.Second); p.active.Load() > 1 {
				w.Fatal("two nodes are listening")
			}
		}
		w.equal(p.active.Load(), int32(1))
	})
}

func TestReadThatOutlastsTheLeaseSendsNothing(t *testing.T) {
	simulate(t, func(w world) {
		c, link := &chat{}, &uplink{}
		w.behind(link).node(phone(c))
		other := w.node(phone(c))
		link.lag.Store(int64(outlastsLease))
		other.ask(request("a"))
		pass(3 * outlastsLease)
		w.equal(c.shows(), []bridge.Status{bridge.Pending})
	})
}

func TestUnsavedReceiptGivesWayToAnotherNodes(t *testing.T) {
	simulate(t, func(w world) {
		c, link := &chat{}, &uplink{}
		cut := sync.OnceValue(func() error { link.down.Store(true); return nil })
		first := w.behind(link).node(phone(preceded{c, cut}))
		second := w.node(phone(c))
		id := second.ask(request("a"))
		pass(outlastsLease)
		second.stop()
		link.down.Store(false)
		pass(outlastsLease)
		first.answer(id)
		pass(time.Second)
		w.equal(c.shows(), []bridge.Status{bridge.Pending, bridge.Answered})
	})
}

func TestLateFailureLeavesAnotherNodesReceiptAlone(t *testing.T) {
	simulate(t, func(w world) {
		c, link := &chat{}, &uplink{}
		w.behind(link).node(phone(preceded{c, func() error {
			// The node is frozen, and renews no lease.
			link.down.Store(true)
			defer link.down.Store(false)
			time.Sleep(outlastsLease)
			return errors.New("no reply")
		}}))
		other := w.node(phone(c))
		id := other.ask(request("a"))
		pass(2 * outlastsLease)
		other.answer(id)
		pass(outlastsLease)
		w.equal(c.shows(), []bridge.Status{bridge.Answered})
	})
}

func TestChannelAddedWhileTheStoreIsDownGetsTheOpenWaits(t *testing.T) {
	simulate(t, func(w world) {
		c, n := &chat{}, w.node()
		n.ask(request("a"))
		w.store.full.Store(true)
		n.SetRoutes([]bridge.Route{phone(c)})
		pass(time.Minute)
		w.store.full.Store(false)
		pass(time.Minute)
		w.equal(c.shows(), []bridge.Status{bridge.Pending})
	})
}
