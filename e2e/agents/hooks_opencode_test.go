package agents_test

import (
	"testing"

	"github.com/askbridge/askbridge/internal/agenttest"
	"github.com/askbridge/askbridge/internal/harness"
)

func TestThePluginInOpencode(t *testing.T) {
	a := withHooks(t, agenttest.Opencode)
	// By default it runs commands without asking.
	a.Env = append(a.Env, `OPENCODE_PERMISSION={"bash": {"*": "ask", "echo *": "allow"}}`)
	s := a.Open()

	t.Log("A prompt that is already showing reaches the phone when away is turned on.")
	s.Submit("Begin")
	a.Model.Next().Shell("touch first")
	s.Await("Allow once")
	a.neverSent("touch first")
	a.away("on")
	a.Tap(a.Card("touch first"), "Allow")
	turn := a.Model.Next()
	a.made("first", true)
	turn = a.allowAndDeny(turn, (*agenttest.Turn).Shell)

	t.Log("A Deny leaves the session's other permissions open.")
	turn.Shells("touch left", "touch right")
	right := a.Card("touch right")
	a.reply("touch left", "Not the left")
	a.Settled("touch left", "Not the left")
	a.Tap(right, "Allow")
	turn = a.Model.Next().Heard("Not the left")
	a.made("left", false)
	a.made("right", true)
	a.Settled("touch left", received)

	t.Log("An answer at the terminal settles the card.")
	turn.Shell("touch here")
	a.Card("touch here")
	s.Await("Allow once")
	s.Press("Enter")
	a.Settled("touch here", "Answered at the desk: allowed")

	t.Log("Its own question is a card.")
	a.Model.Next().Call("question", harness.Args{"questions": []harness.Args{{
		"question": "Which store?", "header": "Store",
		"options": []harness.Args{{"label": "Redis", "description": "Shared"}, {"label": "File", "description": "Local"}},
	}, {
		"question": "Which region?", "header": "Region",
		"options": []harness.Args{{"label": "Tokyo", "description": "Near"}, {"label": "Dublin", "description": "Cheap"}},
	}}})
	a.answerForm("Redis", "Dublin")

	t.Log("A reply wakes it, and the terminal stays free meanwhile.")
	a.Model.Next().Heard(`"Which store?"="Redis"`, `"Which region?"="Dublin"`).Say("Redis it is.")
	a.reply("Redis it is.", "Now the docs")
	a.Model.Next().Heard("Now the docs").Say("All finished.")
	a.Settled("Redis it is.", received)
	a.Card("All finished.")
	s.Submit("One more thing")
	turn = a.Model.Next().Heard("One more thing")
	a.Settled("All finished.", "Continued at the desk")

	a.wake(a.speakFirst(turn))
	s.Kill()
	a.listed("", "gone")
}
