package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
)

// startLongEdit has Claude Code's hook ask to rewrite 300 lines, with one chat and no public address. It returns the diff's lines.
func startLongEdit(t *testing.T, channel string) (hook *harness.Process, diff string) {
	h := harness.NewHome(t)
	h.Configure(channel)
	h.Serve()
	h.Run(0, "away", "on")
	var before, after, removed, added string
	for i := range 300 {
		was, is := fmt.Sprintf("  total += items[%d].price;\n", i), fmt.Sprintf("  total += taxed(items[%d].price) && rate < 1; // 税\n", i)
		before, after, removed, added = before+was, after+is, removed+"-"+was, added+"+"+is
	}
	event, err := json.Marshal(map[string]any{
		"session_id": "s", "transcript_path": "", "cwd": h.Dir, "permission_mode": "default", "hook_event_name": "PermissionRequest", "tool_name": "Edit",
		"tool_input": map[string]any{"file_path": h.Dir + "/src/cart.js", "old_string": before, "new_string": after, "replace_all": false},
	})
	harness.Must(t, err)
	return startHook(h, "claude", string(event)), removed + added
}

// diffLines returns the lines of a message that add or remove one.
func diffLines(text string) (lines string) {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") {
			lines += line
		}
	}
	return lines
}

func TestLongEditIsReadAndAllowedInTelegramAlone(t *testing.T) {
	t.Parallel()
	phone := telegramtest.Start(t)
	hook, diff := startLongEdit(t, telegramTable(phone))
	card := phone.WaitMessage(func(m telegramtest.Message) bool { return slices.Contains(m.Buttons(), "Allow") })
	harness.Contains(t, card.Text, "Edit src/cart.js +300 −300")
	var read string
	for _, page := range phone.Messages()[1:] {
		for _, code := range page.Styled("pre") {
			read += diffLines(code + "\n")
		}
	}
	equal(t, read, diff)
	phone.Tap(telegramtest.Ada, card, "Allow")
	harness.Contains(t, decision(hook), `"behavior":"allow"`)
}

func TestLongEditIsReadAndAllowedInSlackAlone(t *testing.T) {
	t.Parallel()
	team := slacktest.NewServer(t)
	hook, diff := startLongEdit(t, slackTable(team))
	card := team.WaitMessage(func(m slacktest.Message) bool { return slices.Contains(m.Buttons(), "Allow") })
	harness.Contains(t, card.Body(), "Edit src/cart.js +300 −300")
	var read string
	for _, page := range team.Messages()[1:] {
		equal(t, page.Thread, card.TS)
		read += diffLines(page.Body())
	}
	equal(t, read, diff)
	team.WaitSocket()
	team.Tap(slackUser, card, "Allow")
	harness.Contains(t, decision(hook), `"behavior":"allow"`)
}
