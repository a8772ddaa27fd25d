// Package gemini holds all that askbridge knows of Gemini CLI.
package gemini

import (
	"context"
	"encoding/json"
	"fmt"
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

func hooks() *program.Hooks {
	return &program.Hooks{
		Agent: "gemini", Read: read, File: folder + "/settings.json", TimeoutUnit: time.Millisecond,
		Events: []program.Event{
			{Name: "Notification"},
			// Its name is what the terminal shows while the hook runs.
			{Name: "AfterAgent", Waits: true, Keys: hook.Object{"name": "askbridge, until you reply or turn away off"}},
			{Name: "SessionStart"}, {Name: "BeforeAgent"}, {Name: "BeforeTool"}, {Name: "AfterTool"}, {Name: "SessionEnd"},
		},
	}
}

// subagentTool runs a subagent, and returns once that has finished.
const subagentTool = "invoke_agent"

func read(c hook.Call) (e hook.Event, err error) {
	var in struct {
		Response     string `json:"prompt_response"`
		Notification string `json:"notification_type"`
		Details      hook.Object
	}
	if err := json.Unmarshal(c.Raw, &in); err != nil {
		return e, err
	}
	// Two terminals that have resumed one session share its id, and each is an agent of its own.
	c.Session += fmt.Sprint("/", c.Origin.Agent)
	e = c.Event()
	e.Ends = hook.EndsAll(bridge.DeskContinued)
	switch a := &e.Agent; {
	case c.Name == "SessionStart":
		a.State = bridge.AgentIdle
	case c.Name == "BeforeAgent":
		a.State, a.Begins, a.Task, a.Step, e.AddContext = bridge.AgentWorking, true, c.Prompt, true, c.AddContext
	case c.Name == "BeforeTool", c.Name == "AfterTool":
		// Another call's dialog may be showing.
		a.State, a.Step, a.HaltEnds, e.AddContext, e.Ends = bridge.AgentWorking, c.Name == "AfterTool", true, c.AddContext, nil
		a.Halt = func(text string) error { return c.Print(hook.Object{"continue": false, "stopReason": text}) }
		if c.Tool == subagentTool {
			a.Delegates = map[string]int{"BeforeTool": 1, "AfterTool": -1}[c.Name]
		}
	case c.Name == "Notification" && in.Notification == "ToolPermission":
		a.State, e.Prompt = bridge.AgentWaiting, dialog(c, in.Details)
	case c.Name == "AfterAgent":
		a.State, a.LastMessage = bridge.AgentIdle, in.Response
		e.Prompt = hook.StopPrompt(in.Response, func(_ context.Context, reply string) error {
			return c.Print(hook.Object{"decision": "deny", "reason": reply, "systemMessage": "A reply from askbridge: " + reply})
		})
	case c.Name == "SessionEnd":
		a.State, e.Ends = bridge.AgentGone, hook.EndsAll(bridge.DeskGone)
	}
	return e, nil
}

// dialog returns the prompt for a permission, which no hook of Gemini CLI can give.
func dialog(c hook.Call, fields hook.Object) *hook.Prompt {
	// A title such as "Confirm Edit: cart.go" names the tool, and then what another field has.
	title, _ := fields["title"].(string)
	tool, _, _ := strings.Cut(strings.TrimPrefix(title, "Confirm "), ": ")
	for _, repeated := range []string{"type", "title", "rootCommand", "fileName", "originalContent", "newContent", "isModifying", "toolDisplayName"} {
		delete(fields, repeated)
	}
	if diff, edits := fields["fileDiff"]; edits {
		fields["diff"] = diff
		delete(fields, "fileDiff")
	}
	details, _ := json.Marshal(fields) // It was JSON before.
	p := &hook.Prompt{
		// Gemini CLI shows one dialog at a time, so they share a key.
		Key: "dialog", Question: hook.Permission(tool, details, c.Dir), Stuck: hook.OnlyAtDesk,
		// No event follows a no. The transcript grows when the call is over, either way.
		Outcome: func() bridge.DeskOutcome {
			if hook.Size(c.Transcript) == c.Origin.TranscriptSize {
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
