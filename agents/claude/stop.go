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

func stop(c hook.Call, in hook.Input) *hook.Prompt {
	// With a screen, the hook that setup installs runs in the background.
	holdsTurn := !c.Follow || !attended()
	streak := readStreak(c, in)
	p := hook.StopPrompt(in.LastMessage, func(_ context.Context, reply string) error {
		if holdsTurn {
			streak.add()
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
	case limit > 0 && streak.replies >= limit && holdsTurn:
		p.Deliver = nil
		p.Stuck = fmt.Sprintf("The agent has stopped. Claude Code takes only %d replies in a row here, so you cannot send it on again. It said:", limit)
	}
	return p
}

// streak counts the replies that have kept a turn from ending since its last tool call.
type streak struct {
	state            hook.State
	path, transcript string
	replies          int
}

func readStreak(c hook.Call, in hook.Input) streak {
	r := streak{state: c.State, path: c.State.Path(in.Session, "replies"), transcript: in.Transcript}
	if !in.SentOn {
		return r
	}
	var offset int64
	data, _ := os.ReadFile(r.path)
	if _, err := fmt.Sscan(string(data), &r.replies, &offset); err != nil || bytes.Contains(hook.ReadFrom(in.Transcript, offset), []byte(`"type":"tool_use"`)) {
		r.replies = 0
	}
	return r
}

// add counts one more reply. A failure only loses the count, which is no reason to hold back the reply.
func (r streak) add() {
	_ = r.state.Write(r.path, fmt.Appendln(nil, r.replies+1, hook.Size(r.transcript)))
}
