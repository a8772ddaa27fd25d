package node_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// forum is a channel that remembers which message each wait was posted under.
type forum struct{ under sync.Map }

func (f *forum) Sync(_ context.Context, w bridge.View, _ bridge.Receipt) (bridge.Receipt, error) {
	f.under.Store(w.ID, w.ThreadStart.Refs)
	return bridge.Receipt{Refs: []string{w.Question.Text}}, nil
}

func TestChannelIsHandedTheFirstMessageOfTheThread(t *testing.T) {
	simulate(t, func(w world) {
		f := &forum{}
		n := w.node(bridge.Route{Name: "team", Channel: f})
		for _, step := range []struct {
			text, thread, project string
			under                 []string
		}{
			{"one", "t", "shop", nil},
			{"two", "t", "shop", []string{"one"}},
			{"three", "t", "shop", []string{"one"}},
			{"other thread", "u", "shop", nil},
			{"other project", "t", "blog", nil},
			{"no thread", "", "shop", nil},
		} {
			r := request("a")
			r.Question.Text, r.Question.Thread.ID, r.Asker.Project = step.text, step.thread, step.project
			id := n.ask(r)
			pass(time.Second)
			n.answer(id)
			under, _ := f.under.Load(id)
			w.equal(under, step.under)
		}
	})
}

func TestOpenThreadIsItsCredentialsUntilClosedOrPastRetention(t *testing.T) {
	simulate(t, func(w world) {
		n, r := w.node(), request("a")
		find := func(c bridge.Caller, id string) error {
			_, err := n.Thread(w.Context(), c, id)
			return err
		}
		thread, forgotten := must(n.OpenThread(w.Context(), r.Asker, "Set-up")), must(n.OpenThread(w.Context(), r.Asker, "Old"))
		w.equal(must(w.node().Thread(w.Context(), caller("a"), thread.ID)), thread)
		w.equal(find(bridge.Caller{Credential: "other"}, thread.ID), bridge.ErrNotFound)

		r.Question.Thread = thread
		id := n.ask(r)
		w.equal(n.CloseThread(w.Context(), caller("a"), thread.ID, bridge.Actor{}), nil)
		w.equal(n.wait(id).Status, bridge.Canceled)
		w.equal(find(caller("a"), thread.ID), bridge.ErrNotFound)

		n.SetPolicy(bridge.Policy{Grace: grace, Retention: time.Hour})
		pass(time.Hour / 2)
		w.equal(find(caller("a"), forgotten.ID), nil)
		pass(time.Hour)
		w.equal(find(caller("a"), forgotten.ID), bridge.ErrNotFound)
	})
}
