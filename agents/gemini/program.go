// Package gemini holds all that askbridge knows of Gemini CLI.
package gemini

import (
	"regexp"
	"strings"
	"time"

	"github.com/askbridge/askbridge/agents/program"
)

// Program declares Gemini CLI.
func Program() program.Program {
	return program.Program{
		ID: "gemini", Name: "Gemini CLI", Files: []string{"<gemini>/settings.json"}, Servers: []string{"mcpServers"},
		Timeout: program.Timeout{Key: "timeout", Unit: time.Millisecond, Want: program.LongTimeout}, CallLimit: program.LongCall,
		Settings:  []program.Setting{{Path: []string{"trust"}, Value: true, Harm: program.Prompts}},
		Obstacles: []program.Setting{{File: program.InConfig, Path: []string{"mcp", "excluded"}, Value: program.EntryName, Listed: true, Harm: program.TurnedOff}},
		DenyFile:  "<gemini>/policies/askbridge.toml",
		DenyText: `# Written by askbridge setup client, which replaces any change.
[[rule]]
toolName = "run_shell_command"
commandPrefix = ["askbridge ` + strings.Join(program.PeopleOnly(), `", "askbridge `) + `"]
decision = "deny"
priority = 999
denyMessage = "Only a person may answer. Use ask_human."
`,
		// It keeps back a variable whose name suggests a secret, unless the entry names it.
		Inherits: func(variable string) bool {
			return !regexp.MustCompile(`(?i)token|secret|passw|key|auth|cred|private|cert`).MatchString(variable)
		},
		Forward: func(variable string) program.Setting {
			return program.Setting{Path: []string{"env", variable}, Value: "$" + variable}
		},
		Hooks: hooks(),
	}
}
