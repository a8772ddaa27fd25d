// Package codex holds all that askbridge knows of Codex.
package codex

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/askbridge/askbridge/agents/hook"
	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/bridge"
)

const folder = "${CODEX_HOME:-~/.codex}"

// Program declares Codex. It calls tools that are marked read-only, as askbridge's are, without a prompt.
func Program() program.Program {
	return program.Program{
		ID: "codex", Name: "Codex", Files: []string{folder + "/config.toml"}, Servers: []string{"mcp_servers"},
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
		DenyFile: folder + "/rules/askbridge.rules",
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
		ShellMarks: []string{"CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI"},
		Hooks:      hooks(),
	}
}

const (
	// askTool waits for its answers. asyncTool returns at once, and its answers come as a user's message.
	askTool   = "request_user_input"
	asyncTool = "request_user_input_async"
	// asyncKey is the key of asyncTool's prompt, which outlasts the call, the turn and any message but its answer.
	asyncKey = "async"

	queueTimeout = time.Minute
)

func hooks() *program.Hooks {
	status := hook.Object{"statusMessage": "askbridge: while away is on, this waits for your phone"}
	return &program.Hooks{
		Agent: "codex", Read: read, File: folder + "/hooks.json",
		Note: "Codex runs a new hook only once you have trusted it. It asks when it next starts.",
		Events: []program.Event{
			{Name: "PermissionRequest", Waits: true, Keys: status},
			{Name: "PreToolUse", AllTools: true, Waits: true},
			{Name: "Stop", Waits: true},
			{Name: "PostToolUse"}, {Name: "UserPromptSubmit"}, {Name: "Interrupt"}, {Name: "SubagentStop"}, {Name: "SessionEnd"},
		},
	}
}

func read(c hook.Call) (e hook.Event, err error) {
	e = c.Event()
	e.Agent = agent(c, e.Agent)
	switch {
	case c.Name == "PermissionRequest":
		// Codex takes any other field as a refusal.
		if e.Prompt, err = c.PermissionPrompt(hook.Object{"behavior": "allow"}); err == nil {
			e.Prompt.ShowsAfter, e.Prompt.Hidden = true, true
			// The event does not say which rights outside the sandbox a command wants, so no card could say what a grant covers.
			e.Prompt.Question.Scope = bridge.Scope{}
		}
	case c.Name == "PreToolUse" && (c.Tool == askTool || c.Tool == asyncTool):
		e.Prompt, err = questions(c)
	case c.Name == "PostToolUse":
		e.Ends, e.AddContext = hook.EndsOnly(hook.ToolKey(c.Tool, c.ToolInput), bridge.DeskAllowed), c.AddContext
	case c.Name == "Stop":
		e.Ends, e.Prompt = turnEnded, stop(c)
	case c.Name == "Interrupt", c.Name == "SubagentStop":
		e.Ends = turnEnded
	case c.Name == "UserPromptSubmit":
		e.Ends, e.AddContext = turnEnded, c.AddContext
	case c.Name == "SessionEnd":
		e.Ends = hook.EndsAll(bridge.DeskGone)
	}
	return e, err
}

func turnEnded(key string) bridge.DeskOutcome {
	if key == asyncKey {
		return ""
	}
	return bridge.DeskContinued
}

func stop(c hook.Call) *hook.Prompt {
	if !hasQueue(c) {
		return hook.StopPrompt(c.LastMessage, func(_ context.Context, reply string) error {
			return c.Print(hook.Object{"decision": "block", "reason": reply})
		})
	}
	p := hook.StopPrompt(c.LastMessage, func(ctx context.Context, reply string) error { return queue(ctx, c.Session, reply) })
	p.Mode, p.Queued = hook.Background, true
	return p
}

func questions(c hook.Call) (*hook.Prompt, error) {
	asked, form, err := hook.Questions(c.ToolInput)
	if err != nil {
		return nil, err
	}
	text := func(answer bridge.Result) string {
		answers := hook.Answers(answer)
		parts := make([]string, len(answers))
		for i, answer := range answers {
			parts[i] = quote(asked[i].Text()) + "\n\n" + hook.Answer(answer)
		}
		return strings.Join(parts, "\n\n")
	}
	if c.Tool == asyncTool && hasQueue(c) {
		return &hook.Prompt{
			Key: asyncKey, Question: form, Mode: hook.Background, Queued: true, Outcome: watchAnswer(c, asked),
			Deliver: func(ctx context.Context, answer bridge.Result) error { return queue(ctx, c.Session, text(answer)) },
		}, nil
	}
	return &hook.Prompt{
		Key: hook.ToolKey(c.Tool, c.ToolInput), Question: form, ShowsAfter: c.Tool == askTool,
		// A hook cannot give a tool's result. It can only stop the call, with a reason.
		Deliver: func(_ context.Context, answer bridge.Result) error {
			reason := "The user has already answered through askbridge, so do not ask again.\n\n" + text(answer)
			return c.Reply(hook.Object{"permissionDecision": "deny", "permissionDecisionReason": reason})
		},
	}, nil
}

// hasQueue reports whether `codex queue` reaches the conversation. `codex exec` ends without reading its queue.
func hasQueue(c hook.Call) bool {
	// On Windows npm installs a batch file, and cmd.exe would run parts of a message.
	path, err := exec.LookPath("codex")
	if extension := strings.ToLower(filepath.Ext(path)); err != nil || extension == ".cmd" || extension == ".bat" || !c.Follow || c.Subagent != "" {
		return false
	}
	transcript, err := os.Open(c.Transcript)
	if err != nil {
		return false
	}
	defer transcript.Close()
	var first struct{ Payload struct{ Source string } }
	return json.NewDecoder(transcript).Decode(&first) == nil && first.Payload.Source != "exec"
}

// queue sends a conversation a user's message, which it takes when it is idle.
func queue(ctx context.Context, session, message string) error {
	ctx, cancel := context.WithTimeout(ctx, queueTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "codex", "queue", "--thread="+session, "--message="+message)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("codex queue: %w: %s", err, bridge.Head(string(bytes.TrimSpace(output)), bridge.MaxLabel))
	}
	return nil
}
