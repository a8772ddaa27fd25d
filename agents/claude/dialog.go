package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"time"

	"github.com/askbridge/askbridge/agents/hook"
	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/bridge"
)

// transcriptTail is how far back in a transcript a tool call is looked for.
const transcriptTail = 1 << 20

// watchDialog returns a [hook.Prompt.Outcome] for a dialog. No event says that one was answered:
// after a yes PostToolUse comes only once the tool has finished, and after a no nothing comes.
// So this reads the session's status, which shows that the dialog has closed, and the transcript, which shows a no.
func watchDialog(c hook.Call) func() bridge.DeskOutcome {
	statusFile := program.Path(folder + "/sessions/" + os.Getenv("CLAUDE_PID") + ".json")
	since, size := time.Now(), hook.Size(c.Transcript)
	var opened bool
	var outcome bridge.DeskOutcome
	return func() bridge.DeskOutcome {
		var session struct{ Status string }
		if data, err := os.ReadFile(statusFile); err == nil && json.Unmarshal(data, &session) == nil && c.Subagent == "" {
			if opened = opened || session.Status == "waiting"; opened && session.Status != "waiting" {
				outcome = cmp.Or(outcome, bridge.DeskAnswered)
			}
		}
		if now := hook.Size(c.Transcript); now != size {
			if size = now; rejected(hook.ReadFrom(c.Transcript, max(size-transcriptTail, 0)), key(c.Tool, c.ToolInput), since) {
				outcome = bridge.DeskDenied
			}
		}
		return outcome
	}
}

// rejected reports whether a transcript shows that the user has refused a call with this key.
func rejected(transcript []byte, toolKey string, since time.Time) bool {
	calls := map[string]bool{}
	for line := range bytes.Lines(transcript) {
		var entry struct {
			Timestamp time.Time
			Message   struct {
				Content []struct {
					Type, ID, Name string
					Input, Content json.RawMessage
					Call           string `json:"tool_use_id"`
				}
			}
		}
		if !bytes.Contains(line, []byte("tool_use")) || json.Unmarshal(line, &entry) != nil {
			continue
		}
		for _, block := range entry.Message.Content {
			if block.Type == "tool_use" && key(block.Name, block.Input) == toolKey {
				calls[block.ID] = true
			}
			if calls[block.Call] && entry.Timestamp.After(since) && bytes.HasPrefix(block.Content, []byte(`"The user doesn't want to proceed`)) {
				return true
			}
		}
	}
	return false
}
