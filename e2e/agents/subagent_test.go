package agents_test

import (
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/agenttest"
	"github.com/askbridge/askbridge/internal/harness"
)

func TestAGeminiSubagentLeavesMessagesForItsAgent(t *testing.T) {
	const message = "Use the other database"
	a := withHooks(t, agenttest.Gemini)
	a.Prompt("Begin")
	a.Model.Next().Call("invoke_agent", harness.Args{"agent_name": "generalist", "prompt": "Look around"})
	subagent := a.Model.Next()
	agent := a.listed("Begin", "working")
	a.tell(agent, message)

	t.Log("Neither askbridge's result nor the hook that follows it has the message.")
	subagent.Use("notify_human", harness.Args{"message": "Halfway"})
	subagent = a.Model.Next()
	harness.Contains(t, a.listed("Begin", "working").LastMessage, "Halfway")
	if strings.Contains(subagent.Body, message) {
		t.Error("the subagent has its agent's message")
	}
	subagent.Call("complete_task", harness.Args{"result": harness.Args{"response": "Nothing here"}})
	onceEach(t, a.Model.Next(), message)
	a.delivered(agent)
}
