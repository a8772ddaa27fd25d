package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestAnIdenticalCommandThatRanIsNoAnswerToAHiddenPrompt(t *testing.T) {
	h, _ := awayHome(t)
	first := startHook(h, "codex", permissionEvent, "--follow")
	id := h.AwaitOpen(1)[0].ID
	second := startHook(h, "codex", permissionEvent, "--follow")
	h.AwaitOpen(2)
	h.Respond(id, "yes")
	harness.Contains(t, decision(first), `"behavior":"allow"`)
	startHook(h, "codex", toolRanEvent, "--follow").Exits(0)

	h.Respond(h.AwaitOpen(1)[0].ID, "no")
	harness.Contains(t, decision(second), `"behavior":"deny"`)
}

func TestParallelCallsWithOneSubjectEachKeepTheirCard(t *testing.T) {
	for tool, input := range map[string]string{"Read": `"file_path": "/etc/hosts"`, "mcp__files__manage": `"command": "view"`} {
		t.Run(tool, func(t *testing.T) {
			h, _ := awayHome(t)
			start := func(event, offset string) *harness.Process {
				return startHook(h, "claude", `{"session_id": "s", "hook_event_name": "`+event+`", "tool_name": "`+tool+
					`", "tool_input": {`+input+`, "offset": `+offset+`}}`, "--follow")
			}
			start("PermissionRequest", "1")
			first := h.AwaitOpen(1)[0].ID
			start("PermissionRequest", "50")
			h.AwaitOpen(2)
			start("PostToolUse", "50").Exits(0)
			equal(t, h.AwaitOpen(1)[0].ID, first)
		})
	}
}

func TestTwoTerminalsThatResumedOneSessionKeepTheirOwnPrompts(t *testing.T) {
	h, _ := awayHome(t)
	h.Env = append(h.Env, fmt.Sprint("CLAUDE_PID=", os.Getpid()))
	hook := startHook(h, "claude", permissionEvent, "--follow")
	id := h.AwaitOpen(1)[0].ID
	h.Env = append(h.Env, fmt.Sprint("CLAUDE_PID=", os.Getppid()))
	startHook(h, "claude", toolRanEvent, "--follow").Exits(0)

	h.Respond(id, "no")
	harness.Contains(t, decision(hook), `"behavior":"deny"`)
}

func TestACardClosesWhenItsConversationEnds(t *testing.T) {
	for agent, c := range map[string]struct {
		prompt, end string
		status      string
	}{
		"codex": {
			strings.Replace(permissionEvent, "{", `{"agent_id": "a", `, 1),
			`{"session_id": "s", "agent_id": "a", "hook_event_name": "SubagentStop"}`, client.Canceled,
		},
		"gemini": {`{"session_id": "s", "hook_event_name": "AfterAgent"}`, `{"session_id": "s", "hook_event_name": "SessionEnd"}`, client.Interrupted},
	} {
		t.Run(agent, func(t *testing.T) {
			h, _ := awayHome(t)
			hook := startHook(h, agent, c.prompt, "--follow")
			id := h.AwaitOpen(1)[0].ID
			startHook(h, agent, c.end, "--follow").Exits(0)
			equal(t, decision(hook), "")
			equal(t, closedWait(h, id).Status, c.status)
		})
	}
}

func TestAPromptIsOfferedAgainIfTheServerTookItsAgentForGone(t *testing.T) {
	h, _ := awayHome(t)
	h.Env = append(h.Env, "CLAUDE_CODE_SESSION_ATTENDED=1", "CLAUDE_CODE_ENTRYPOINT=cli")
	hook := startHook(h, "claude", permissionEvent, "--follow")
	// This is how a server elsewhere closes the wait of a laptop that has been offline for longer than the grace.
	h.Expect(200, "POST /api/waits/"+h.AwaitOpen(1)[0].ID+"/cancel?atDesk=gone", "")
	h.Respond(h.AwaitOpen(1)[0].ID, "yes")
	harness.Contains(t, decision(hook), `"behavior":"allow"`)
}
