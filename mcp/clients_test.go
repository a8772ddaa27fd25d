package mcp

import (
	"testing"
	"time"
)

func TestCallBlocksAsLongAsItsClientIsKnownToAllow(t *testing.T) {
	const second = time.Second
	usual := limits{standard: 45 * second}
	for _, tc := range []struct {
		limits          limits
		client          string
		stdio, progress bool
		block, givesUp  time.Duration
	}{
		{usual, "unknown", true, true, 45 * second, 0},
		{usual, "claude-code", true, false, 110 * second, 0},
		{limits{standard: 45 * second, foreground: true}, "claude-code", true, false, 25 * time.Minute, 0},
		{limits{standard: 45 * second, explicit: time.Hour}, "claude-code", true, true, 110 * second, 0},
		{limits{standard: 45 * second, explicit: time.Hour, foreground: true}, "claude-code", true, true, time.Hour, 0},
		{usual, "opencode", true, true, 24 * time.Hour, 0},
		{usual, "opencode", true, false, 45 * second, 0},
		{usual, "gemini-cli-mcp-client", false, true, 570 * second, 0},
		{usual, "gemini-cli-mcp-client", false, false, 45 * second, 0},
		{usual, "codex-mcp-client", true, false, 45 * second, 120 * second},
		{limits{standard: 5 * time.Minute}, "codex-mcp-client", true, false, 5 * time.Minute, 0},
		{limits{standard: 45 * second, explicit: 9 * time.Minute}, "codex-mcp-client", true, false, 9 * time.Minute, 0},
	} {
		if block, givesUp := tc.limits.of(tc.client, tc.stdio, tc.progress); block != tc.block || givesUp != tc.givesUp {
			t.Errorf("%+v: blocks %s and gives up after %s", tc, block, givesUp)
		}
	}
}
