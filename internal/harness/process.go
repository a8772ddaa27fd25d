package harness

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// Process is a running command. It is killed when the test ends.
type Process struct {
	Stdout, Stderr *Output

	t    *testing.T
	cmd  *exec.Cmd
	done chan struct{}
}

// Start starts askbridge.
func (h *Home) Start(args ...string) *Process { return Launch(h.T, h.Command(args...)) }

// Run runs askbridge to its end, and fails the test unless it exits with the status.
func (h *Home) Run(status int, args ...string) *Process {
	h.T.Helper()
	return h.Start(args...).Exits(status)
}

// Launch starts a command, and gathers the streams that it has no other use for.
func Launch(t *testing.T, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{Stdout: newOutput(t), Stderr: newOutput(t), t: t, cmd: cmd, done: make(chan struct{})}
	if cmd.Stderr = p.Stderr; cmd.Stdout == nil {
		cmd.Stdout = p.Stdout
	}
	Must(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // Exits reads the status.
		p.Stdout.end()
		p.Stderr.end()
		close(p.done)
	}()
	t.Cleanup(func() {
		p.Kill()
		checkLog(t, strings.Join(cmd.Args[1:], " "), p.Stderr.String())
	})
	return p
}

// PID returns the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Kill is kill -9. It returns once the process has gone.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // It may have ended already.
	<-p.done
}

// Interrupt is Ctrl-C.
func (p *Process) Interrupt() *Process {
	Must(p.t, p.cmd.Process.Signal(os.Interrupt))
	return p
}

// Exits waits for the process to end, and fails the test unless it has the status.
func (p *Process) Exits(status int) *Process {
	p.t.Helper()
	Await(p.t, "the process to exit", p.done)
	if got := p.cmd.ProcessState.ExitCode(); got != status {
		p.t.Fatalf("exit status %d, want %d\nstdout: %s\nstderr: %s", got, status, p.Stdout, p.Stderr)
	}
	return p
}

// Output is a stream that a test can wait on.
type Output struct {
	t     *testing.T
	mu    sync.Mutex
	text  strings.Builder
	ended bool
	// grown is closed, and replaced, at each change.
	grown chan struct{}
}

func newOutput(t *testing.T) *Output { return &Output{t: t, grown: make(chan struct{})} }

func (o *Output) Write(data []byte) (int, error) {
	o.change(func() { o.text.Write(data) })
	return len(data), nil
}

func (o *Output) end() { o.change(func() { o.ended = true }) }

func (o *Output) change(f func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	f()
	close(o.grown)
	o.grown = make(chan struct{})
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// Await returns the first match of a regular expression, once the stream has one.
func (o *Output) Await(pattern string) string {
	o.t.Helper()
	match := o.Find(pattern)
	if match == "" {
		o.t.Fatalf("the stream ended, or the test gave up, without %q:\n%s", pattern, o)
	}
	return match
}

// Find is Await for a match that may never come: it returns "" and does not fail the test.
func (o *Output) Find(pattern string) string {
	expression, giveUp := regexp.MustCompile(pattern), time.After(Patience)
	for {
		o.mu.Lock()
		text, ended, grown := o.text.String(), o.ended, o.grown
		o.mu.Unlock()
		if match := expression.FindString(text); match != "" || ended {
			return match
		}
		select {
		case <-grown:
		case <-giveUp:
			return ""
		}
	}
}
