package node_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Swap counts as a write. With losesReplies it is made and then seems to conflict, as on Redis when a reply is lost.
func (s *faultyStore) Swap(ctx context.Context, swaps []bridge.Swap, entries ...bridge.LogEntry) error {
	if s.full.Load() {
		return bridge.ErrUnavailable
	}
	s.puts.Add(1)
	if err := s.Store.Swap(ctx, swaps, entries...); err != nil || !s.losesReplies.Load() {
		return err
	}
	return bridge.ErrConflict
}

// overMCP is an MCP client with no hooks.
func overMCP(session string) bridge.Asker {
	return bridge.Asker{Credential: "agent", Session: session, MCP: true, Client: "codex-mcp-client", Project: "shop", Branch: "main"}
}

// hooked is a hook of a conversation.
func hooked(conversation string) bridge.Asker {
	return bridge.Asker{Credential: "agent", Conversation: conversation, Client: "codex", Project: "shop", Branch: "main"}
}

func (n testNode) join(from bridge.Asker) string { return must(n.Introduce(n.Context(), from)).ID }

func (n testNode) report(from bridge.Asker, state bridge.AgentState) bridge.Agent {
	return must(n.Report(n.Context(), bridge.Report{Asker: from, State: state}))
}

func (n testNode) agent(id string) bridge.Agent { return must(n.Agent(n.Context(), id)) }

func TestAgentsThatJoinAtOnceOnTwoNodesGetDifferentNames(t *testing.T) {
	simulate(t, func(w world) {
		const agents = 120 // more than there are animals
		nodes := []testNode{w.node(), w.node()}
		var wg sync.WaitGroup
		for i := range 2 * agents {
			wg.Go(func() { nodes[i%2].join(overMCP(fmt.Sprint(i / 2))) })
		}
		wg.Wait()
		names := map[string]bool{}
		for _, a := range must(nodes[0].Agents(w.Context())) {
			names[a.Name] = true
		}
		w.equal(len(names), agents)
	})
}

func TestHooksAndMCPAreOneAgentWhoseWaitsCostNoExtraWrite(t *testing.T) {
	simulate(t, func(w world) {
		n, from := w.node(), overMCP("s")
		from.Conversation = "c"
		a := must(n.Report(w.Context(), bridge.Report{Asker: hooked("c"), State: bridge.AgentWorking, Task: "Tidy up"}))
		notified := n.wait(must(n.Notify(w.Context(), from, "", "Starting")))
		w.equal(notified.Agent, a.Ref())
		w.equal(n.agent(a.ID).LastMessage, "Starting")

		pass(time.Minute)
		before := w.store.puts.Load()
		n.report(hooked("c"), bridge.AgentWorking)
		asked := n.wait(n.ask(bridge.Request{Question: bridge.Question{Text: "Which?"}, Asker: from}))
		w.equal(w.store.puts.Load()-before, int32(1))
		w.equal(asked.Agent, a.Ref())

		agents := must(n.Agents(w.Context()))
		w.equal(len(agents), 1)
		w.equal([]any{agents[0].State, agents[0].Since, agents[0].Task, agents[0].LastMessage}, []any{bridge.AgentWaiting, asked.CreatedAt, "Tidy up", "Which?"})
		n.answer(asked.ID)
		w.equal(n.agent(a.ID).State, bridge.AgentWorking)

		// Neither a script nor another key's conversation of the same name is that agent.
		w.equal(n.wait(n.ask(request("s"))).Agent, bridge.AgentRef{})
		from.Credential = "other"
		w.equal(n.join(from) == a.ID, false)
	})
}

func TestWaitPassesToTheAgentThatRepeatsIt(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		r := bridge.Request{Question: bridge.Question{Text: "Deploy?"}, Key: "deploy", Asker: overMCP("before")}
		id := n.ask(r)
		r.Asker = overMCP("restarted")
		w.equal(n.ask(r), id)
		restarted := n.agent(r.Asker.AgentID())
		w.equal([]any{n.wait(id).Agent, restarted.State}, []any{restarted.Ref(), bridge.AgentWaiting})
	})
}

func TestNameIsKeptUnlessAnotherAgentHasTakenIt(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		first, second := n.report(hooked("1"), bridge.AgentIdle).ID, n.report(hooked("2"), bridge.AgentIdle).ID
		must(n.Rename(w.Context(), first, " Ledger ", bridge.Actor{}))
		for _, name := range []string{"ledger", " ", "two\nlines"} {
			_, err := n.Rename(w.Context(), second, name, bridge.Actor{})
			w.equal(errors.As(err, new(*bridge.InvalidError)), true)
		}
		n.report(hooked("1"), bridge.AgentGone)
		w.equal(n.report(hooked("1"), bridge.AgentWorking).Name, "Ledger")

		n.report(hooked("1"), bridge.AgentGone)
		must(n.Rename(w.Context(), second, "ledger", bridge.Actor{}))
		w.equal(n.report(hooked("1"), bridge.AgentWorking).Name[:len("codex-")], "codex-")
	})
}

func TestAgentGoesWithItsConnectionButNotWithARestartOrABlip(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		stays, killed := n.join(overMCP("stays")), n.join(overMCP("killed"))
		n.Hold(caller("stays"))
		n.Hold(caller("killed"))
		pass(time.Minute)
		n.stop()

		n = w.node()
		pass(2 * time.Second)
		release := n.Hold(caller("stays"))
		pass(time.Minute)
		w.equal([]bool{n.agent(stays).Gone(), n.agent(killed).Gone()}, []bool{false, true})

		queued := n.tell(stays, "Still there?")
		release()
		n.Leave(caller("stays"))
		pass(2 * time.Second)
		release = n.Hold(caller("stays"))
		pass(time.Minute)
		w.equal(n.state(queued), "queued")

		release()
		pass(6 * time.Second)
		w.equal([]any{n.agent(stays).Gone(), n.state(queued), n.state(n.tell(stays, "Hello?"))}, []any{true, "undeliverable gone", "undeliverable gone"})

		n.Hold(caller("stays"))
		pass(2 * time.Second)
		w.equal(n.agent(stays).Gone(), false)
		pass(61 * time.Minute)
		w.equal(len(must(n.Agents(w.Context()))), 1)
		w.equal(n.agent(killed).Gone(), true)
	})
}

func TestAgentWithNoConnectionGoesAfterADayOfSilence(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		id := n.report(hooked("c"), bridge.AgentIdle).ID
		n.stop() // A day of sweeps would make this slow.
		pass(24*time.Hour - time.Minute)
		n = w.node()
		pass(30 * time.Second)
		w.equal(n.agent(id).State, bridge.AgentIdle)
		pass(time.Minute)
		w.equal(n.agent(id).State, bridge.AgentGone)
	})
}

func TestRetentionDeletesSettledMessagesAndGoneAgents(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		n.SetPolicy(bridge.Policy{Retention: 4 * time.Minute})
		live, gone := n.report(hooked("live"), bridge.AgentIdle).ID, n.report(hooked("gone"), bridge.AgentGone).ID
		n.tell(gone, "lost")
		n.tell(live, "old")
		n.deliver(hooked("live"), n.take(hooked("live"), "1"))
		n.tell(live, "queued")
		pass(3 * time.Minute)
		w.equal(texts(must(n.Messages(w.Context(), gone))), []string{"lost"})

		pass(3 * time.Minute)
		w.equal(texts(must(n.Messages(w.Context(), live))), []string{"queued"})
		_, err := n.Agent(w.Context(), gone)
		w.equal(err, bridge.ErrNoAgent)
		w.equal(len(must(w.store.Names(w.Context(), "messages:"+gone))), 0)
	})
}

func TestReportIsKeptByANodeThatHasNotHeardOfTheLastOne(t *testing.T) {
	simulate(t, func(w world) {
		n, elsewhere := w.node(), w.node()
		id := n.report(hooked("c"), bridge.AgentWorking).ID
		pass(time.Minute)
		w.store.deaf.Store(true)
		elsewhere.report(hooked("c"), bridge.AgentIdle)
		n.report(hooked("c"), bridge.AgentWorking)
		w.equal(n.agent(id).State, bridge.AgentWorking)
	})
}
