package e2e

import (
	"fmt"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/askbridge/askbridge/internal/harness"
)

func askIn(editor *harness.Agent, conversation string) *harness.Call {
	return editor.Send(&sdk.CallToolParams{
		Name: "ask_human", Arguments: harness.Args{"question": "In " + conversation}, Meta: sdk.Meta{"vscode.conversationId": conversation},
	})
}

// awaitConversations waits until n conversations have a stream. Their one connection has another, which shows that its agents are alive.
func awaitConversations(h *harness.Home, n int) {
	h.T.Helper()
	harness.Eventually(h.T, fmt.Sprint(n, " conversations"), func() bool { return h.Expect(200, "GET /healthz", "").JSON["activeSessions"] == float64(n+1) })
}

func TestConversationKeepsItsStreamOnlyWhileItHasAWait(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	editor := h.Agent(harness.Stdio)
	// A conversation whose stream has closed can ask again.
	for _, conversation := range []string{"a", "b", "c", "c", "c"} {
		call := askIn(editor, conversation)
		h.Respond(h.AwaitOpen(1)[0].ID, "done")
		call.Answered("done")
	}
	awaitConversations(h, 0)

	// Between its calls, a wait still has the stream, whose end says at once that the agent has gone.
	brief := h.Connect(harness.Connection{Transport: harness.Stdio, Flags: []string{"--call-limit", "1ms"}})
	equal(t, askIn(brief, "d").Result().Status, "pending")
	askIn(brief, "d").Result()
	equal(t, h.AwaitOpen(1)[0].InterruptsAt, 0)
	brief.Process.Kill()
	harness.Eventually(t, "the agent to have gone", func() bool { return h.AwaitOpen(1)[0].InterruptsAt != 0 })
}

func TestConversationThatNeverComesBackForItsAnswerLosesItsStream(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Configure("[waits]", "grace = '1s'")
	h.Serve()
	id := askIn(h.Connect(harness.Connection{Transport: harness.Stdio, Flags: []string{"--call-limit", "1ms"}}), "a").Result().WaitID
	awaitConversations(h, 1)
	h.Respond(id, "unheard")
	awaitConversations(h, 0)
}
