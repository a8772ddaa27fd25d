package claude

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"strings"
	"time"

	"github.com/askbridge/askbridge/agents/hook"
	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/bridge"
)

// agent adds what an event tells of the agent.
func agent(c hook.Call, a hook.Agent) hook.Agent {
	// Elsewhere a listener might not run in the background, and would then hold the agent for good.
	a.Wakes, a.Observe = inTerminal(), sessionState
	if c.Listen {
		if a.ExitCode = 2; a.Wakes {
			a.Wake = func(_ context.Context, text string) error {
				_, err := io.WriteString(c.Stderr, text)
				return err
			}
		}
		return a
	}
	switch c.Name {
	case "SessionStart":
		var in struct{ Source string }
		if json.Unmarshal(c.Raw, &in) == nil && in.Source != "compact" { // That comes in the middle of a turn.
			a.State = bridge.AgentIdle
		}
	case "UserPromptSubmit":
		a.State, a.Begins, a.Step = bridge.AgentWorking, true, true
		if !strings.HasPrefix(c.Prompt, "<task-notification>") {
			a.Task = c.Prompt
		}
	case "PreToolUse", "PostToolBatch":
		a.State, a.Step, a.HaltEnds = bridge.AgentWorking, c.Name == "PostToolBatch", true
		// Any MCP server may be askbridge, since the user chooses its name.
		if a.Subagent && c.Name == "PreToolUse" && strings.HasPrefix(c.Tool, "mcp__") {
			a.Call = c.ToolInput
		}
		a.Halt = func(text string) error {
			decision := hook.Object{"continue": false, "stopReason": text}
			if c.Name == "PreToolUse" {
				decision["hookSpecificOutput"] = hook.Object{"hookEventName": c.Name, "permissionDecision": "deny", "permissionDecisionReason": "Interrupted by the user."}
			}
			return c.Print(decision)
		}
	case "PermissionRequest":
		a.State = bridge.AgentWaiting
	case "Stop":
		a.State, a.LastMessage = bridge.AgentIdle, c.LastMessage
	case "SessionEnd":
		a.State = bridge.AgentGone
	}
	return a
}

// sessionState reads the file in which Claude Code keeps the state of a session. It returns nothing if there is none.
func sessionState() (bridge.AgentState, time.Time) {
	var session struct {
		Status          string
		StatusUpdatedAt int64
	}
	data, _ := os.ReadFile(program.Path(folder + "/sessions/" + os.Getenv("CLAUDE_PID") + ".json"))
	if json.Unmarshal(data, &session) != nil || session.Status == "" {
		return "", time.Time{}
	}
	state := bridge.AgentState(session.Status)
	if state != bridge.AgentIdle && state != bridge.AgentWaiting {
		state = bridge.AgentWorking
	}
	return state, time.UnixMilli(session.StatusUpdatedAt)
}
