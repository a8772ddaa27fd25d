// Package claude holds all that askbridge knows of Claude Code.
package claude

import (
	"time"

	"github.com/askbridge/askbridge/agents/program"
)

const settingsFile = "<claude>/settings.json"

// Program declares Claude Code.
func Program() program.Program {
	p := program.Program{
		ID: "claude-code", Name: "Claude Code", Files: []string{"<claude-state>/.claude.json"}, Signs: []string{"<claude>"},
		Servers: []string{"mcpServers"}, Kind: "stdio", Inherits: program.Everything,
		Timeout: program.Timeout{Key: "timeout", Unit: time.Millisecond, Want: program.LongTimeout}, CallLimit: program.LongCall,
		Settings: []program.Setting{
			{Path: []string{"alwaysLoad"}, Value: true, Harm: "its model does not see askbridge's tools until it searches for them"},
			permission("allow", "mcp__askbridge", program.Prompts),
			{
				// Otherwise it moves a call to the background after two minutes, and the model carries on unanswered.
				// It has no such switch for one server.
				File: settingsFile, Path: []string{"env", "CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS"}, Value: "0",
				Harm: "waiting costs it a model request every 110 s", Optional: true,
			},
		},
		Note:  "It now waits for a long call of any MCP server, where it would move the call to the background.",
		Hooks: hooks(),
	}
	for _, command := range program.PeopleOnly() {
		rule := permission("deny", "Bash(askbridge "+command+" *)", program.SelfAnswers)
		rule.Optional = true
		p.Settings = append(p.Settings, rule)
	}
	// These lists outrank the one that allows.
	for _, rule := range []string{"mcp__*", "mcp__askbridge", "mcp__askbridge__*", "mcp__askbridge__ask_human", "mcp__askbridge__resume_wait"} {
		p.Obstacles = append(p.Obstacles, permission("ask", rule, program.Prompts), permission("deny", rule, "it refuses to ask"))
	}
	return p
}

func permission(list, rule, harm string) program.Setting {
	return program.Setting{File: settingsFile, Path: []string{"permissions", list}, Value: rule, Listed: true, Harm: harm}
}
