// Package codex holds all that askbridge knows of Codex.
package codex

import (
	"strings"
	"time"

	"github.com/askbridge/askbridge/agents/program"
)

// Program declares Codex. It calls tools that are marked read-only, as askbridge's are, without a prompt.
func Program() program.Program {
	return program.Program{
		ID: "codex", Name: "Codex", Files: []string{"<codex>/config.toml"}, Servers: []string{"mcp_servers"},
		Timeout: program.Timeout{Key: "tool_timeout_sec", Unit: time.Second, Want: program.LongTimeout}, CallLimit: program.LongCall,
		Settings: program.Each([]string{"code_mode", "deferred"}, func(mode string) program.Setting {
			return program.Setting{
				Path: []string{"omit_tools_from"}, Value: mode, Listed: true,
				Harm: "its model asks from a script that stops waiting after 31 s, and can miss the answer",
			}
		}),
		Obstacles: []program.Setting{
			{Path: []string{"enabled"}, Value: false, Harm: program.TurnedOff},
			{Path: []string{"default_tools_approval_mode"}, Value: "prompt", Harm: program.Prompts},
		},
		DenyFile: "<codex>/rules/askbridge.rules",
		DenyText: `# Written by askbridge setup client, which replaces any change.
prefix_rule(
    pattern = ["askbridge", ["` + strings.Join(program.PeopleOnly(), `", "`) + `"]],
    decision = "forbidden",
    justification = "Only a person may answer. Use ask_human.",
)
`,
		Forward: func(variable string) program.Setting {
			return program.Setting{Path: []string{"env_vars"}, Value: variable, Listed: true}
		},
		Hooks: hooks(),
	}
}
