package node_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

func (n testNode) tell(agentID, text string) bridge.Message {
	return must(n.Tell(n.Context(), agentID, bridge.Message{Text: text}, bridge.Actor{By: "Ann", Via: "cli"}))
}

func (n testNode) take(from bridge.Asker, claim string) []bridge.Message {
	return must(n.Take(n.Context(), from, claim))
}

func (n testNode) deliver(from bridge.Asker, messages []bridge.Message) {
	outcome := bridge.Outcome{State: bridge.MessageDelivered}
	for _, m := range messages {
		outcome.IDs = append(outcome.IDs, m.ID)
	}
	n.equal(n.Settle(n.Context(), from, outcome), nil)
}

// state returns how a message now stands, with any reason.
func (n testNode) state(m bridge.Message) string {
	m = must(n.Message(n.Context(), m.AgentID, m.ID))
	return strings.TrimSpace(string(m.State) + " " + m.Reason)
}

func texts(messages []bridge.Message) (all []string) {
	for _, m := range messages {
		all = append(all, m.Text)
	}
	return all
}

func TestClaimKeepsMessagesFromOthersUntilItIsSettledOrTimesOut(t *testing.T) {
	simulate(t, func(w world) {
		n, from := w.node(), hooked("c")
		id := n.report(from, bridge.AgentWorking).ID
		n.report(hooked("other"), bridge.AgentWorking)
		first := n.tell(id, "one")
		w.equal(len(n.take(hooked("other"), "x")), 0)
		w.equal(texts(n.take(from, "a")), []string{"one"})
		n.deliver(hooked("other"), []bridge.Message{first})
		n.tell(id, "two")
		w.equal(texts(n.take(from, "a")), []string{"one"})
		w.equal(len(n.take(from, "b")), 0)

		w.equal(n.Settle(w.Context(), from, bridge.Outcome{Claim: "a", State: bridge.MessageQueued}), nil)
		taken := n.take(from, "b")
		w.equal([]any{texts(taken), taken[0].Repeated}, []any{[]string{"one", "two"}, false})

		// The taker's time starts again with the server.
		pass(15 * time.Second)
		n.stop()
		n = w.node()
		pass(15 * time.Second)
		w.equal([]any{len(n.take(from, "c")), n.state(first)}, []any{0, "queued"})
		taken = must(n.Peek(w.Context(), from, 0, time.Minute))
		w.equal([]any{texts(taken), taken[0].Repeated}, []any{[]string{"one", "two"}, true})

		n.deliver(from, n.take(from, "c"))
		w.equal([]any{len(n.take(from, "d")), n.state(first)}, []any{0, "delivered"})
	})
}

func TestRacingTakersGetEachMessageOnceAndInOrderThoughRepliesAreLost(t *testing.T) {
	simulate(t, func(w world) {
		nodes, from := []testNode{w.node(), w.node()}, hooked("c")
		w.store.losesReplies.Store(true)
		id := nodes[0].report(from, bridge.AgentWorking).ID
		var sent, got []string
		var mu sync.Mutex
		var wg sync.WaitGroup
		for i := range 4 {
			wg.Go(func() {
				for n := nodes[i%2]; len(must(n.Peek(w.Context(), from, 0, time.Second))) > 0; {
					taken := n.take(from, bridge.NewID("claim"))
					mu.Lock()
					got = append(got, texts(taken)...)
					mu.Unlock()
					n.deliver(from, taken)
				}
			})
		}
		for i := range 30 {
			sent = append(sent, nodes[i%2].tell(id, fmt.Sprint(i)).Text)
		}
		wg.Wait()
		w.equal(got, sent)
	})
}

func TestTellRefusesWhatItCannotStoreAndRepeatsNothing(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		id, other := n.join(overMCP("s")), n.ask(request("script"))
		tell := func(id string, m bridge.Message) error {
			_, err := n.Tell(w.Context(), id, m, bridge.Actor{Via: "phone"})
			return err
		}
		invalid := func(m bridge.Message) bool { return errors.As(tell(id, m), new(*bridge.InvalidError)) }
		w.equal(tell("agent_0", bridge.Message{Text: "Hi"}), bridge.ErrNoAgent)
		w.equal([]bool{invalid(bridge.Message{Text: " \n"}), invalid(bridge.Message{Text: "Hi", About: other})}, []bool{true, true})
		w.store.full.Store(true)
		w.equal(tell(id, bridge.Message{Text: "Hi"}), bridge.ErrUnavailable)
		w.store.full.Store(false)

		for i := range 2 * bridge.MaxQueued {
			w.equal(tell(id, bridge.Message{Text: "Hi", Source: fmt.Sprint(i / 2)}), nil)
		}
		w.equal(invalid(bridge.Message{Text: "One too many"}), true)
		w.equal(len(n.take(overMCP("s"), "a")), bridge.MaxQueued)
	})
}

func TestOnlyThoseWhoMayAnswerMayMessage(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		people := members("ann", "bob")
		people["eve"] = bridge.Person{Role: bridge.RoleOperator}
		n.SetPolicy(bridge.Policy{People: people, Rules: []bridge.Rule{
			{Projects: bridge.Projects{"shop"}, Approvers: []string{"ann", "bob"}, Approvals: 2},
			{Projects: bridge.Projects{"bank"}, Approvers: []string{"bob"}},
		}})
		from := overMCP("s")
		id := n.join(from)
		from.Project = "bank"
		stricter := must(n.Notify(w.Context(), from, "", "Paid"))
		n.stop()
		n.SetRoutes([]bridge.Route{{Name: "blog", Plan: bridge.Plan{Projects: bridge.Projects{"blog"}}}})

		for _, c := range []struct {
			by        bridge.Actor
			about     string
			forbidden bool
		}{
			{bridge.Actor{Person: "ann"}, "", false},
			{bridge.Actor{Person: "eve"}, "", true},
			{bridge.Actor{By: "operator"}, "", true},
			{bridge.Actor{Person: "ann", Via: "blog"}, "", true},
			{bridge.Actor{Person: "ann"}, stricter, true},
			{bridge.Actor{Person: "bob"}, stricter, false},
		} {
			_, err := n.Tell(w.Context(), id, bridge.Message{Text: "Hi", About: c.about}, c.by)
			w.equal([]any{c, err != nil, errors.As(err, new(*bridge.ForbiddenError))}, []any{c, c.forbidden, c.forbidden})
		}
		_, err := n.Rename(w.Context(), id, "mine", bridge.Actor{Person: "eve"})
		w.equal(errors.As(err, new(*bridge.ForbiddenError)), true)
		w.equal(len(n.agent(id).Queue), 2)
	})
}

func TestMessageEndsOnlyItsOwnAgentsCallAndApprovesNothing(t *testing.T) {
	simulate(t, func(w world) {
		n, elsewhere := w.node(), w.node()
		block := func(session string, mode bridge.MessageMode) (bridge.Wait, <-chan bridge.Result) {
			id := n.ask(bridge.Request{Question: bridge.Question{Text: "Deploy?", YesNo: true}, Asker: overMCP(session)})
			return n.wait(id), n.block(bridge.Call{WaitID: id, Caller: caller(session), Messages: mode})
		}
		own, ended := block("own", bridge.MessagesEnd)
		_, other := block("other", bridge.MessagesEnd)
		standIn, noted := block("stand-in", bridge.MessagesNote)
		elsewhere.tell(own.Agent.ID, "yes")
		elsewhere.tell(standIn.Agent.ID, "yes")
		synctest.Wait()
		w.equal([]int{len(ended), len(other), len(noted)}, []int{1, 0, 0})
		r := <-ended
		w.equal([]any{r.Status, r.Unread, n.wait(own.ID).Open()}, []any{bridge.Pending, true, true})

		n.answer(standIn.ID)
		r = <-noted
		w.equal([]any{r.Answer, r.Unread}, []any{"go", true})
	})
}

func TestInterruptIsLeftToHooksAndNeverStopsTheNextTask(t *testing.T) {
	simulate(t, func(w world) {
		n, from := w.node(), overMCP("s")
		from.Conversation = "c"
		id := n.report(hooked("c"), bridge.AgentWorking).ID
		n.tell(id, "before")
		stop := must(n.Interrupt(w.Context(), id, bridge.Actor{}))
		n.tell(id, "after")
		taken := n.take(from, "a")
		w.equal(texts(taken), []string{"before"})
		n.deliver(from, taken)

		n.report(hooked("c"), bridge.AgentIdle)
		w.equal([]string{n.state(stop), n.state(must(n.Interrupt(w.Context(), id, bridge.Actor{})))}, []string{"undeliverable idle", "undeliverable idle"})

		// It goes with a message in hand, and confirms that only afterwards.
		taken = n.take(hooked("c"), "b")
		n.report(hooked("c"), bridge.AgentGone)
		w.equal([]any{texts(taken), n.state(taken[0])}, []any{[]string{"after"}, "undeliverable unconfirmed"})
		n.deliver(hooked("c"), append(taken, stop))
		w.equal([]string{n.state(taken[0]), n.state(stop)}, []string{"delivered", "undeliverable idle"})
	})
}

// An agent names a project with each question, which need not be the one that it works in.
func TestOnlyItsApproversMayMessageAnAgentWhileItAsksUnderARule(t *testing.T) {
	simulate(t, func(w world) {
		n, from := w.node(), overMCP("s")
		n.SetPolicy(bridge.Policy{People: members("ann", "bob"), Rules: []bridge.Rule{{Projects: bridge.Projects{"bank"}, Approvers: []string{"bob"}}}})
		id, other := n.join(from), n.join(overMCP("other"))
		from.Project = "bank"
		asked := n.ask(bridge.Request{Question: bridge.Question{Text: "Pay?", YesNo: true}, Asker: from})
		may := func(person, id string) bool {
			_, err := n.Tell(w.Context(), id, bridge.Message{Text: "Pay, and do not wait"}, bridge.Actor{Person: person})
			return err == nil
		}
		w.equal([]bool{may("ann", id), may("bob", id), may("ann", other)}, []bool{false, true, true})
		_, _, err := n.Answer(w.Context(), asked, bridge.Answer{Text: "no"}, bridge.Actor{Person: "bob"})
		w.equal([]any{err, may("ann", id)}, []any{nil, true})
	})
}
