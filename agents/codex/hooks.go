package codex

import "github.com/askbridge/askbridge/agents/program"

func hooks() *program.Hooks {
	return &program.Hooks{
		File: "<codex>/hooks.json", Agent: "codex", Events: []program.Event{{Name: "PermissionRequest"}, {Name: "Stop"}},
		Note: "Codex runs a new hook only once you have trusted it under /hooks.",
	}
}
