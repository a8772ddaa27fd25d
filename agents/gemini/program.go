// Package gemini holds all that askbridge knows of Gemini CLI.
package gemini

import (
	"time"

	"github.com/askbridge/askbridge/agents/program"
)

// Program declares Gemini CLI.
func Program() program.Program {
	return program.Program{
		ID: "gemini", Name: "Gemini CLI", Files: []string{"~/.gemini/settings.json"}, Servers: []string{"mcpServers"},
		Timeout: program.Timeout{Key: "timeout", Unit: time.Millisecond, Want: time.Hour}, CallLimit: 55 * time.Minute,
		Hooks: hooks(),
	}
}
