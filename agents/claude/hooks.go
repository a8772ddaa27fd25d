package claude

import "github.com/askbridge/askbridge/agents/program"

func hooks() *program.Hooks {
	return &program.Hooks{File: "<claude>/settings.json", Agent: "claude", Events: []program.Event{
		{Name: "PermissionRequest"}, {Name: "PreToolUse", Matcher: "AskUserQuestion"}, {Name: "Stop"},
	}}
}
