package node_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/delivery"
)

// board is a channel that remembers what it shows.
type board struct {
	mu    sync.Mutex
	posts int
	shown map[string]bridge.Status
	// before runs first in each Sync, and may fail it.
	before func(context.Context) error
}

func (b *board) Sync(ctx context.Context, w bridge.View, last bridge.Receipt) (bridge.Receipt, error) {
	if b.before != nil {
		if err := b.before(ctx); err != nil {
			return last, err
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if last.Empty() {
		b.posts++
	}
	if b.shown == nil {
		b.shown = map[string]bridge.Status{}
	}
	b.shown[w.ID] = w.Status
	return bridge.Receipt{Refs: []string{"message for " + w.ID}}, nil
}

func (b *board) route(name string) bridge.Route { return bridge.Route{Name: name, Channel: b} }

func (b *board) state(id string) []any {
	b.mu.Lock()
	defer b.mu.Unlock()
	return []any{b.posts, b.shown[id]}
}

func TestAnswerDuringPostStillSettlesTheCard(t *testing.T) {
	simulate(t, func(w world) {
		slow := &board{before: func(context.Context) error {
			time.Sleep(time.Second)
			return nil
		}}
		a, b := w.node(slow.route("phone")), w.node(slow.route("phone"))
		id := b.ask(request("a"))
		pass(time.Second / 2)
		a.answer(id)
		pass(2 * time.Second)
		w.equal(slow.state(id), []any{1, bridge.Answered})
		w.equal(must(a.Find(w.Context(), "phone", "message for "+id)).ID, id)
	})
}

func TestHangingChannelHoldsUpNoOther(t *testing.T) {
	simulate(t, func(w world) {
		good, hanging := &board{}, &board{before: func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		}}
		n := w.node(hanging.route("hanging"), good.route("good"))
		r := request("a")
		r.Timeout = new(5 * time.Second)
		id := n.ask(r)
		pass(5 * time.Second)
		w.equal(good.state(id), []any{1, bridge.Expired})

		pass(time.Minute)
		health := must(n.Channels(w.Context()))
		w.equal([]delivery.ChannelState{health[0].State, health[1].State}, []delivery.ChannelState{delivery.ChannelFailing, delivery.ChannelOK})
	})
}

func TestRetryAfterPausesTheWholeLane(t *testing.T) {
	simulate(t, func(w world) {
		var calls atomic.Int32
		b := &board{before: func(context.Context) error {
			if calls.Add(1) == 1 {
				return &bridge.ThrottledError{After: time.Minute, Err: errors.New("too many requests")}
			}
			return nil
		}}
		n := w.node(b.route("phone"))
		id := n.ask(request("a"))
		n.ask(request("b"))
		pass(time.Minute - time.Second)
		w.equal(calls.Load(), int32(1))
		pass(time.Second)
		w.equal(b.state(id), []any{2, bridge.Pending})
	})
}

func TestPermanentErrorStopsUntilTheChannelIsMended(t *testing.T) {
	simulate(t, func(w world) {
		var calls atomic.Int32
		broken := &board{before: func(context.Context) error {
			calls.Add(1)
			return &bridge.PermanentError{Err: errors.New("chat not found")}
		}}
		n := w.node(broken.route("phone"))
		id := n.ask(request("a"))
		pass(5 * time.Minute)
		w.equal(calls.Load(), int32(1))
		w.equal(must(n.Channels(w.Context()))[0].LastError, "chat not found")
		w.equal(n.TryChannel(w.Context(), "phone").Error(), "chat not found")

		mended, added := &board{}, &board{}
		n.SetRoutes([]bridge.Route{mended.route("phone"), added.route("team")})
		pass(time.Second)
		w.equal([]any{mended.state(id), added.state(id)}, []any{[]any{1, bridge.Pending}, []any{1, bridge.Pending}})
		w.equal(must(n.Channels(w.Context()))[0].State, delivery.ChannelOK)
		w.equal(n.TryChannel(w.Context(), "phone"), nil)
	})
}

func TestCardThatCouldNotBeSettledIsSettledOnceTheChannelIsMended(t *testing.T) {
	simulate(t, func(w world) {
		var blocked atomic.Bool
		b := &board{before: func(context.Context) error {
			if blocked.Load() {
				return &bridge.PermanentError{Err: errors.New("the bot was blocked")}
			}
			return nil
		}}
		n := w.node(b.route("phone"))
		id := n.ask(request("a"))
		pass(time.Second)
		blocked.Store(true)
		n.answer(id)
		blocked.Store(false)
		w.equal(n.Redeliver(w.Context(), "phone"), nil)
		pass(time.Second)
		w.equal(b.state(id), []any{1, bridge.Answered})
	})
}

func TestReceiptThatCannotBeStoredPostsNoTwin(t *testing.T) {
	simulate(t, func(w world) {
		var once sync.Once
		b := &board{before: func(context.Context) error {
			once.Do(func() { w.store.full.Store(true) })
			return nil
		}}
		n := w.node(b.route("phone"))
		id := n.ask(request("a"))
		pass(time.Minute)
		w.store.full.Store(false)
		pass(time.Minute)
		w.equal(b.state(id), []any{1, bridge.Pending})
		w.equal(n.wait(id).DeliveryState("phone"), bridge.DeliverySent)
	})
}

// poller counts those who listen at once.
type poller struct{ active atomic.Int32 }

func (*poller) Name() string { return "bot" }

func (p *poller) Listen(ctx context.Context, _ bridge.Inbox) error {
	p.active.Add(1)
	defer p.active.Add(-1)
	<-ctx.Done()
	return ctx.Err()
}

func TestOneNodeListensAndAnotherTakesOver(t *testing.T) {
	simulate(t, func(w world) {
		p := &poller{}
		routes := []bridge.Route{{Name: "a", Channel: &board{}, Listener: p}, {Name: "b", Channel: &board{}, Listener: p}}
		first := w.node(routes...)
		w.node(routes...)
		pass(time.Minute)
		w.equal(p.active.Load(), int32(1))
		first.stop()
		pass(10 * time.Second)
		w.equal(p.active.Load(), int32(1))
	})
}
