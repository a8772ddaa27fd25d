// Package claude holds all that askbridge knows of Claude Code.
package claude

import (
	"time"

	"github.com/askbridge/askbridge/agents/program"
)

// Program declares Claude Code.
func Program() program.Program {
	return program.Program{
		ID: "claude-code", Name: "Claude Code", Files: []string{"<claude-state>/.claude.json"}, Signs: []string{"<claude>"},
		Servers: []string{"mcpServers"}, Kind: "stdio", Timeout: program.Timeout{Key: "timeout", Unit: time.Millisecond, Want: time.Hour},
		Hooks: hooks(),
	}
}
