package claude

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/askbridge/askbridge/agents/hook"
)

// defaultBlockCap is how many times in a row, with no tool call between, a hook may keep a turn from ending.
const defaultBlockCap = 8

func stop(c hook.Call) *hook.Prompt {
	// With a screen, the hook that setup installs runs in the background.
	holdsTurn := !c.Follow || !attended()
	streakFile := c.State.Path(c.Session, "replies")
	streak := readStreak(c, streakFile)
	p := hook.StopPrompt(c.LastMessage, func(_ context.Context, reply string) error {
		if holdsTurn {
			// A failure only loses the count, which is no reason to hold back the reply.
			_ = c.State.Write(streakFile, fmt.Appendln(nil, streak+1, hook.Size(c.Transcript)))
		}
		if !c.Follow {
			return c.Print(hook.Object{"decision": "block", "reason": reply})
		}
		_, err := io.WriteString(c.Stderr, reply)
		return err
	})
	if c.Follow {
		p.ExitCode = 2
	}
	limit, err := strconv.Atoi(os.Getenv("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP"))
	if err != nil {
		limit = defaultBlockCap
	}
	switch {
	case c.Follow && inTerminal():
		p.Mode = hook.Concurrent
	case limit > 0 && streak >= limit && holdsTurn:
		p.Deliver = nil
		p.Stuck = fmt.Sprintf("The agent has stopped. Claude Code takes only %d replies in a row here, so you cannot send it on again. It said:", limit)
	}
	return p
}

// readStreak returns how many replies have kept the turn from ending since its last tool call.
// The file holds that count, and the transcript's size at the last of them.
func readStreak(c hook.Call, path string) (replies int) {
	var offset int64
	data, _ := os.ReadFile(path)
	if _, err := fmt.Sscan(string(data), &replies, &offset); err != nil || !c.Continued || bytes.Contains(hook.ReadFrom(c.Transcript, offset), []byte(`"type":"tool_use"`)) {
		return 0
	}
	return replies
}
