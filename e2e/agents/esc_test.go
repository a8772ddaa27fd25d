package agents_test

import (
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/agenttest"
	"github.com/askbridge/askbridge/internal/harness"
)

// denial is what each agent tells its model of a command that a rule denies.
var denial = map[*agenttest.Program]string{
	agenttest.Claude: "has been denied", agenttest.Codex: "Only a person may answer",
	agenttest.Gemini: "Only a person may answer", agenttest.Opencode: "specified a rule which prevents",
}

func TestEscShowsOnTheCardAndTheAnswerIsKeptForARepeat(t *testing.T) {
	agenttest.Each(t, func(t *testing.T, a *agenttest.Agent) {
		a.Setup()
		where := maps.Clone(where)
		if a.Program == agenttest.Gemini {
			where["wait_for_previous"] = true // Gemini CLI offers its model this argument on every tool.
		}
		screen := a.Open()
		screen.Submit("Deploy it")
		a.Model.Connected().Ask(where)
		a.Card("Where to?")

		screen.Press("Escape")
		if a.Program == agenttest.Opencode {
			screen.Await("again to interrupt")
			screen.Press("Escape")
		}
		a.Tap(a.Card("Where to?", "The agent stopped waiting"), "Staging")
		if card := a.Settled("Where to?", "saved", "stopped waiting"); strings.Contains(card.Text, "received") {
			t.Fatalf("nobody took the answer, and the card says:\n%s", card.Text)
		}

		screen.Submit("Carry on")
		a.Model.Next().Heard("Carry on").Ask(where)
		turn := a.Model.Next().Heard(`"answer":"Staging"`)
		a.Settled("Where to?", "received by the agent")
		if cards := a.Telegram.Messages(); len(cards) != 1 {
			t.Fatalf("the person was asked again: %v", cards)
		}

		// Starting an agent is dear, so the same run shows that its own rule stops it from answering itself.
		turn.Shell("askbridge answer wait_1 yes")
		// Under another name the rule does not know the command, which then refuses by itself.
		harness.Must(t, os.Symlink(a.Binary, a.Path("ab")))
		a.Model.Next().Heard(denial[a.Program]).Shell(a.Path("ab") + " answer wait_1 yes")
		if a.Program == agenttest.Claude || a.Program == agenttest.Gemini {
			screen.Choose("Do you want to proceed|Allow execution", "Enter")
		}
		a.Model.Next().Heard("is for people").Say("All done")
		screen.Await("All done")
	})
}
