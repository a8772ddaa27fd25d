package e2e

import (
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestOptionsYesAndNoGateAScript(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	for _, c := range []struct {
		typed, printed string
		status         int
	}{
		{"No", "no\n", 1}, {"👍🏽", "YES\n", 0}, {"yes but not on production", "yes but not on production\n", 1},
	} {
		script := h.Start("ask", "Ship it?", "-o", "YES", "-o", "no")
		h.Respond(h.AwaitOpen(1)[0].ID, c.typed)
		equal(t, script.Exits(c.status).Stdout.String(), c.printed)
	}
}

func TestAnswerSaysWhenItsWordsCountAsANo(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	for typed, told := range map[string]string{"ok": "Saved.\n", "no": "Saved as a no.\n", "sure, ship it": "Saved as a no.\n"} {
		w := h.Create(client.Prompt{Question: "Ship it?", YesNo: true})
		equal(t, h.Run(0, "answer", w.ID, typed).Stderr.String(), told)
	}
}

func TestTypedLabelSelectsItsOptionAndReachesAStandInUnchanged(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	agent, options := h.Agent(harness.Stdio), []string{"Staging", "Production"}

	call := agent.Ask(harness.Args{"question": "Where?", "options": options})
	h.Respond(h.AwaitOpen(1)[0].ID, "staging")
	equal(t, call.Answered("Staging").Selected, []string{"Staging"})

	call = agent.Start("request_user_input", harness.Args{"projectName": "shop", "message": "Where?", "predefinedOptions": options})
	h.Respond(h.AwaitOpen(1)[0].ID, "staging")
	equal(t, call.Result().Text, "User replied: staging")
}
