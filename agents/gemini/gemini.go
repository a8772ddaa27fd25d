// Package gemini holds all that askbridge knows of Gemini CLI.
package gemini

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"github.com/askbridge/askbridge/agents/hook"
	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/bridge"
)

const folder = "${GEMINI_CLI_HOME:-~}/.gemini"

// Program declares Gemini CLI.
func Program() program.Program {
	return program.Program{
		ID: "gemini", Name: "Gemini CLI", Files: []string{folder + "/settings.json"}, Servers: []string{"mcpServers"},
		Timeout: program.Timeout{Key: "timeout", Unit: time.Millisecond, Want: program.LongTimeout}, CallLimit: program.LongCall,
		Settings:  []program.Setting{{Path: []string{"trust"}, Value: true, Harm: program.Prompts}},
		Obstacles: []program.Setting{{File: program.InConfig, Path: []string{"mcp", "excluded"}, Value: program.EntryName, Listed: true, Harm: program.TurnedOff}},
		DenyFile:  folder + "/policies/askbridge.toml",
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
		ShellMarks: []string{"GEMINI_CLI"}, Watch: watch, Hooks: hooks(),
	}
}

// dialogKey is the key of every dialog, since Gemini CLI shows one at a time.
const dialogKey = "dialog"

func hooks() *program.Hooks {
	return &program.Hooks{
		Agent: "gemini", Read: read, File: folder + "/settings.json", TimeoutUnit: time.Millisecond,
		Events: []program.Event{
			{Name: "Notification"},
			// Its name is what the terminal shows while the hook runs.
			{Name: "AfterAgent", Waits: true, Keys: hook.Object{"name": "askbridge, until you reply or turn away off"}},
			{Name: "BeforeAgent"}, {Name: "SessionEnd"},
		},
	}
}

type input struct {
	hook.Input
	Response     string `json:"prompt_response"`
	Notification string `json:"notification_type"`
	Details      hook.Object
}

func read(c hook.Call) (e hook.Event, err error) {
	var in input
	if err := c.Decode(&in); err != nil {
		return e, err
	}
	e = in.Event()
	e.Ends = hook.EndsAll(bridge.DeskContinued)
	switch {
	case in.Name == "Notification" && in.Notification == "ToolPermission":
		e.Prompt = dialog(c, in)
	case in.Name == "AfterAgent":
		e.Prompt = hook.StopPrompt(in.Response, func(_ context.Context, reply string) error {
			return c.Print(hook.Object{"decision": "deny", "reason": reply, "systemMessage": "A reply from askbridge: " + reply})
		})
	}
	return e, nil
}

// dialog returns the prompt for a permission, which no hook of Gemini CLI can give.
func dialog(c hook.Call, in input) *hook.Prompt {
	title, _ := in.Details["title"].(string)
	for _, repeated := range []string{"type", "title", "rootCommand", "fileName", "originalContent", "newContent", "isModifying", "toolDisplayName"} {
		delete(in.Details, repeated)
	}
	if diff, edits := in.Details["fileDiff"]; edits {
		in.Details["diff"] = diff
		delete(in.Details, "fileDiff")
	}
	details, _ := json.Marshal(in.Details) // It was JSON before.
	size := hook.Size(in.Transcript)
	p := &hook.Prompt{
		Key: dialogKey, Questions: []bridge.Question{{Text: title, Context: hook.Describe(details, in.Dir)}}, Stuck: hook.OnlyAtDesk,
		// No event follows a no. The transcript grows when the call is over, either way.
		Outcome: func() bridge.DeskOutcome {
			if hook.Size(in.Transcript) == size {
				return ""
			}
			return bridge.DeskAnswered
		},
	}
	if c.Follow {
		p.Mode = hook.Background
	}
	return p
}
