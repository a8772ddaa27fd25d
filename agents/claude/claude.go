// Package claude holds all that askbridge knows of Claude Code.
package claude

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/askbridge/askbridge/agents/hook"
	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/bridge"
)

const (
	folder       = "${CLAUDE_CONFIG_DIR:-~/.claude}"
	settingsFile = folder + "/settings.json"
)

// Program declares Claude Code.
func Program() program.Program {
	p := program.Program{
		ID: "claude-code", Name: "Claude Code", Files: []string{"${CLAUDE_CONFIG_DIR:-~}/.claude.json"}, Signs: []string{folder},
		Servers: []string{"mcpServers"}, Kind: "stdio", Inherits: program.Everything, ShellMarks: []string{"CLAUDECODE"},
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
		p.Obstacles = append(p.Obstacles, permission("ask", rule, program.Prompts), permission("deny", rule, program.Refuses))
	}
	return p
}

func permission(list, rule, harm string) program.Setting {
	return program.Setting{File: settingsFile, Path: []string{"permissions", list}, Value: rule, Listed: true, Harm: harm}
}

const (
	askTool  = "AskUserQuestion"
	planTool = "ExitPlanMode"
)

func hooks() *program.Hooks {
	return &program.Hooks{
		Agent: "claude", Read: read, File: settingsFile,
		Events: []program.Event{
			{Name: "PermissionRequest", Waits: true},
			// It runs in the background, and wakes the model by exiting with 2.
			{Name: "Stop", Waits: true, Keys: rewake("A reply from askbridge", "The user is away from the terminal, and replied to your last message through askbridge:")},
			{Name: "PreToolUse", AllTools: true}, {Name: "PostToolUse"}, {Name: "PostToolUseFailure"}, {Name: "PostToolBatch"},
			{Name: "SessionStart"}, {Name: "UserPromptSubmit"}, {Name: "SubagentStop"}, {Name: "SessionEnd"},
			// A listener outlasts Esc, which brings no event. It ends when it wakes the model, so each of these starts one if need be.
			listener("SessionStart"), listener("UserPromptSubmit"), listener("Stop"),
		},
	}
}

func rewake(summary, message string) hook.Object {
	return hook.Object{"asyncRewake": true, "rewakeSummary": summary, "rewakeMessage": message}
}

func listener(event string) program.Event {
	return program.Event{Name: event, Listens: true, Keys: rewake("A message from askbridge", "The user is away from the terminal, and has written to you:")}
}

func read(c hook.Call) (e hook.Event, err error) {
	// Two terminals that have resumed one session share its id, and each is an agent of its own.
	c.Session += "/" + os.Getenv("CLAUDE_PID")
	e = c.Event()
	e.Agent = agent(c, e.Agent)
	_, _ = fmt.Sscan(os.Getenv("CLAUDE_PID"), &e.Process) // Without it, the hook's parent will do.
	switch {
	case c.Listen:
	case c.Name == "PermissionRequest" && (c.Tool != askTool || c.Follow):
		// End any earlier prompt for the same call, or it would be given this one's outcome.
		e.Ends = hook.EndsOnly(key(c.Tool, c.ToolInput), bridge.DeskContinued)
		e.Prompt, err = dialog(c)
	case c.Name == "PreToolUse" && c.Tool == askTool && !c.Follow:
		e.Prompt, err = questions(c)
	case c.Name == "PostToolUse" && c.Tool == askTool:
		e.Ends = hook.EndsOnly(key(c.Tool, c.ToolInput), bridge.DeskAnswered)
	case c.Name == "PostToolUse", c.Name == "PostToolUseFailure":
		e.Ends, e.AddContext = hook.EndsOnly(key(c.Tool, c.ToolInput), bridge.DeskAllowed), c.AddContext
	case c.Name == "PostToolBatch":
		e.AddContext = c.AddContext
	case c.Name == "UserPromptSubmit":
		e.Ends, e.AddContext = hook.EndsAll(bridge.DeskContinued), c.AddContext
	case c.Name == "Stop":
		e.Ends, e.Prompt = hook.EndsAll(bridge.DeskContinued), stop(c)
	case c.Name == "SubagentStop":
		e.Ends = hook.EndsAll(bridge.DeskContinued)
	case c.Name == "SessionEnd":
		e.Ends = hook.EndsAll(bridge.DeskGone)
	}
	return e, err
}

// key is [hook.ToolKey], but for the two tools whose input the dialog rewrites.
func key(tool string, input json.RawMessage) string {
	if tool == planTool || tool == askTool {
		return tool
	}
	return hook.ToolKey(tool, input)
}

// attended reports whether Claude Code has a screen, which `claude -p` has not.
func attended() bool { return os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "1" }

// inTerminal reports whether that screen is its own, and not an editor's.
func inTerminal() bool { return attended() && os.Getenv("CLAUDE_CODE_ENTRYPOINT") == "cli" }

// dialog returns the prompt for a permission, a plan or a question.
func dialog(c hook.Call) (p *hook.Prompt, err error) {
	switch c.Tool {
	case askTool:
		p, err = questions(c)
	case planTool:
		p, err = plan(c)
	default:
		p, err = c.PermissionPrompt(hook.Object{"behavior": "allow"})
	}
	if err != nil {
		return nil, err
	}
	p.Key, p.ShowsAfter = key(c.Tool, c.ToolInput), attended()
	p.Outcome = watchDialog(c)
	if c.Follow && attended() && c.Transcript != "" && c.Tool != askTool {
		result := watchResult(c)
		p.CallEnded = func() bool { return result() != nil }
	}
	// A subagent in the background shows its dialog only after the hook has returned.
	if c.Follow && inTerminal() && c.Subagent == "" {
		p.Mode, p.ShowsAfter = hook.Concurrent, false
	}
	return p, nil
}

func plan(c hook.Call) (*hook.Prompt, error) {
	// Without updatedInput, Claude Code passes over the decision.
	p, err := c.PermissionPrompt(hook.Object{"behavior": "allow", "updatedInput": c.ToolInput})
	var fields hook.Object
	if err != nil || json.Unmarshal(c.ToolInput, &fields) != nil {
		return p, err
	}
	if text, _ := fields["plan"].(string); strings.TrimSpace(text) != "" {
		delete(fields, "plan")
		delete(fields, "planFilePath")
		rest, _ := json.Marshal(fields) // It was JSON before.
		q := &p.Question
		q.Header, q.Text, q.Context = "Plan", "Go ahead with this plan?", hook.Describe(rest, "")+text
	}
	return p, nil
}

// questions returns the prompt for Claude Code's own questions, whose answers are added to the tool's input.
func questions(c hook.Call) (*hook.Prompt, error) {
	asked, form, err := hook.Questions(c.ToolInput)
	var fields map[string]json.RawMessage
	if err := errors.Join(err, json.Unmarshal(c.ToolInput, &fields)); err != nil {
		return nil, err
	}
	return &hook.Prompt{Key: askTool, Question: form, Deliver: func(_ context.Context, answer bridge.Result) error {
		answers := map[string]string{}
		for i, result := range hook.Answers(answer) {
			answers[asked[i].Text()] = hook.Answer(result)
		}
		fields["answers"], _ = json.Marshal(answers) // Strings cannot fail.
		if c.Name == "PreToolUse" {
			return c.Reply(hook.Object{"permissionDecision": "allow", "updatedInput": fields})
		}
		return c.Reply(hook.Object{"decision": hook.Object{"behavior": "allow", "updatedInput": fields}})
	}}, nil
}
