package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// job is what a hook gives a detached process, as the first value on its stdin.
type job struct {
	Input  json.RawMessage
	Origin Origin
	// File is the prompt's file.
	File string
	// Linked says that the hook is still there, to give the agent an answer.
	Linked bool
	// Watch says that the job is to watch the agent, and not to relay the prompt.
	Watch bool
}

// Launch starts a detached process on this one's streams, and leaves it with no parent.
// Claude Code kills a hook's descendants along with it, whatever their session.
func (h Hook) Launch() error {
	cmd, err := h.Command(true)
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Stdout = os.Stdin, os.Stdout
	return cmd.Start()
}

// detach gives a job to a detached process, and does not wait for it.
func (h Hook) detach(j job) error {
	cmd, err := h.Command(false)
	if err != nil {
		return err
	}
	stdin, err := start(cmd)
	if err != nil {
		return err
	}
	return errors.Join(Call{Stdout: stdin}.Print(j), stdin.Close(), cmd.Process.Release())
}

// start is cmd.Start with a pipe to its stdin, which outlasts cmd.Wait.
func start(cmd *exec.Cmd) (stdin io.WriteCloser, err error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	cmd.Stdin = theirs
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(fmt.Errorf("start the hook in the background: %w", err), ours.Close())
	}
	return ours, nil
}

// ending is how a linked hook is to end. The hook replies with one string: what went wrong, or nothing.
type ending struct {
	Stdout, Stderr, Error string
	ExitCode              int
}

// attach gives a job to a detached process, and ends as that says. The hook itself holds nothing, so the agent may kill it at any time.
func (h Hook) attach(ctx context.Context, j job, c Call) (exitCode int, err error) {
	cmd, err := h.Command(false)
	if err != nil {
		return 0, err
	}
	from, theirs, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	cmd.Stdout, j.Linked = theirs, true
	to, err := start(cmd)
	if err = cmp.Or(err, theirs.Close()); err != nil {
		return 0, err
	}
	// The job goes only once the launcher has exited, and so only to a process that is out of the agent's reach.
	if err := cmp.Or(cmd.Wait(), Call{Stdout: to}.Print(j)); err != nil {
		return 0, err
	}
	var end ending
	read := make(chan error, 1)
	go func() { read <- json.NewDecoder(from).Decode(&end) }() // It ends with the process.
	select {
	case <-ctx.Done():
		return 0, nil
	case err := <-read:
		if err != nil {
			return 0, fmt.Errorf("the hook's background process has ended: %w", err)
		}
	}
	var failure string
	if err := cmp.Or(write(c.Stdout, end.Stdout), write(c.Stderr, end.Stderr)); err != nil {
		failure, end.Error = err.Error(), err.Error()
	}
	_ = Call{Stdout: to}.Print(failure) // Unless it carries an answer, nobody is waiting for this.
	if end.Error != "" {
		return 0, errors.New(end.Error)
	}
	return end.ExitCode, nil
}

func write(w io.Writer, text string) (err error) {
	if text != "" {
		_, err = io.WriteString(w, text)
	}
	return err
}

var errKilled = errors.New("the agent had stopped listening")

// link is a detached process's side of attach. A nil link stands for a process that needs no hook.
type link struct {
	// stdout and stderr keep what is for the agent, until release.
	stdout, stderr bytes.Buffer
	hook           io.Writer
	released       bool
	// replied is closed once the hook has replied or ended. Then failure is set.
	replied chan struct{}
	failure error
}

// newLink takes over the streams of a call.
func newLink(c *Call) *link {
	l, stdin := &link{hook: c.Stdout, replied: make(chan struct{})}, c.Stdin
	c.Stdout, c.Stderr = &l.stdout, &l.stderr
	go func() { // It ends with the hook.
		defer close(l.replied)
		var failure string
		if stdin.Decode(&failure) != nil {
			l.failure = errKilled
		} else if failure != "" {
			l.failure = errors.New(failure)
		}
	}()
	return l
}

// broken reports whether the hook has ended before its release.
func (l *link) broken() bool {
	if l == nil {
		return false
	}
	select {
	case <-l.replied:
		return errors.Is(l.failure, errKilled)
	default:
		return false
	}
}

// release ends the hook, if it is still there. It returns nil once the agent has what was printed.
func (l *link) release(exitCode int, why error) error {
	if l == nil {
		return nil
	}
	if l.released {
		return errKilled
	}
	l.released = true
	end := ending{Stdout: l.stdout.String(), Stderr: l.stderr.String(), ExitCode: exitCode}
	if why != nil {
		end = ending{Error: why.Error()}
	}
	_ = Call{Stdout: l.hook}.Print(end) // A hook that has ended does not reply.
	<-l.replied
	return l.failure
}
