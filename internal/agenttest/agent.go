package agenttest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
)

// startPatience is how long an agent may take to start. opencode needs most of a minute on a busy machine.
const startPatience = 3 * time.Minute

// Agent is one agent program on a user's fresh machine, beside a running askbridge
// whose channel is a fake Telegram. Home's Run and Start run askbridge.
type Agent struct {
	*harness.Home
	Program  *Program
	Model    *Model
	Telegram *telegramtest.Server
	Server   *harness.Process
}

// Each runs a test in parallel for each of the programs, or for all four if none is given.
func Each(t *testing.T, test func(t *testing.T, a *Agent), programs ...*Program) {
	t.Parallel()
	if len(programs) == 0 {
		programs = []*Program{Claude, Codex, Gemini, Opencode}
	}
	for _, p := range programs {
		t.Run(p.ID, func(t *testing.T) {
			t.Parallel()
			test(t, New(t, p))
		})
	}
}

// New returns an agent that has been signed in and trusts its repository, and knows
// nothing of askbridge. The settings go at the top of askbridge's config.
func New(t *testing.T, p *Program, settings ...string) *Agent {
	require(t)
	a := &Agent{Home: harness.NewHome(t), Program: p, Model: startModel(t, p), Telegram: telegramtest.Start(t)}
	// Most users set none of these variables, so the usual folders lead to the home's own.
	a.Env = []string{"XDG_CONFIG_HOME=", "XDG_DATA_HOME=", "ASKBRIDGE_LISTEN=", "SHELL=/bin/bash", "LANG=C.UTF-8", "TMPDIR=" + a.Dir}
	for usual, own := range map[string]string{".config": "config", ".local/share": "data"} {
		harness.Must(t, os.MkdirAll(a.Path(own), 0o700))
		harness.Must(t, os.MkdirAll(filepath.Dir(a.Path(usual)), 0o700))
		harness.Must(t, os.Symlink(a.Path(own), a.Path(usual)))
	}
	harness.Must(t, exec.Command("git", "init", "--quiet", a.Cwd).Run())
	p.signIn(a)

	a.Configure(fmt.Sprintf("listen = %q", strings.TrimPrefix(a.URL, "http://")), strings.Join(settings, "\n"),
		fmt.Sprintf("[channels.phone]\ntype = 'telegram'\ntoken = '%s'\nchat_id = %d\napi_url = '%s'\nmessages_per_minute = 0\n",
			telegramtest.Token, telegramtest.Ada, a.Telegram.URL))
	a.Server = a.Serve()
	t.Cleanup(a.EndProcesses)
	return a
}

// Path returns a path in the home folder.
func (a *Agent) Path(name string) string { return filepath.Join(a.Dir, name) }

// Setup runs `askbridge setup client` for the program, with any flags.
func (a *Agent) Setup(flags ...string) *harness.Process {
	a.T.Helper()
	return a.Run(0, append([]string{"setup", "client", a.Program.ID}, flags...)...)
}

// Cmd returns the agent's program with these arguments, ready to start in the repository.
func (a *Agent) Cmd(args ...string) *exec.Cmd {
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	cmd := exec.Command(filepath.Join(cache(), "node_modules", strings.Replace(a.Program.binary, "ARCH", arch, 1)), args...)
	cmd.Dir, cmd.Env = a.Cwd, a.Command().Env
	return cmd
}

// Prompt starts the agent in its one-prompt mode, with any more flags.
func (a *Agent) Prompt(text string, flags ...string) *harness.Process {
	a.T.Helper()
	cmd := a.Cmd(slices.Concat(a.Program.flags, a.Program.onePrompt, []string{text}, flags)...)
	cmd.WaitDelay = time.Second // Its children may keep its output open.
	run := harness.Launch(a.T, cmd)
	a.T.Cleanup(func() {
		if a.T.Failed() {
			a.T.Logf("%s printed:\n%s", a.Program.ID, run.Stdout)
		}
	})
	return run
}

// Card waits for a Telegram message that has buttons and all the fragments.
func (a *Agent) Card(fragments ...string) telegramtest.Message {
	a.T.Helper()
	return a.message(true, fragments)
}

// Settled waits for a Telegram message that has no buttons and all the fragments.
func (a *Agent) Settled(fragments ...string) telegramtest.Message {
	a.T.Helper()
	return a.message(false, fragments)
}

func (a *Agent) message(buttons bool, fragments []string) telegramtest.Message {
	a.T.Helper()
	return a.Telegram.WaitMessage(func(m telegramtest.Message) bool {
		lacks := func(fragment string) bool { return !strings.Contains(m.Text, fragment) }
		return len(m.Buttons()) > 0 == buttons && !slices.ContainsFunc(fragments, lacks)
	})
}

// Tap presses a card's button, as the person who may answer.
func (a *Agent) Tap(card telegramtest.Message, label string) {
	a.T.Helper()
	a.Telegram.Tap(telegramtest.Ada, card, label)
}
