package node_test

import (
	"context"
	"strconv"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

func TestSilentSessionGoesAndIsThenInterrupted(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		unattended := request("script")
		unattended.Attended = false
		silent, held, alone := n.ask(request("a")), n.ask(request("b")), n.ask(unattended)
		n.Hold(caller("b"))
		n.peek(alone, caller("script"))

		pass(grace + time.Second)
		w.equal([]bool{n.wait(silent).Gone(), n.wait(silent).Open()}, []bool{true, true})
		pass(grace)
		w.equal(n.wait(silent).Status, bridge.Interrupted)
		for _, id := range []string{held, alone} {
			w.equal([]bool{n.wait(id).Gone(), n.wait(id).Open()}, []bool{false, true})
		}
	})
}

func TestWaitIsTakenBackWithinTheGrace(t *testing.T) {
	for name, comeBack := range map[string]func(n testNode, id string){
		"by its session":                   func(n testNode, _ string) { n.Hold(caller("a")) },
		"by a new session in that place":   func(n testNode, id string) { n.equal(n.ask(request("new")), id) },
		"by a new session that has its id": func(n testNode, id string) { n.peek(id, caller("new")) },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w world) {
				n := w.node()
				id := n.ask(request("a"))
				n.Leave(caller("a"))
				pass(grace - time.Minute)
				w.equal(n.wait(id).Gone(), true)
				comeBack(n, id)
				pass(2 * time.Minute)
				w.equal([]bool{n.wait(id).Gone(), n.wait(id).Open()}, []bool{false, true})
			})
		})
	}
}

func TestRequestThatASessionsCloseOvertookDoesNotBringItBack(t *testing.T) {
	for name, finish := range map[string]func(n testNode, c bridge.Call, began time.Time){
		"began before": func(n testNode, c bridge.Call, began time.Time) {
			c.Began = began
			must(n.Result(n.Context(), c))
		},
		"has lost its client": func(n testNode, c bridge.Call, _ time.Time) {
			ctx, cancel := context.WithTimeout(n.Context(), time.Second)
			defer cancel()
			c.Block = bridge.Forever
			_, err := n.Result(ctx, c)
			n.equal(err, context.DeadlineExceeded)
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w world) {
				n, began := w.node(), time.Now()
				id := n.ask(request("a"))
				pass(time.Second)
				n.Leave(caller("a"))
				pass(time.Second)
				finish(n, bridge.Call{ID: "late", WaitID: id, Caller: caller("a")}, began)
				pass(time.Second)
				w.equal(n.wait(id).Gone(), true)

				n.peek(id, caller("a"))
				pass(time.Second)
				w.equal(n.wait(id).Gone(), false)
			})
		})
	}
}

func TestOrphanIsNotGivenToAnAgentElsewhere(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		placeless := func(session string) bridge.Request {
			r := request(session)
			r.Asker.Host, r.Asker.Dir = "", ""
			return r
		}
		placed, unplaced := n.ask(request("a")), n.ask(placeless("b"))
		n.Leave(caller("a"))
		n.Leave(caller("b"))
		pass(time.Second)
		elsewhere := request("c")
		elsewhere.Asker.Dir = "/other"
		w.equal(n.ask(elsewhere) == placed, false)
		w.equal(n.ask(placeless("d")) == unplaced, false)
	})
}

func TestOrphanedAnswerKeepsForOneGrace(t *testing.T) {
	for after, attaches := range map[time.Duration]bool{grace - time.Second: true, grace + time.Second: false} {
		t.Run(after.String(), func(t *testing.T) {
			simulate(t, func(w world) {
				n := w.node()
				id := n.ask(request("a"))
				n.Leave(caller("a"))
				pass(time.Minute)
				n.answer(id)
				pass(after)
				w.equal(n.ask(request("new")) == id, attaches)
			})
		})
	}
}

func TestOldAnswerGainsNoTimeWhenItsSessionLeaves(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		id := n.ask(request("a"))
		n.Hold(caller("a"))
		n.answer(id)
		pass(grace + time.Second)
		n.Leave(caller("a"))
		pass(time.Second)
		w.equal(n.ask(request("new")) == id, false)
	})
}

func TestOrphanedYesDoesNotOverruleALaterAnswer(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		old := n.ask(request("a"))
		pass(time.Second)
		later := n.ask(request("b"))
		n.Leave(caller("a"))
		n.answer(old)
		n.answer(later)
		n.peek(later, caller("b"))
		w.equal(n.wait(n.ask(request("c"))).Open(), true)
	})
}

func TestQuestionAskedStraightAfterARebootFindsItsOrphan(t *testing.T) {
	simulate(t, func(w world) {
		first := w.node()
		id := first.ask(request("a"))
		first.stop()
		pass(time.Minute)
		w.equal(w.node().ask(request("new")), id)
	})
}

func TestConversationLivesAndLeavesWithItsConnection(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		n.Hold(caller("editor"))
		id := n.ask(request("editor/chat"))
		pass(2 * grace)
		w.equal(n.wait(id).Gone(), false)
		n.Leave(caller("editor"))
		pass(time.Second)
		w.equal(n.wait(id).Gone(), true)
	})
}

func TestGraceRunsFromWhenARunningServerNotices(t *testing.T) {
	simulate(t, func(w world) {
		first := w.node()
		away, back := first.ask(request("a")), first.ask(request("b"))
		first.stop()
		pass(8 * time.Hour)

		n := w.node()
		n.Hold(caller("b"))
		pass(time.Minute)
		w.equal([]bool{n.wait(away).Gone(), n.wait(away).Open()}, []bool{true, true})
		w.equal(n.wait(back).Rev(), 1)
		pass(grace)
		w.equal([]bridge.Status{n.wait(away).Status, n.wait(back).Status}, []bridge.Status{bridge.Interrupted, bridge.Pending})
	})
}

func TestSessionThatMovesBetweenNodesIsNotLost(t *testing.T) {
	simulate(t, func(w world) {
		old, current := w.node(), w.node()
		id := old.ask(request("a"))
		current.Hold(caller("a"))
		pass(time.Second)
		old.Leave(caller("a"))
		pass(time.Second)
		w.equal(current.wait(id).Gone(), false)
	})
}

func TestSessionsThatReturnWhileTheStoreIsFullAreAllTakenBack(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		waits := map[string]string{}
		for i := range 150 {
			session := strconv.Itoa(i)
			waits[session] = n.ask(request(session))
		}
		pass(grace + time.Second)
		w.store.full.Store(true)
		for session := range waits {
			n.Hold(caller(session))
		}
		pass(time.Minute)
		w.store.full.Store(false)
		pass(time.Minute)
		for _, id := range waits {
			w.equal(n.wait(id).Gone(), false)
		}
	})
}
