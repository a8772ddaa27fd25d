package node_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// account is a listener that counts how often it starts.
type account struct {
	name   string
	starts *atomic.Int32
}

func (a account) Name() string { return a.name }

func (a account) Listen(ctx context.Context, _ bridge.Inbox) error {
	a.starts.Add(1)
	<-ctx.Done()
	return nil
}

func TestOnlyAChangedRouteStartsOver(t *testing.T) {
	simulate(t, func(w world) {
		var kept, edited atomic.Int32
		routes := func(settings string) []bridge.Route {
			return []bridge.Route{
				{Name: "a", Channel: &board{}, Listener: account{"a", &kept}, Settings: "same"},
				{Name: "b", Channel: &board{}, Listener: account{"b", &edited}, Settings: settings},
			}
		}
		n := w.node(routes("old")...)
		n.SetRoutes(routes("new"))
		pass(time.Second)
		w.equal([]int32{kept.Load(), edited.Load()}, []int32{1, 2})
	})
}

func TestRenamedChannelKeepsItsCards(t *testing.T) {
	simulate(t, func(w world) {
		b := &board{}
		named := func(name string) bridge.Route {
			return bridge.Route{Name: name, Channel: b, Digest: name + " settings", Destination: "chat 1"}
		}
		n := w.node(named("first"))
		id := n.ask(unattended("Deploy?"))
		pass(time.Second)
		n.SetRoutes([]bridge.Route{named("while running")})
		n.AwaitRoutes(w.Context())
		w.equal(must(n.Find(w.Context(), "while running", "message for "+id)).ID, id)
		pass(time.Second)
		n.stop()
		n = w.node(named("while stopped"))
		w.equal(must(n.Find(w.Context(), "while stopped", "message for "+id)).ID, id)
		n.answer(id)
		w.equal([]any{b.state(id), len(n.wait(id).Deliveries)}, []any{[]any{1, bridge.Answered}, 1})
	})
}

func TestRemovedChannelsCardsAreWithdrawnOrElseAnnounced(t *testing.T) {
	simulate(t, func(w world) {
		p, running, stopped := &handset{}, &board{}, &board{}
		routes := []bridge.Route{p.route(bridge.Plan{}), {Name: "stopped", Channel: stopped, Digest: "1"}, {Name: "running", Channel: running, Digest: "2"}}
		n := w.node(routes...)
		id := n.ask(unattended("Deploy?"))
		pass(2 * time.Second)
		n.SetRoutes(routes[:2])
		pass(time.Second)
		w.equal([]any{running.state(id), n.wait(id).Open()}, []any{[]any{1, bridge.Canceled}, true})

		for range 2 {
			n.stop()
			n = w.node(routes[0])
			pass(time.Minute)
		}
		w.equal([]any{len(p.texts()), strings.Contains(p.texts()[1], "stopped has been removed")}, []any{2, true})
	})
}
