package agents_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/askbridge/askbridge/internal/agenttest"
	"github.com/askbridge/askbridge/internal/harness"
)

func TestHooksInCodex(t *testing.T) {
	a := withHooks(t, agenttest.Codex)
	// A command needs a permission only outside the sandbox.
	escalate := func(turn *agenttest.Turn, command string) {
		turn.Call("exec", fmt.Sprintf(`text(await tools.exec_command({cmd: %q, sandbox_permissions: "require_escalated", justification: "May I?"}))`, command))
	}
	s := a.open(true)

	a.away("on")
	s.Submit("Begin")
	turn := a.allowAndDeny(a.Model.Next(), escalate)

	t.Log("One command in two folders at once gets two cards, and each answer is for its own.")
	for _, name := range []string{"left", "right"} {
		harness.Must(t, os.Mkdir(filepath.Join(a.Cwd, name), 0o700))
	}
	turn.Call("exec", fmt.Sprintf(`text(await Promise.allSettled(["/left", "/right"].map((name) =>
		tools.exec_command({cmd: "touch both", workdir: %q + name, sandbox_permissions: "require_escalated", justification: "May I?"}))))`, a.Cwd))
	right := a.Card("touch both", "/right")
	a.Tap(a.Card("touch both", "/left"), "Allow")
	s.Await("Ran touch both")
	a.Tap(right, "Deny")
	turn = a.Model.Next()
	a.made("left/both", true)
	a.made("right/both", false)
	a.Settled("touch both", "/right", received)

	t.Log("A prompt that is already showing takes no remote answer, so the phone is told that it is stuck.")
	a.away("off")
	escalate(turn, "touch here")
	s.Await("Would you like to run")
	a.neverSent("touch here")
	a.away("on")
	a.Settled("Stuck", "only there", "touch here")
	s.Press("y")

	t.Log("Esc withdraws a card.")
	escalate(a.Model.Next(), "touch interrupted")
	a.Card("touch interrupted")
	s.Press("Escape")
	a.Settled("touch interrupted", "Continued at the desk")

	t.Log("The question that it waits for is a card.")
	if agent := a.listed("Begin", "idle"); agent.Wakes {
		t.Error("after Esc nothing can wake it")
	} else {
		a.tell(agent, "For your next turn")
	}
	s.Submit("Ask me")
	a.Model.Next().Heard("For your next turn").Call("request_user_input", harness.Args{"questions": []harness.Args{{
		"id": "port", "header": "Port", "question": "Which port?",
		"options": []harness.Args{{"label": "8080", "description": "Usual"}, {"label": "9090", "description": "Free"}},
	}, {
		"id": "region", "header": "Region", "question": "Which region?",
		"options": []harness.Args{{"label": "Tokyo", "description": "Near"}, {"label": "Dublin", "description": "Cheap"}},
	}}})
	a.answerForm("9090", "Dublin")
	turn = a.Model.Next().Heard("> Which port?\n\n9090", "> Which region?\n\nDublin")

	t.Log("So is the one that it does not wait for, which outlasts the turn.")
	turn.Call("request_user_input_async", harness.Args{"questions": []harness.Args{{"title": "Which store?", "options": []string{"Redis", "File"}}}})
	a.Model.Next().Call("request_user_input_async", harness.Args{"questions": []harness.Args{{"title": "Which queue?", "options": []string{"NATS", "None"}}}})
	a.Model.Next().Say("I have asked.")
	a.Card("I have asked.")
	a.Tap(a.Card("Which queue?"), "NATS")
	a.Model.Next().Heard("Which queue?", "NATS").Say("One is still open.")
	a.Settled("Which queue?", received)
	a.Card("One is still open.")
	a.Tap(a.Card("Which store?"), "Redis")
	a.Model.Next().Heard("Which store?", "Redis").Say("Redis it is.")
	a.Settled("Which store?", received)

	t.Log("A reply wakes it, and the terminal stays free meanwhile.")
	a.reply("Redis it is.", "Now the docs")
	a.Model.Next().Heard("Now the docs").Say("All finished.")
	a.Settled("Redis it is.", received)
	a.Card("All finished.")
	s.Submit("One more thing")
	turn = a.Model.Next().Heard("One more thing")
	a.Settled("All finished.", "Continued at the desk")
	turn = a.wake(a.speakFirst(turn))
	a.away("on")
	turn.Say("That too.") // A request that got no reply would be sent again, in the middle of the next step.
	a.Card("That too.")
	notShown(t, s, "hook failed")
	a.neverSent("A title")

	t.Log("`codex exec` reads no queue, so there the hook holds the turn.")
	run := a.Prompt("Begin again")
	a.Model.Next().Say("First half.")
	a.reply("First half.", "And the rest")
	a.Model.Next().Heard("And the rest").Say("Second half.")
	a.Tap(a.Card("Second half."), "Let it stop")
	run.Exits(0)
}
