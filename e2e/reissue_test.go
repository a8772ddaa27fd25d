package e2e

import (
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

func sessionless(h *harness.Home, clientName string) *harness.Agent {
	return h.Connect(harness.Connection{Transport: harness.HTTP, Client: clientName, Revision: "2026-07-28", Query: "tools=ask"})
}

func awaitAgentBack(h *harness.Home) {
	h.T.Helper()
	harness.Eventually(h.T, "the agent to be back", func() bool {
		return h.Expect(200, "GET /api/events?type=wait_agent_back", "").JSON["count"] == 1.0
	})
}

func TestCallThatItsClientSendsAgainFindsItsWait(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		h.Serve()
		agent, question := sessionless(h, "editor"), harness.Args{"question": "Deploy?"}
		dropped := agent.Ask(question)
		id := h.AwaitOpen(1)[0].ID
		dropped.GiveUp()
		again := agent.Ask(question)
		awaitAgentBack(h)
		equal(t, h.AwaitOpen(1)[0].ID, id)
		h.Respond(id, "go")
		equal(t, again.Answered("go").WaitID, id)
	})
}

func TestDroppedCallLeavesNothingToAnotherClientAndNoAnswerToAnyone(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	question := harness.Args{"question": "Deploy?", "yes_no": true}
	dropped := sessionless(h, "editor").Ask(question)
	id := h.AwaitOpen(1)[0].ID
	dropped.GiveUp()
	harness.Eventually(t, "the agent to have gone", func() bool { return h.AwaitOpen(1)[0].InterruptsAt != 0 })

	sessionless(h, "terminal").Ask(question)
	h.AwaitOpen(2)
	h.Respond(id, "yes")
	sessionless(h, "editor").Ask(question)
	h.AwaitOpen(2)
}

func TestCallThatItsClientSendsAgainAfterACrashFindsItsWait(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	server, question := h.Serve(), harness.Args{"question": "Deploy?"}
	sessionless(h, "editor").Ask(question)
	id := h.AwaitOpen(1)[0].ID
	server.Kill()
	h.Serve()
	again := sessionless(h, "editor").Ask(question)
	awaitAgentBack(h)
	h.Respond(id, "go")
	equal(t, again.Answered("go").WaitID, id)
}
