package e2e

import (
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestTellSendsOneMessageThoughItsReplyIsLost(t *testing.T) {
	s, _ := simulate(t)
	s.Env = append(s.Env, "ASKBRIDGE_URL="+failingProxy(s.Home, "/messages", 1, true))
	s.Run(0, "tell", s.id, "Use the other database")
	s.awaitMessages(client.Queued)
	s.Run(0, "tell", s.id, "Use the other database")
	s.awaitMessages(client.Queued, client.Queued)
}

// Codex names the calling thread in each call, and a subagent has a thread of its own.
func TestACodexSubagentsCallLeavesMessagesForItsAgent(t *testing.T) {
	t.Parallel()
	s := simulated{Home: harness.NewHome(t)}
	s.Serve()
	decision(startHook(s.Home, "codex", `{"session_id": "parent", "hook_event_name": "UserPromptSubmit", "prompt": "Fix it"}`, "--follow"))
	s.id = s.await("working").ID
	s.tell("Use the other database")
	a := s.Agent(harness.Stdio)
	notify := func(thread string) int {
		return len(a.Send(&sdk.CallToolParams{Name: "notify_human", Arguments: harness.Args{"message": "Done"}, Meta: sdk.Meta{"threadId": thread}}).Result().Messages)
	}
	equal(t, notify("helper"), 0)
	equal(t, notify("parent"), 1)
}
