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
	answered := watchUser(c.Transcript, c.Origin.TranscriptSize, repeats...)
	return func() bridge.DeskOutcome {
		if answered() {
			return bridge.DeskAnswered
		}
		return ""
	}
}

// watchUser returns a check for whether a transcript, after an offset, has a user's message with any of some texts.
func watchUser(transcript string, offset int64, texts ...string) func() bool {
	var found bool
	return func() bool {
		for line := range bytes.Lines(hook.ReadFrom(transcript, offset)) {
			if !bytes.HasSuffix(line, []byte("\n")) {
				break // The rest of it is still to come.
			}
			offset += int64(len(line))
			said := userText(line)
			found = found || slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(said, text) })
		}
		return found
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
