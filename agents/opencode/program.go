// Package opencode holds all that askbridge knows of opencode.
package opencode

import (
	"time"

	"github.com/askbridge/askbridge/agents/program"
)

// Program declares opencode.
func Program() program.Program {
	return program.Program{
		ID: "opencode", Name: "opencode", Files: []string{"<xdg>/opencode/opencode.json", "<xdg>/opencode/opencode.jsonc"},
		Servers: []string{"mcp"}, Kind: "local",
		Timeout: program.Timeout{Key: "timeout", Unit: time.Millisecond, Want: time.Hour}, CallLimit: 55 * time.Minute,
		Hooks: hooks(),
	}
}
