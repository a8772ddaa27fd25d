package agents_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/agenttest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// listed waits for an agent whose task has a fragment to be in a state.
func (a hooked) listed(task, state string) (found client.Agent) {
	a.T.Helper()
	harness.Eventually(a.T, fmt.Sprintf("the agent with the task %q to be %s", task, state), func() bool {
		agents, err := a.Client().Agents(a.T.Context())
		harness.Must(a.T, err)
		i := slices.IndexFunc(agents, func(agent client.Agent) bool { return strings.Contains(agent.Task, task) && agent.State == state })
		if i >= 0 {
			found = agents[i]
		}
		return i >= 0
	})
	return found
}

func (a hooked) count(want int) {
	a.T.Helper()
	if agents, err := a.Client().Agents(a.T.Context()); err != nil || len(agents) != want {
		a.T.Fatalf("there should be %d agents: %+v: %v", want, agents, err)
	}
}

func (a hooked) tell(agent client.Agent, text string) {
	a.T.Helper()
	_, err := a.Client().Tell(a.T.Context(), agent.ID, client.NewMessage{Message: text})
	harness.Must(a.T, err)
}

// queued returns how many of an agent's messages are still to be delivered. None may be undeliverable.
func (a hooked) queued(agent client.Agent) (n int) {
	a.T.Helper()
	messages, err := a.Client().Messages(a.T.Context(), agent.ID)
	harness.Must(a.T, err)
	for _, m := range messages {
		if m.State == "queued" {
			n++
		} else if m.State != "delivered" {
			a.T.Fatalf("a message was not delivered: %+v", m)
		}
	}
	return n
}

func (a hooked) delivered(agent client.Agent) {
	a.T.Helper()
	harness.Eventually(a.T, "the messages to be delivered", func() bool { return a.queued(agent) == 0 })
}

// onceEach checks that the whole conversation has each text once, in this order.
func onceEach(t *testing.T, turn *agenttest.Turn, texts ...string) {
	t.Helper()
	var last int
	for _, text := range texts {
		at := strings.Index(turn.Body, text)
		if strings.Count(turn.Body, text) != 1 || at < last {
			t.Fatalf("the model should have %q once each, in order, but has %q %d times: %s", texts, text, strings.Count(turn.Body, text), turn.Body[max(len(turn.Body)-4000, 0):])
		}
		last = at
	}
}

// speakFirst messages and interrupts an agent that is in the middle of a task, with away off.
// It leaves the agent idle, and returns it.
func (a hooked) speakFirst(turn *agenttest.Turn) client.Agent {
	a.T.Helper()
	const task = "One more thing" // The prompt that began the turn.
	a.away("off")
	agent := a.listed(task, "working")

	a.T.Log("Messages in mid-task arrive at its next step.")
	a.tell(agent, "Use the other database")
	a.tell(agent, "Keep the old schema")
	if a.Program == agenttest.Opencode {
		a.delivered(agent) // It takes them at any time, and holds them for its next step.
	} else if a.queued(agent) != 2 {
		a.T.Fatal("a message counts as delivered before the agent's next step")
	}
	if a.Program == agenttest.Gemini {
		turn.Call("list_directory", harness.Args{"dir_path": "."})
	} else {
		turn.Shell("echo step")
	}
	turn = a.Model.Next()
	harness.Contains(a.T, turn.Body, "A message from your user")
	a.delivered(agent)

	a.T.Log("Its MCP session is the same agent, and a message ends a call that is blocked there.")
	turn.Ask(harness.Args{"question": "Shall I wait?"})
	a.Card("Shall I wait?")
	a.count(1)
	a.tell(agent, "Never mind that")
	turn = a.Model.Next()
	if !strings.Contains(turn.Body, "Never mind that") && a.Program == agenttest.Opencode {
		a.delivered(agent) // The listener had taken it, and was a moment slower than the call.
		turn.Shell("echo step")
		turn = a.Model.Next()
	}
	onceEach(a.T, turn, "Use the other database", "Keep the old schema", "Never mind that")
	a.delivered(agent)
	open := a.AwaitOpen(1)[0]
	harness.Must(a.T, a.Client().Cancel(a.T.Context(), open.ID))

	a.T.Log("An interrupt stops it before its next call.")
	_, err := a.Client().Interrupt(a.T.Context(), agent.ID)
	harness.Must(a.T, err)
	forbidden := harness.Args{"title": "Too late", "message": "It went on"}
	switch a.Program {
	case agenttest.Opencode: // It drops the request itself.
	case agenttest.Codex: // Its turn goes on, but no tool runs.
		turn.Use("notify_human", forbidden)
		a.Model.Next().Heard("An interrupt from your user").Use("notify_human", forbidden)
		a.Model.Next().Heard("Call no more tools").Say("Stopped.")
	default:
		turn.Use("notify_human", forbidden)
	}
	a.listed(task, "idle")
	a.delivered(agent)
	a.neverSent("It went on")
	return agent
}

// wake has an idle agent woken twice, with away off and nobody at its terminal. It returns the turn that follows.
func (a hooked) wake(agent client.Agent) *agenttest.Turn {
	a.T.Helper()
	a.T.Log("A message wakes it after an interrupt, and it can be interrupted and woken again.")
	a.tell(agent, "Carry on now")
	turn := a.Model.Next().Heard("Carry on now")
	a.delivered(agent)
	a.listed("Carry on now", "working")
	if a.Program == agenttest.Claude {
		// This turn began by ending its listener, and ends with no Stop.
		_, err := a.Client().Interrupt(a.T.Context(), agent.ID)
		harness.Must(a.T, err)
		turn.Shell("echo step")
		a.listed("Carry on now", "idle")
		a.tell(agent, "And again")
		turn = a.Model.Next().Heard("And again")
	}

	a.T.Log("A reply to its notification wakes it, after the turn has ended.")
	turn.Use("notify_human", harness.Args{"title": "Done", "message": "The migration has run"})
	a.Model.Next().Say("Nothing is left.")
	harness.Eventually(a.T, "its last message", func() bool { return a.listed("", "idle").LastMessage == "Nothing is left." })
	a.Telegram.Reply(telegramtest.Ada, a.Settled("The migration has run"), "Now open a PR")
	turn = a.Model.Next().Heard("Now open a PR")
	onceEach(a.T, turn, "Use the other database", "Carry on now", "Now open a PR")
	a.Telegram.WaitText("Delivered to " + agent.Name)
	return turn
}

func TestEachOfThreeAgentsOnOneBranchGetsOnlyItsOwnMessages(t *testing.T) {
	// Claude Code has a process for each. Codex runs all three in one.
	agenttest.Each(t, func(t *testing.T, agent *agenttest.Agent) {
		a := hooked{agent}
		a.Setup("--hooks")
		if a.Program == agenttest.Codex {
			// Its daemon keeps a conversation for a time after the terminal has gone.
			config, err := os.ReadFile(a.Path(".codex/config.toml"))
			harness.Must(t, err)
			a.Write(a.Path(".codex/config.toml"), "thread_unload_delay_secs = 1\n"+string(config))
		}
		tasks := []string{"alpha", "beta", "gamma"}
		var screens []*agenttest.Screen
		for i, task := range tasks {
			screens = append(screens, a.open(i == 0))
			screens[i].Submit("Work on " + task)
			a.Model.Connected().Use("notify_human", harness.Args{"title": "Done", "message": "Finished " + task})
			a.Model.Next().Say("That is all.")
			a.listed(task, "idle")
		}
		a.count(len(tasks))

		for _, i := range []int{1, 2, 0} {
			a.Telegram.Reply(telegramtest.Ada, a.Settled("Finished "+tasks[i]), "More for "+tasks[i])
		}
		var woken []string
		for range tasks {
			turn := a.Model.Next()
			task := tasks[slices.IndexFunc(tasks, func(task string) bool { return strings.Contains(turn.Body, "Work on "+task) })]
			onceEach(t, turn.Heard("More for "+task), "More for ")
			turn.Say("That is all.")
			woken = append(woken, task)
		}
		if slices.Sort(woken); !slices.Equal(woken, tasks) {
			t.Fatalf("those woken were %v", woken)
		}

		t.Log("One that is killed has gone, and the others have not.")
		a.listed("More for alpha", "idle")
		screens[0].Kill()
		a.listed("alpha", "gone")
		a.listed("beta", "idle")

		if a.Program == agenttest.Claude {
			t.Log("After /clear it is a new agent, and what is sent to the old one does not reach it.")
			old := a.listed("beta", "idle")
			screens[1].Submit("/clear")
			a.listed("beta", "gone")
			a.tell(old, "For the old one")
			screens[1].Submit("Work on delta")
			turn := a.Model.Next().Heard("Work on delta")
			if a.listed("delta", "working").ID == old.ID || strings.Contains(turn.Body, "For the old one") {
				t.Fatal("the new conversation was taken for the old one")
			}
		}
	}, agenttest.Claude, agenttest.Codex)
}
