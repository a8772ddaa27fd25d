// Package opencode holds all that askbridge knows of opencode.
package opencode

import (
	"time"

	"github.com/askbridge/askbridge/agents/program"
)

// Program declares opencode.
func Program() program.Program {
	p := program.Program{
		ID: "opencode", Name: "opencode", Files: []string{"<xdg>/opencode/opencode.json", "<xdg>/opencode/opencode.jsonc"},
		Servers: []string{"mcp"}, Kind: "local", Inherits: program.Everything,
		Timeout: program.Timeout{Key: "timeout", Unit: time.Millisecond, Want: program.LongTimeout}, CallLimit: program.LongCall,
		Obstacles: []program.Setting{{Path: []string{"enabled"}, Value: false, Harm: program.TurnedOff}},
		Hooks:     hooks(),
	}
	p.Adapt = func(get func(path ...string) any) program.Program {
		if _, nested := get("mcp", "servers").(map[string]any); nested && get("mcp", "servers", "type") == nil {
			return version2(p)
		}
		return withPermissions(p, get)
	}
	return p
}

// withPermissions adds the rules of version 1. The last rule that matches wins, and a new one goes last.
func withPermissions(p program.Program, get func(path ...string) any) program.Program {
	rule := func(action, harm string, optional bool, path ...string) program.Setting {
		return program.Setting{
			File: program.InConfig, Path: append([]string{"permission"}, path...), Value: action, Shorthand: true, Harm: harm, Optional: optional,
		}
	}
	p.Settings = program.Each(program.PeopleOnly(), func(command string) program.Setting {
		return rule("deny", program.SelfAnswers, true, "bash", "askbridge "+command+" *")
	})
	// It prompts for no tool until its user sets a rule for all of them, which ours must follow.
	forAll, single := get("permission").(string)
	if !single {
		forAll, _ = get("permission", "*").(string)
	}
	if forAll != "" && forAll != "allow" || get("permission", "askbridge_*") != nil {
		p.Settings = append(p.Settings, rule("allow", program.Prompts, false, "askbridge_*"))
	}
	return p
}

// version2 keeps its servers a level down, waits for 12 hours without being told, and has rules of another shape.
func version2(p program.Program) program.Program {
	p.Servers, p.Timeout, p.CallLimit = []string{"mcp", "servers"}, program.Timeout{}, 11*time.Hour
	return p
}
