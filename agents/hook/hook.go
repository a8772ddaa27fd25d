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
)

// Server is what a hook needs of askbridge's server.
type Server interface {
	// Start finds the server, and starts it if need be. Away starts none.
	Start(ctx context.Context) error
	Away(ctx context.Context) (bool, error)
	Ask(ctx context.Context, r bridge.Request) (bridge.Ticket, error)
	Result(ctx context.Context, call bridge.Call) (bridge.Result, error)
	CloseAtDesk(ctx context.Context, id string, outcome bridge.DeskOutcome) error
	Report(ctx context.Context, r bridge.Report) (queued int, err error)
	Hold(ctx context.Context, session string)
	Peek(ctx context.Context, from bridge.Asker, after int, block time.Duration) ([]bridge.Message, error)
	Take(ctx context.Context, from bridge.Asker, claim string) ([]bridge.Message, error)
	Settle(ctx context.Context, from bridge.Asker, o bridge.Outcome) error
	Notify(ctx context.Context, from bridge.Asker, title, message string, files ...bridge.Attachment) (id string, err error)
	TellUndelivered(ctx context.Context, from bridge.Asker, waitID, message string)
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
	// Follow and Listen are as in [Call].
	Follow, Listen bool

	// Command returns the command for the same hook in a session of its own. That
	// calls Launch, or if detached is set, Run with Detached set.
	Command  func(detached bool) (*exec.Cmd, error)
	Detached bool
}

// Run handles the event on stdin, and returns the hook's exit code. After an error the agent has been given no decision.
func (h Hook) Run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) (exitCode int, err error) {
	c := Call{Stdin: json.NewDecoder(stdin), Stdout: stdout, Stderr: stderr, Follow: h.Follow, Listen: h.Listen, State: h.State}
	if h.Detached {
		return 0, h.runDetached(ctx, c)
	}
	if err := cmp.Or(c.Stdin.Decode(&c.Raw), json.Unmarshal(c.Raw, &c.Input)); err != nil {
		return 0, fmt.Errorf("stdin is not a hook's event: %w", err)
	}
	c.Origin = Origin{Agent: agentProcess(), At: time.Now(), TranscriptSize: Size(c.Transcript)}
	e, err := h.read(c)
	c.Origin.Agent = cmp.Or(e.Process, c.Origin.Agent)
	j := job{Input: c.Raw, Origin: c.Origin}
	switch {
	case err != nil:
		return 0, err
	case h.Listen:
		return h.listen(ctx, e, c.Origin)
	case h.Follow:
		if err := h.keepUp(ctx, &e, &j); err != nil {
			return 0, err
		}
	}
	if e.Prompt == nil {
		return 0, nil
	}
	return h.offer(ctx, c, e, j)
}

func (h Hook) read(c Call) (Event, error) {
	e, err := h.Read(c)
	if e.Agent.At = cmp.Or(e.Agent.At, c.Origin.At); !h.Follow {
		e.Agent = Agent{} // It would miss most of what the agent does.
	}
	return e, err
}

// keepUp does what every event needs: it ends earlier prompts, notes the agent's state, and gives the agent what is waiting for it.
func (h Hook) keepUp(ctx context.Context, e *Event, j *job) (err error) {
	ended := h.State.endedBy(*e)
	if e.Prompt != nil {
		// The file is made before the agent goes on or shows as idle, so that nothing later can miss it.
		j.File, err = h.State.create(e.Conversation, e.Prompt.fileKey(), promptFile, nil)
	}
	if e.Agent.ID != "" && err == nil {
		err = h.follow(&e.Agent, *j)
	}
	tell := func(text string) error { return addContext(*e, ended[noteFile], text) }
	printed, stepErr := h.step(ctx, e.Agent, tell)
	if !printed {
		stepErr = tell("")
	} else if e.Prompt != nil {
		e.Prompt, stepErr = nil, errors.Join(stepErr, os.Remove(j.File))
	}
	// The notes go first. A relay takes one that is still there after the outcome for undelivered.
	return errors.Join(err, stepErr, endPrompts(ended))
}

// endPrompts tells the relays of some prompts what became of them.
func endPrompts(ended map[string][]endedFile) (err error) {
	for _, file := range ended[promptFile] {
		err = errors.Join(err, appendOutcome(file.path, file.outcome))
	}
	return err
}

// offer starts the relay for the event's prompt.
func (h Hook) offer(ctx context.Context, c Call, e Event, j job) (exitCode int, err error) {
	switch e.Prompt.Mode {
	case Apart:
		return 0, h.newRelay(e, j, nil).serve(ctx)
	case Background:
		return 0, h.detach(j)
	case Concurrent:
		return h.attach(ctx, j, c)
	default:
		if e.Prompt.holdsTurn(e.Agent) && len(h.peek(ctx, e.Agent)) > 0 && h.wake(ctx, e, func(text string) error { return e.Prompt.SendOn(ctx, text) }) {
			return e.Prompt.ExitCode, os.Remove(j.File)
		}
		// At the desk, the agent does not wait for another process to start.
		away, err := h.away(ctx, e.Agent)
		if away {
			return h.attach(ctx, j, c)
		}
		if e.Prompt.ShowsAfter && h.Follow {
			showErr := h.State.show(&j.File, e.Conversation, e.Prompt.Key)
			return 0, cmp.Or(showErr, h.detach(j), err)
		}
		_ = os.Remove(j.File) // Without Follow there is none.
		return 0, err
	}
}

// away asks for a hook that holds up its agent, and starts the server if need be.
func (h Hook) away(ctx context.Context, a Agent) (bool, error) {
	if h.silent(a) {
		return false, errSilent
	}
	if err := h.Server.Start(ctx); err != nil {
		return false, err
	}
	return h.Server.Away(ctx)
}

// runDetached does the job on stdin.
func (h Hook) runDetached(ctx context.Context, c Call) error {
	var j job
	if err := cmp.Or(c.Stdin.Decode(&j), json.Unmarshal(j.Input, &c.Input)); err != nil {
		return err
	}
	c.Raw, c.Origin = j.Input, j.Origin
	var l *link
	if j.Linked {
		l = newLink(&c)
	}
	e, err := h.read(c)
	if err != nil {
		return err
	}
	if j.Watch {
		h.watch(ctx, e, j.Origin)
		return nil
	}
	r := h.newRelay(e, j, l)
	if !j.Linked && r.prompt.Mode == Blocking {
		r.leaveToDesk()
	}
	return r.serve(ctx)
}
