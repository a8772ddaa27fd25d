// Package codex holds all that askbridge knows of Codex.
package codex

import (
	"time"

	"github.com/askbridge/askbridge/agents/program"
)

// Program declares Codex.
func Program() program.Program {
	return program.Program{
		ID: "codex", Name: "Codex", Files: []string{"<codex>/config.toml"}, Servers: []string{"mcp_servers"},
		Timeout: program.Timeout{Key: "tool_timeout_sec", Unit: time.Second, Want: time.Hour}, CallLimit: 55 * time.Minute,
		Hooks: hooks(),
	}
}
