package codex

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/agents/hook"
	"github.com/askbridge/askbridge/bridge"
)

// watchAnswer returns a [hook.Prompt.Outcome] for asyncTool. Its answer is a user's message that repeats a question.
func watchAnswer(c hook.Call, asked []hook.Asked) func() bridge.DeskOutcome {
	var repeats []string
	for _, question := range asked {
		// Codex's own screen writes the question as JSON.
		var quoted strings.Builder
		_ = hook.Call{Stdout: &quoted}.Print(question.Text()) // A string cannot fail.
		repeats = append(repeats, strings.TrimSpace(quoted.String()), quote(question.Text())+"\n\n")
	}
	offset := c.Origin.TranscriptSize
	var outcome bridge.DeskOutcome
	return func() bridge.DeskOutcome {
		for line := range bytes.Lines(hook.ReadFrom(c.Transcript, offset)) {
			if !bytes.HasSuffix(line, []byte("\n")) {
				break // The rest of it is still to come.
			}
			offset += int64(len(line))
			if text := userText(line); slices.ContainsFunc(repeats, func(repeat string) bool { return strings.Contains(text, repeat) }) {
				outcome = bridge.DeskAnswered
			}
		}
		return outcome
	}
}

// userText returns the text of a transcript's line, if that is a user's message.
func userText(line []byte) (text string) {
	var entry struct {
		Payload struct {
			Role    string
			Content []struct{ Text string }
		}
	}
	if json.Unmarshal(line, &entry) == nil && entry.Payload.Role == "user" {
		for _, part := range entry.Payload.Content {
			text += part.Text
		}
	}
	return text
}

func quote(question string) string { return "> " + strings.ReplaceAll(question, "\n", "\n> ") }
