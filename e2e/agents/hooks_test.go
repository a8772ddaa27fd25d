package agents_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/agenttest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const received = "received by the agent"

// hooked is an agent that was set up with --hooks.
type hooked struct{ *agenttest.Agent }

func withHooks(t *testing.T, p *agenttest.Program) hooked {
	t.Parallel()
	a := hooked{agenttest.New(t, p)}
	a.Setup("--hooks")
	return a
}

// open starts the agent in a terminal. The first time, Codex is put on the PATH and told to trust the hooks.
func (a hooked) open(first bool) *agenttest.Screen {
	a.T.Helper()
	if a.Program != agenttest.Codex {
		return a.Open()
	}
	if first {
		harness.Must(a.T, os.Mkdir(a.Path("bin"), 0o700))
		harness.Must(a.T, os.Symlink(a.Cmd().Path, a.Path("bin/codex")))
		a.Env = append(a.Env, "PATH="+a.Path("bin")+":"+os.Getenv("PATH"))
	}
	s := a.Terminal()
	if first {
		s.Await("Trust all")
		s.Press("2", "Enter")
	}
	s.Await("Ask Codex")
	return s
}

func (a hooked) away(state string) { a.Run(0, "away", state) }

// reply answers the card that has a fragment.
func (a hooked) reply(fragment, text string) {
	a.T.Helper()
	a.Telegram.Reply(telegramtest.Ada, a.Card(fragment), text)
}

// allowWithNote answers the open permission that has a fragment, as the console can.
func (a hooked) allowWithNote(fragment, note string) {
	a.T.Helper()
	a.Card(fragment)
	waits, err := a.Client().Waits(a.T.Context())
	harness.Must(a.T, err)
	w := waits[slices.IndexFunc(waits, func(w client.Wait) bool { return strings.Contains(w.Context, fragment) })]
	harness.Must(a.T, a.Client().Respond(a.T.Context(), w.ID, client.Reply{Options: []string{"Yes"}, Message: note}))
}

// made checks whether the agent has made a file in its repository.
func (a hooked) made(name string, want bool) {
	a.T.Helper()
	if _, err := os.Stat(filepath.Join(a.Cwd, name)); err == nil != want {
		a.T.Fatalf("whether %s was made should be %v: %v", name, want, err)
	}
}

// neverSent checks that no message so far has a fragment.
func (a hooked) neverSent(fragment string) {
	a.T.Helper()
	for _, m := range a.Telegram.Messages() {
		if strings.Contains(m.Text, fragment) {
			a.T.Errorf("the phone was sent:\n%s", m.Text)
		}
	}
}

// allowAndDeny has the model run two commands, with away on. It returns the turn that follows.
func (a hooked) allowAndDeny(turn *agenttest.Turn, run func(*agenttest.Turn, string)) *agenttest.Turn {
	a.T.Helper()
	run(turn, "touch allowed")
	a.allowWithNote("touch allowed", "Then tidy up")
	turn = a.Model.Next()
	harness.Contains(a.T, turn.Body, "Then tidy up")
	a.made("allowed", true)
	a.Settled("touch allowed", received)

	run(turn, "touch denied")
	a.reply("touch denied", "Not that file")
	turn = a.Model.Next().Heard("Not that file")
	a.made("denied", false)
	a.Settled("touch denied", received)
	return turn
}

func notShown(t *testing.T, s *agenttest.Screen, word string) {
	t.Helper()
	if shown := s.String(); strings.Contains(strings.ToLower(shown), word) {
		t.Errorf("the screen should not say %q:\n%s", word, shown)
	}
}
