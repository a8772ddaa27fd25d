package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/agents/hook"
	"github.com/askbridge/askbridge/bridge"
)

// transcriptTail is how far back in a transcript a tool call is looked for.
const transcriptTail = 1 << 20

// commandsEvery is how often the agent's processes are listed.
const commandsEvery = time.Second

// watchDialog returns a [hook.Prompt.Outcome] for a dialog. No event says that one was answered:
// after a yes PostToolUse comes only once the tool has finished, and after a no nothing comes.
// So this reads the session's status, which shows that the last dialog has closed, the transcript,
// which shows a no, and the agent's processes, which show a yes to a command.
func watchDialog(c hook.Call) func() bridge.DeskOutcome {
	result, started := watchResult(c), watchCommand(c)
	var opened bool
	var outcome bridge.DeskOutcome
	return func() bridge.DeskOutcome {
		if state, _ := sessionState(); state != "" && c.Subagent == "" {
			if opened = opened || state == bridge.AgentWaiting; opened && state != bridge.AgentWaiting {
				outcome = cmp.Or(outcome, bridge.DeskAnswered)
			}
		}
		if bytes.HasPrefix(result(), []byte(`"The user doesn't want to proceed`)) {
			outcome = bridge.DeskDenied
		} else if outcome != bridge.DeskAllowed && started() {
			outcome = bridge.DeskAllowed
		}
		return outcome
	}
}

// watchCommand returns a check for whether a shell has begun to run the call's command.
func watchCommand(c hook.Call) (started func() bool) {
	var input struct{ Command string }
	if c.Tool != "Bash" || json.Unmarshal(c.ToolInput, &input) != nil {
		return func() bool { return false }
	}
	eval := " eval '" + strings.ReplaceAll(input.Command, "'", `'"'"'`) + "' "
	var earlier []hook.Process
	var looked time.Time
	return func() bool {
		if time.Since(looked) < commandsEvery {
			return false
		}
		shells := c.Origin.Agent.Children(eval)
		if looked.IsZero() {
			earlier = shells // They belong to other calls.
		}
		looked = time.Now()
		return slices.ContainsFunc(shells, func(shell hook.Process) bool { return !slices.Contains(earlier, shell) })
	}
}

// watchResult returns a function that gives the call's result, once the transcript has it.
func watchResult(c hook.Call) func() []byte {
	var size int64
	var result []byte
	return func() []byte {
		if now := hook.Size(c.Transcript); result == nil && now != size {
			size = now
			result = findResult(hook.ReadFrom(c.Transcript, max(size-transcriptTail, 0)), key(c.Tool, c.ToolInput), c.Origin.At)
		}
		return result
	}
}

// findResult returns the first result since a time of a call with this key.
func findResult(transcript []byte, toolKey string, since time.Time) []byte {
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
			if calls[block.Call] && entry.Timestamp.After(since) {
				return block.Content
			}
		}
	}
	return nil
}
