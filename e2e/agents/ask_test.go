package agents_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/internal/agenttest"
	"github.com/askbridge/askbridge/internal/harness"
)

var wait = flag.Duration("wait", 0, "how long the person takes to answer in TestAWaitCostsNoModelRequest, if longer than usual")

var where = harness.Args{"question": "Where to?", "options": []string{"Staging", "Production"}}

// The person takes longer than the agent would wait by itself: Codex's scripts yield after 31 s,
// opencode's calls time out after 60 s, and Claude Code's screen moves on after 120 s.
func TestAWaitCostsNoModelRequest(t *testing.T) {
	away := map[*agenttest.Program]time.Duration{agenttest.Claude: 125 * time.Second, agenttest.Opencode: 65 * time.Second}
	agenttest.Each(t, func(t *testing.T, a *agenttest.Agent) {
		if a.Program == agenttest.Opencode { // By default it prompts for no tool, so this is the harder case.
			prepend(a, ".config/opencode/opencode.json", `"permission": "ask"`)
		}
		a.Setup()
		harness.Contains(t, a.Run(0, "doctor").Stdout.String(), "client "+a.Program.ID, "connected in")
		if a.Program == agenttest.Claude {
			a.Open().Submit("Deploy it")
		} else {
			a.Prompt("Deploy it")
		}
		a.Model.Connected().Ask(where)
		card := a.Card("Where to?")

		// Side jobs, such as naming the conversation, start with the prompt and not with the wait.
		requests, length := a.Model.Requests(), max(40*time.Second, away[a.Program], *wait)
		select {
		case turn := <-a.Model.Turns():
			t.Fatalf("the model was called before the answer, with:\n%s", turn.News)
		case <-time.After(length):
		}
		if spent := a.Model.Requests() - requests; spent != 0 {
			t.Fatalf("waiting for %s took %d model requests", length, spent)
		}
		a.Tap(card, "Staging")
		a.Model.Next().Heard(`"status":"answered"`, `"answer":"Staging"`).Say("Done")
		a.Settled("Where to?", "received by the agent")
		t.Logf("no model request in %s", length)
	})
}

func TestClaudeCodeAsksWithOnePromptOnceItsOldEntryIsUpgraded(t *testing.T) {
	t.Parallel()
	a := agenttest.New(t, agenttest.Claude)
	prepend(a, ".claude.json", fmt.Sprintf(`"mcpServers": {"askbridge": {"type": "stdio", "command": %q, "args": ["mcp", "--tools", "ask"], "timeout": 3600000}}`, a.Binary))
	harness.Contains(t, a.Run(1, "doctor").Stdout.String(), "it stops at the desk")

	a.Setup()
	run := a.Prompt("Deploy it")
	a.Model.Next().Ask(where)
	a.Tap(a.Card("Where to?"), "Staging")
	// Nothing else has been approved.
	a.Model.Next().Heard(`"answer":"Staging"`).Shell("touch deployed")
	a.Model.Next().Say("Done")
	run.Exits(0)
	if _, err := os.Stat(filepath.Join(a.Cwd, "deployed")); err == nil {
		t.Fatal("a command ran without permission")
	}
}

// prepend adds a first member to a JSON file in the home folder, as its user would.
func prepend(a *agenttest.Agent, file, member string) {
	text, err := os.ReadFile(a.Path(file))
	harness.Must(a.T, err)
	a.Write(a.Path(file), strings.Replace(string(text), "{", "{"+member+", ", 1))
}

// Codex passes none of these variables to the servers that it starts.
func TestCodexReachesTheServerThatTheShellNames(t *testing.T) {
	t.Parallel()
	a := agenttest.New(t, agenttest.Codex)
	a.Setup()
	a.Server.Interrupt().Exits(0)
	a.Key = "a-key-that-only-the-shell-has"
	a.Env = append(a.Env, "XDG_DATA_HOME="+a.Path("elsewhere"), "ASKBRIDGE_API_KEY="+a.Key)
	a.Serve()
	harness.Contains(t, a.Run(1, "doctor").Stdout.String(), "FAIL", "it would reach another store", "askbridge setup client codex")

	a.Setup()
	a.Run(0, "doctor")
	run := a.Prompt("Deploy it")
	a.Model.Connected().Ask(where)
	a.Respond(a.AwaitOpen(1)[0].ID, "Staging")
	a.Model.Next().Heard(`"answer":"Staging"`).Say("Done")
	run.Exits(0)
}
