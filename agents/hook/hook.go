package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/workspace"
)

// eventTimeout bounds what a hook that asks nothing spends on the server, while its agent stands still.
const eventTimeout = 10 * time.Second

// Server is what a hook needs of askbridge's server.
type Server interface {
	// Start finds the server, and starts it if need be. Away starts none.
	Start(ctx context.Context) error
	Away(ctx context.Context) (bool, error)
	Ask(ctx context.Context, r bridge.Request) (bridge.Ticket, error)
	Result(ctx context.Context, call bridge.Call) (bridge.Result, error)
	CloseAtDesk(ctx context.Context, id string, outcome bridge.DeskOutcome) error
	Notify(ctx context.Context, from bridge.Asker, title, message string, files ...bridge.Attachment) (id string, err error)
}

// Hook is `askbridge hook` for one agent program.
type Hook struct {
	Read   Reader
	Server Server
	State  State
	// Client is the program's id, which its cards show.
	Client string
	// Timeout is how long a prompt is offered.
	Timeout time.Duration
	// Follow is [Call.Follow].
	Follow bool

	// Detach returns the command for the same hook with Detached set, in a process that outlives this one.
	Detach   func() (*exec.Cmd, error)
	Detached bool
}

// handover is the stdin of a detached hook.
type handover struct {
	Input json.RawMessage
	// File is the prompt's file, and Parent the process that ran the hook.
	File   string
	Parent int
}

// Run handles the event on stdin, and returns the hook's exit code. After an error the agent has been given no decision.
func (h Hook) Run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) (exitCode int, err error) {
	decoder, job := json.NewDecoder(stdin), handover{Parent: os.Getppid()}
	if h.Detached {
		err = decoder.Decode(&job)
	} else {
		err = decoder.Decode(&job.Input)
	}
	c := Call{Raw: job.Input, Stdin: decoder, Stdout: stdout, Stderr: stderr, Follow: h.Follow, State: h.State}
	if err = cmp.Or(err, json.Unmarshal(c.Raw, &c.Input)); err != nil {
		return 0, fmt.Errorf("stdin is not a hook's event: %w", err)
	}
	e, err := h.Read(c)
	if err == nil && h.Follow && !h.Detached {
		if err = h.endPrompts(ctx, e); err == nil && e.Prompt != nil {
			// The file is made before the agent goes on, so that no later event can miss it.
			job.File, err = h.State.create(e.Conversation, e.Prompt.fileKey(), promptFile, nil)
		}
	}
	if err != nil || e.Prompt == nil {
		return 0, err
	}
	return h.offer(ctx, e, job)
}

// endPrompts deals with the earlier prompts that an event has ended.
func (h Hook) endPrompts(ctx context.Context, e Event) (err error) {
	files := h.State.endedBy(e)
	for _, file := range files[promptFile] {
		err = errors.Join(err, appendOutcome(file.path, file.outcome))
	}
	ctx, cancel := context.WithTimeout(ctx, eventTimeout)
	defer cancel()
	for _, file := range files[cardFile] {
		if waitID, ok := take(file.path); ok {
			// The agent may have killed the prompt's own hook. If not, either one closes the card.
			_ = h.Server.CloseAtDesk(ctx, string(waitID), file.outcome)
		}
	}
	h.deliverNotes(ctx, e, files[noteFile])
	return err
}

// offer relays the event's prompt, from this process or from a detached one.
func (h Hook) offer(ctx context.Context, e Event, job handover) (exitCode int, err error) {
	p := *e.Prompt
	switch {
	case h.Detached && p.Mode == Blocking:
		// The first process has returned to the agent, which now takes an answer only at its terminal.
		p.Mode, p.Deliver, p.Stuck = Concurrent, nil, OnlyAtDesk
	case !h.Detached && p.Mode == Background:
		return 0, h.detach(job)
	}
	r := &relay{Hook: h, prompt: p, conversation: e.Conversation, asker: workspace.At(e.Dir), job: job, started: time.Now(), parentIsAgent: !h.Detached}
	// With no directory, no later hook takes over this one's wait: its Allow is for this prompt alone.
	r.asker.Client, r.asker.Session, r.asker.Dir = h.Client, bridge.NewID("hook"), ""
	delivered, err := r.run(ctx)
	if errors.Is(err, errAtDesk) && p.ShowsAfter && h.Follow {
		// The terminal now shows it, so the call that follows can end it.
		showing := h.State.newPath(e.Conversation, p.Key, promptFile)
		if err := os.Rename(job.File, showing); err != nil {
			return 0, err
		}
		job.File = showing
		return 0, h.detach(job)
	}
	_ = os.Remove(job.File) // Without Follow there is none.
	switch {
	case delivered:
		return p.ExitCode, nil
	case errors.Is(err, errAtDesk), errors.Is(err, errEnded):
		return 0, nil
	default:
		return 0, err
	}
}

func (h Hook) detach(job handover) error {
	cmd, err := h.Detach()
	if err != nil {
		return err
	}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start the hook in the background: %w", err)
	}
	return errors.Join(Call{Stdout: stdin}.Print(job), stdin.Close(), cmd.Process.Release())
}
