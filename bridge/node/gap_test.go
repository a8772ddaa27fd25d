package node_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// slowChat is a chat whose listener takes a while to connect, and then hands over what was waiting.
type slowChat struct {
	connect time.Duration
	waiting func(bridge.Inbox)
}

func (slowChat) Name() string { return "slow" }

func (slowChat) Sync(context.Context, bridge.View, bridge.Receipt) (bridge.Receipt, error) {
	return bridge.Receipt{Refs: []string{"card"}}, nil
}

func (c slowChat) Listen(ctx context.Context, in bridge.Inbox) error {
	select {
	case <-time.After(c.connect):
		if c.waiting != nil {
			c.waiting(in)
		}
		in.Report(ctx, nil)
		<-ctx.Done()
	case <-ctx.Done():
	}
	return nil
}

func (c slowChat) route() bridge.Route { return bridge.Route{Name: "phone", Channel: c, Listener: c} }

// askAndGoDown asks questions that expire in a minute, and has no node run for five.
func (w world) askAndGoDown(sessions ...string) (ids []string, deadline time.Time) {
	n := w.node(slowChat{}.route())
	for _, session := range sessions {
		r := request(session)
		r.Timeout, r.Attended = new(time.Minute), false
		ids = append(ids, n.ask(r))
	}
	deadline = time.Now().Add(time.Minute)
	pass(time.Second)
	n.stop()
	pass(5 * time.Minute)
	return ids, deadline
}

func TestAfterAGapOnlyAReplyDatedBeforeTheDeadlineCounts(t *testing.T) {
	simulate(t, func(w world) {
		ids, deadline := w.askAndGoDown("in time", "late", "silent")
		var errs []error
		n := w.node(slowChat{10 * time.Second, func(in bridge.Inbox) {
			for i, sentAt := range []time.Time{deadline.Add(-time.Second), deadline.Add(time.Second)} {
				_, _, err := in.Answer(w.Context(), ids[i], bridge.Answer{Text: "go", SentAt: sentAt}, bridge.Actor{By: "Ann"})
				errs = append(errs, err)
			}
		}}.route())
		pass(9 * time.Second)
		w.equal(n.wait(ids[2]).Status, bridge.Pending)

		pass(2 * time.Second)
		closed, _ := errors.AsType[*bridge.ClosedError](errs[1])
		w.equal([]any{errs[0], closed}, []any{nil, &bridge.ClosedError{Status: bridge.Expired, Kept: true}})
		w.equal(n.wait(ids[0]).Answer.Text, "go")
		w.equal([]string{n.wait(ids[1]).Answer.Text, n.wait(ids[1]).Late[0].Text}, []string{"", "go"})
		w.equal(n.wait(ids[2]).Status, bridge.Expired)
	})
}

func TestLateAnswerDoesNotExpireAWaitAheadOfAReplyThatWasSentInTime(t *testing.T) {
	simulate(t, func(w world) {
		ids, deadline := w.askAndGoDown("a")
		n := w.node(slowChat{10 * time.Second, func(in bridge.Inbox) {
			_, _, err := in.Answer(w.Context(), ids[0], bridge.Answer{Text: "in time", SentAt: deadline.Add(-time.Second)}, bridge.Actor{By: "Ann"})
			w.equal(err, nil)
		}}.route())
		pass(time.Second)
		_, _, err := n.Answer(w.Context(), ids[0], bridge.Answer{Text: "late"}, bridge.Actor{Via: "console"})
		w.equal(err, &bridge.ClosedError{Status: bridge.Expired, Kept: true})
		pass(10 * time.Second)
		w.equal([]string{n.wait(ids[0]).Answer.Text, n.wait(ids[0]).Late[0].Text}, []string{"in time", "late"})
	})
}

func TestExpiryWaitsHalfAMinuteAtMostForAListener(t *testing.T) {
	simulate(t, func(w world) {
		ids, _ := w.askAndGoDown("a")
		n := w.node(slowChat{connect: time.Hour}.route())
		pass(29 * time.Second)
		w.equal(n.wait(ids[0]).Status, bridge.Pending)
		pass(2 * time.Second)
		w.equal(n.wait(ids[0]).Status, bridge.Expired)
	})
}

func TestNothingSlipsInWhileTheClockIsBehind(t *testing.T) {
	for name, comeBack := range map[string]func(n testNode, id string){
		"a call":       func(n testNode, id string) { n.peek(id, caller("a")) },
		"a connection": func(n testNode, _ string) { n.Hold(caller("a")) },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w world) {
				n := w.node()
				id := n.ask(request("a"))
				n.Leave(caller("a"))
				pass(time.Millisecond)
				// The clock's write fails as the grace ends, and it tries again only after a second.
				w.store.full.Store(true)
				pass(grace)
				w.store.full.Store(false)
				w.equal(n.wait(id).Status, bridge.Pending)

				comeBack(n, id)
				pass(time.Millisecond)
				w.equal(n.wait(id).Status, bridge.Interrupted)
			})
		})
	}
}
