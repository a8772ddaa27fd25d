package codex

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/askbridge/askbridge/agents/hook"
	"github.com/askbridge/askbridge/bridge"
)

const (
	// readTimeout is how long Codex may leave a message in its queue.
	readTimeout = 2 * time.Minute
	readEvery   = 100 * time.Millisecond
)

// agent adds what an event tells of the agent.
func agent(c hook.Call, a hook.Agent) hook.Agent {
	a.Shared, a.Detached = true, true
	a.Wake = func(ctx context.Context, text string) error { return wake(ctx, c, text) }
	switch c.Name {
	case "UserPromptSubmit":
		a.State, a.Begins, a.Task, a.Step, a.Wakes = bridge.AgentWorking, true, c.Prompt, true, hasQueue(c)
	case "PreToolUse":
		// No hook can end its turn.
		a.State = bridge.AgentWorking
		a.Halt = func(text string) error {
			return c.Reply(hook.Object{"permissionDecision": "deny", "permissionDecisionReason": text})
		}
		if c.Tool == askTool {
			a.State = bridge.AgentWaiting
		}
	case "PostToolUse":
		a.State, a.Step = bridge.AgentWorking, true
	case "PermissionRequest":
		a.State = bridge.AgentWaiting
	case "Interrupt":
		a.State = bridge.AgentIdle // After Esc it leaves its queue unread, so nothing wakes it.
	case "Stop":
		a.State, a.LastMessage, a.Wakes = bridge.AgentIdle, c.LastMessage, hasQueue(c)
	case "SessionEnd":
		a.State = bridge.AgentGone
	}
	return a
}

// wake queues a message, and returns once the transcript shows that Codex has read it.
func wake(ctx context.Context, c hook.Call, text string) error {
	read := watchUser(c.Transcript, hook.Size(c.Transcript), strings.TrimSpace(text))
	if err := queue(ctx, c.Session, text); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	for ticks := time.Tick(readEvery); !read(); <-ticks {
		if ctx.Err() != nil {
			return errors.New("it is in Codex's queue, which Codex has not read")
		}
	}
	return nil
}
