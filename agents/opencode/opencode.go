// Package opencode holds all that askbridge knows of opencode.
package opencode

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"

	"github.com/askbridge/askbridge/agents/hook"
	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/agents/scope"
	"github.com/askbridge/askbridge/bridge"
)

const folder = "${XDG_CONFIG_HOME:-~/.config}/opencode"

// Program declares opencode.
func Program() program.Program {
	p := program.Program{
		ID: "opencode", Name: "opencode", Files: []string{folder + "/opencode.json", folder + "/opencode.jsonc"},
		Servers: []string{"mcp"}, Kind: "local", Inherits: program.Everything, ShellMarks: []string{"OPENCODE"},
		Timeout: program.Timeout{Key: "timeout", Unit: time.Millisecond, Want: program.LongTimeout}, CallLimit: program.LongCall,
		Obstacles: []program.Setting{{Path: []string{"enabled"}, Value: false, Harm: program.TurnedOff}},
		Hooks:     &program.Hooks{Agent: "opencode", Read: read, File: folder + "/plugins/askbridge.js", Plugin: plugin},
	}
	p.Adapt = func(get func(path ...string) any) program.Program {
		if _, nested := get("mcp", "servers").(map[string]any); nested && get("mcp", "servers", "type") == nil {
			// Version 2 keeps its servers a level down, waits for 12 hours without being told, and has rules of another shape.
			v2 := p
			v2.Servers, v2.Timeout, v2.CallLimit = []string{"mcp", "servers"}, program.Timeout{}, 11*time.Hour
			return v2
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

//go:embed plugin.js
var plugin string

// input is the first line that the plugin sends: one of opencode's events, and what the plugin has looked up for it.
type input struct {
	Type, Directory string
	Properties      json.RawMessage
	// Arguments are those of the tool call that needs a permission, or that is for askbridge.
	Arguments hook.Object
	// LastMessage is that of a session that is idle.
	LastMessage string
	// Agent is the session itself, or the one whose subagent it is.
	Agent string
	// At is when the event came, in milliseconds. The hooks of two events may run in either order.
	At int64
	// Task is what a turn begins with.
	Task string
	// PID is opencode's own.
	PID hook.Process
}

func read(c hook.Call) (e hook.Event, err error) {
	var in input
	var properties struct {
		SessionID, Permission string
		Patterns              []string
		Metadata              hook.Object
	}
	if err := cmp.Or(json.Unmarshal(c.Raw, &in), json.Unmarshal(in.Properties, &properties)); err != nil {
		return e, err
	}
	e = hook.Event{Conversation: properties.SessionID, Dir: in.Directory, Process: in.PID}
	pipe := &pipe{call: c, failure: make(chan string, 1)}
	e.Agent = agent(in, properties.SessionID)
	switch {
	case c.Listen:
		e.Agent.Wake = func(_ context.Context, text string) error { return pipe.send(hook.Object{"say": text}) }
		e.Agent.Halt = func(text string) error { return pipe.send(hook.Object{"abort": true, "say": text}) }
		go pipe.listen() // It ends with stdin, or with the process.
	case in.Type == "permission.asked":
		subject := hook.Object{"patterns": properties.Patterns}
		if len(properties.Metadata) > 0 {
			subject = properties.Metadata
		} else if len(in.Arguments) > 0 {
			subject = in.Arguments
		}
		e.Prompt = permission(pipe, properties.Permission, subject, in.Directory)
		// Only the call's own arguments say where a command runs.
		arguments, _ := json.Marshal(in.Arguments) // It was JSON before.
		e.Prompt.Question.Scope = scope.Of(properties.Permission, arguments, in.Directory)
	case in.Type == "question.asked":
		e.Prompt, err = questions(pipe, in.Properties)
	case in.Type == "session.idle" && !e.Agent.Subagent:
		e.Prompt = hook.StopPrompt(in.LastMessage, func(_ context.Context, reply string) error { return pipe.send(hook.Object{"say": reply}) })
	default:
		e.Conversation = "" // The plugin ends prompts itself, in the order of its events.
	}
	if e.Prompt != nil {
		e.Prompt.Mode, e.Prompt.Outcome = hook.Apart, pipe.outcome
		go pipe.listen() // It ends with stdin, or with the process.
	}
	return e, err
}

// agent returns what an event of a session tells of its agent.
func agent(in input, session string) hook.Agent {
	a := hook.Agent{ID: in.Agent, Subagent: in.Agent != "" && in.Agent != session, Shared: true, Wakes: true, Task: in.Task, LastMessage: in.LastMessage}
	if in.At != 0 {
		a.At = time.UnixMilli(in.At)
	}
	switch in.Type {
	case "chat.message":
		a.State, a.Begins = bridge.AgentWorking, true
	case "tool.execute.before":
		a.Call, _ = json.Marshal(in.Arguments) // It was JSON before.
	case "permission.asked", "question.asked":
		a.State = bridge.AgentWaiting
	case "permission.replied", "question.replied", "question.rejected":
		a.State = bridge.AgentWorking
	case "session.idle":
		a.State = bridge.AgentIdle
	case "session.deleted":
		a.State = bridge.AgentGone
	}
	return a
}

func permission(pipe *pipe, name string, subject hook.Object, dir string) *hook.Prompt {
	shown, _ := json.Marshal(subject) // It was JSON before.
	return &hook.Prompt{
		Key: "permission", Question: hook.Permission(name, shown, dir),
		Deliver: func(_ context.Context, answer bridge.Result) error {
			if hook.Allowed(answer) {
				return pipe.send(hook.Object{"reply": hook.Object{"reply": "once"}, "say": hook.Note(answer)})
			}
			return pipe.send(hook.Object{"reply": hook.Object{"reply": "reject", "message": hook.Reason(answer)}})
		},
	}
}

func questions(pipe *pipe, request json.RawMessage) (*hook.Prompt, error) {
	_, form, err := hook.Questions(request)
	if err != nil {
		return nil, err
	}
	return &hook.Prompt{Key: "question", Question: form, Deliver: func(_ context.Context, answer bridge.Result) error {
		answers := make([][]string, len(form.Steps))
		for i, result := range hook.Answers(answer) {
			answers[i] = result.Selected
			if typed := hook.Instruction(result); typed != "" {
				answers[i] = append(answers[i], typed)
			}
		}
		return pipe.send(hook.Object{"reply": hook.Object{"answers": answers}})
	}}, nil
}

// pipe is the rest of the exchange with the plugin. That writes one more line: what became
// of the prompt at the terminal, or whether opencode took the decision.
type pipe struct {
	call    hook.Call
	ended   atomic.Value
	failure chan string
}

func (p *pipe) listen() {
	last := struct {
		Outcome bridge.DeskOutcome
		Error   string
	}{}
	if p.call.Stdin.Decode(&last) != nil {
		last.Outcome = bridge.DeskGone
	}
	if last.Outcome != "" {
		last.Error = "the prompt is no longer showing"
	}
	p.ended.Store(last.Outcome)
	p.failure <- last.Error
}

func (p *pipe) outcome() bridge.DeskOutcome {
	outcome, _ := p.ended.Load().(bridge.DeskOutcome)
	return outcome
}

func (p *pipe) send(decision hook.Object) error {
	if err := p.call.Print(decision); err != nil {
		return err
	}
	if failure := <-p.failure; failure != "" {
		return errors.New(failure)
	}
	return nil
}
