package agents_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/agenttest"
	"github.com/askbridge/askbridge/internal/harness"
)

func TestHooksInClaudeCodesTerminal(t *testing.T) {
	a := withHooks(t, agenttest.Claude)
	a.Env = append(a.Env, "ENABLE_TOOL_SEARCH=false") // The model would have to search for the plan tools.
	s := a.Open()
	const dialog = "Do you want to proceed"

	t.Log("A prompt that is already showing reaches the phone when away is turned on.")
	s.Submit("Begin")
	a.Model.Next().Shell("touch first")
	s.Await(dialog)
	a.neverSent("touch first")
	a.away("on")
	a.Tap(a.Card("touch first"), "Allow")
	turn := a.Model.Next()
	a.made("first", true)
	turn = a.allowAndDeny(turn, (*agenttest.Turn).Shell)

	t.Log("A yes at the terminal settles the card, while the command still runs.")
	turn.Shell("touch slow && cat pipe")
	harness.Must(t, exec.Command("mkfifo", filepath.Join(a.Cwd, "pipe")).Run())
	a.Card("touch slow")
	s.Choose(dialog, "Enter")
	a.Settled("touch slow", "Answered at the desk")
	a.Write(filepath.Join(a.Cwd, "pipe"), "finished")
	a.Settled("touch slow", "Answered at the desk: allowed")

	t.Log("So does a no.")
	a.Model.Next().Heard("finished").Shell("touch refused")
	a.Card("touch refused")
	s.Choose(dialog, "Escape")
	a.Settled("touch refused", "Answered at the desk: denied")
	a.listed("Begin", "idle") // No event says so.
	history := a.Expect(200, "GET /api/history", "").Body
	for fact, want := range map[string]int{`"atDesk":"allowed"`: 1, `"atDesk":"denied"`: 1, `"approved":true`: 2, `"approved":false`: 1} {
		if strings.Count(history, fact) != want {
			t.Errorf("history should have %d of %s: %s", want, fact, history)
		}
	}

	t.Log("With another dialog waiting, a yes settles its own card at once, and leaves the other.")
	pipes := []string{a.Path("one"), a.Path("two")} // It reads in parallel, and asks first outside the project.
	harness.Must(t, exec.Command("mkfifo", pipes...).Run())
	s.Submit("Read both")
	a.Model.Next().Shells("cat "+pipes[0], "cat "+pipes[1])
	a.Card("cat " + pipes[0])
	a.Card("cat " + pipes[1])
	if shown := s.Await(dialog); strings.LastIndex(shown, "cat "+pipes[1]) > strings.LastIndex(shown, "cat "+pipes[0]) {
		slices.Reverse(pipes)
	}
	s.Choose(regexp.QuoteMeta("cat "+pipes[0])+"[^─]*"+dialog, "Enter") // A dialog starts under a rule.
	a.Settled("cat "+pipes[0], "Answered at the desk: allowed")
	a.reply("cat "+pipes[1], "Not the other")
	a.Write(pipes[0], "first pipe")
	turn = a.Model.Next().Heard("first pipe", "Not the other")
	a.Settled("cat "+pipes[1], received)

	t.Log("Its own question, and its plan.")
	turn.Call("AskUserQuestion", harness.Args{"questions": []harness.Args{{
		"question": "Which store?", "header": "Store", "multiSelect": false,
		"options": []harness.Args{{"label": "Redis", "description": "Shared"}, {"label": "File", "description": "Local"}},
	}, {
		"question": "Which region?", "header": "Region", "multiSelect": false,
		"options": []harness.Args{{"label": "Tokyo", "description": "Near"}, {"label": "Dublin", "description": "Cheap"}},
	}}})
	a.answerForm("Redis", "Dublin")
	a.Model.Next().Heard(`"Which store?"="Redis"`, `"Which region?"="Dublin"`).Call("EnterPlanMode", harness.Args{})
	turn = a.Model.Next()
	planFile := regexp.MustCompile(`/[^\s"]+/plans/[\w-]+\.md`).FindString(turn.Body)
	turn.Call("Write", harness.Args{"file_path": planFile, "content": "# The plan\n\nMove **every** table.\n"})
	a.Model.Next().Call("ExitPlanMode", harness.Args{})
	a.Tap(a.Card("Go ahead with this plan?", "Move every table."), "Allow")
	turn = a.Model.Next().Heard("approved your plan")

	t.Log("Nine replies in a row all arrive, and none as an error.")
	for n := 1; n <= 9; n++ {
		turn.Say(fmt.Sprintf("Finished part %d.", n))
		a.reply(fmt.Sprintf("Finished part %d.", n), fmt.Sprintf("Go on to part %d", n+1))
		turn = a.Model.Next().Heard(fmt.Sprintf("Go on to part %d", n+1))
	}
	a.Settled("Finished part 9.", received)
	notShown(t, s, "hook error")

	t.Log("Back at the desk, with away still on, the terminal is free.")
	turn.Say("All finished.")
	a.Card("All finished.")
	s.Submit("One more thing")
	turn = a.Model.Next().Heard("One more thing")
	a.Settled("All finished.", "Continued at the desk")

	turn = a.wake(a.speakFirst(turn))

	t.Log("An agent that stopped just before away was turned on gets a card, which closes when it exits.")
	turn.Say("That too.")
	s.Await("That too")
	a.neverSent("That too.")
	a.away("on")
	a.Card("That too.")
	s.Submit("/exit")
	a.Settled("That too.", "the agent has gone")
	a.listed("", "gone")
}

func TestHooksInClaudeCodeWithOnePrompt(t *testing.T) {
	a := withHooks(t, agenttest.Claude)
	a.away("on")
	run := a.Prompt("Begin")
	turn := a.allowAndDeny(a.Model.Next(), (*agenttest.Turn).Shell)
	// Here the hook holds the turn, which Claude Code allows eight times between tool calls.
	for n := 1; n <= 8; n++ {
		turn.Say(fmt.Sprintf("Finished part %d.", n))
		a.reply(fmt.Sprintf("Finished part %d.", n), fmt.Sprintf("Go on to part %d", n+1))
		turn = a.Model.Next().Heard(fmt.Sprintf("Go on to part %d", n+1))
	}
	turn.Say("Finished part 9.")
	a.Settled("only 8 replies in a row", "Finished part 9.")
	run.Exits(0)
}
