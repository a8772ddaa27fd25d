package agenttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/internal/harness"
)

// lookEvery is how often a screen is read while a test waits for it.
const lookEvery = 200 * time.Millisecond

// Screen is the agent's terminal screen, in a tmux server of its own.
type Screen struct {
	agent  *Agent
	socket string
}

// Open starts the agent in a terminal, with any more flags, and returns once it takes a prompt.
func (a *Agent) Open(flags ...string) *Screen {
	a.T.Helper()
	s := a.Terminal(flags...)
	s.await(regexp.QuoteMeta(a.Program.ready), startPatience)
	return s
}

// Terminal is Open for an agent that shows a dialog first: it returns at once.
func (a *Agent) Terminal(flags ...string) *Screen {
	a.T.Helper()
	dir, err := os.MkdirTemp("", "tmux") // The home's own path can be too long for a socket.
	harness.Must(a.T, err)
	s := &Screen{agent: a, socket: filepath.Join(dir, "socket")}
	s.tmux(slices.Concat([]string{"start-server", ";", "set", "-g", "remain-on-exit", "on", ";", "new-session", "-d", "-x", "160", "-y", "60", "env"},
		a.Cmd(slices.Concat(a.Program.flags, flags)...).Args)...)
	a.T.Cleanup(func() {
		if a.T.Failed() {
			a.T.Logf("the screen of %s:\n%s", a.Program.ID, s)
		}
		s.tmux("kill-server")
		harness.Must(a.T, os.RemoveAll(dir))
	})
	return s
}

func (s *Screen) tmux(args ...string) string {
	s.agent.T.Helper()
	cmd := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", s.socket}, args...)...)
	cmd.Dir, cmd.Env = s.agent.Cwd, s.agent.Command().Env
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.agent.T.Fatalf("tmux %s: %v: %s", args[0], err, output)
	}
	return string(output)
}

// String returns what the screen shows now.
func (s *Screen) String() string { return s.tmux("capture-pane", "-p", "-J") }

// Await returns the screen once it matches a regular expression.
func (s *Screen) Await(pattern string) string {
	s.agent.T.Helper()
	return s.await(pattern, harness.Patience)
}

func (s *Screen) await(pattern string, patience time.Duration) string {
	s.agent.T.Helper()
	expression := regexp.MustCompile(pattern)
	for giveUp, ticks := time.Now().Add(patience), time.Tick(lookEvery); time.Now().Before(giveUp); <-ticks {
		if shown := s.String(); expression.MatchString(shown) {
			return shown
		}
	}
	s.agent.T.Fatalf("gave up waiting for the screen to show %q", pattern)
	return ""
}

// Press presses keys, by tmux's names for them: "Enter", "Escape", "Down", "C-c", "y".
func (s *Screen) Press(keys ...string) {
	s.agent.T.Helper()
	s.tmux(append([]string{"send-keys"}, keys...)...)
}

// Choose waits for a dialog that matches a regular expression, and presses a key until it has gone.
// Claude Code ignores a key that comes just after its dialog. A second key could answer
// the next dialog, so it is pressed only when the screen has had long enough to change.
func (s *Screen) Choose(pattern, key string) {
	s.agent.T.Helper()
	s.Await(pattern)
	dialog, next := regexp.MustCompile(pattern), time.Now().Add(time.Second)
	// The dialog is known to be there until the first press, whatever a half-drawn screen shows.
	for giveUp, pressed := time.Now().Add(harness.Patience), false; !pressed || dialog.MatchString(s.String()); time.Sleep(lookEvery) {
		if time.Now().After(giveUp) {
			s.agent.T.Fatal("gave up waiting for the dialog to close")
		}
		if time.Now().After(next) {
			s.Press(key)
			pressed, next = true, time.Now().Add(15*time.Second)
		}
	}
}

// Submit types one short line, and sends it.
func (s *Screen) Submit(line string) {
	s.agent.T.Helper()
	s.tmux("send-keys", "-l", line)
	s.Await(regexp.QuoteMeta(line))
	// The agents take an Enter that comes hard on other keys for part of a paste.
	time.Sleep(300 * time.Millisecond)
	s.Press("Enter")
}

// Kill ends the program that the terminal runs with SIGKILL, which leaves it no time for a hook.
func (s *Screen) Kill() {
	s.agent.T.Helper()
	group := "-" + strings.TrimSpace(s.tmux("display-message", "-p", "#{pane_pid}"))
	harness.Must(s.agent.T, exec.Command("sh", "-c", `kill -s KILL -- "$0"`, group).Run())
}
