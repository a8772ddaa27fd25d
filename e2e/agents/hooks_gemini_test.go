package agents_test

import (
	"testing"

	"github.com/askbridge/askbridge/internal/agenttest"
	"github.com/askbridge/askbridge/internal/harness"
)

func TestHooksInGeminiCLI(t *testing.T) {
	a := withHooks(t, agenttest.Gemini)
	s := a.Open()

	t.Log("A prompt that was refused at the desk is not reported later.")
	s.Submit("Begin")
	a.Model.Next().Shell("touch refused")
	s.Await("Allow once")
	a.listed("Begin", "waiting") // Its hook runs beside the dialog.
	s.Press("Escape")
	s.Await("Request cancelled")

	t.Log("No hook can give a permission, so the phone is told that it is stuck.")
	a.away("on")
	s.Submit("Try again")
	a.Model.Next().Shell("touch second")
	a.Settled("Stuck", "only there", "touch second")
	s.Await("Allow once")
	s.Press("Enter")
	a.Model.Next().Call("ask_user", harness.Args{"questions": []harness.Args{{"question": "Which store?", "header": "Store", "type": "yesno"}}})
	a.Settled("Stuck", "Ask User")
	s.Await("Which store")
	s.Press("Enter")

	t.Log("A reply sends it on, and turning away off frees the terminal.")
	a.Model.Next().Say("First half.")
	a.reply("First half.", "And the rest")
	a.Model.Next().Heard("And the rest").Say("Second half.")
	a.Settled("First half.", received)
	a.Card("Second half.")
	s.Await("A reply from askbridge: And the rest")
	a.away("off")
	a.Settled("Second half.", "Continued at the desk")
	s.Submit("One more thing")
	agent := a.speakFirst(a.Model.Next().Heard("One more thing"))
	a.neverSent("touch refused")

	t.Log("Nothing wakes it, so a message waits for its next turn.")
	a.tell(agent, "Mind the tests")
	s.Submit("Go on")
	turn := a.Model.Next().Heard("Go on", "Mind the tests")

	t.Log("One that comes as the turn ends sends it on. So does one that comes while its Stop card is open.")
	a.tell(agent, "And the docs")
	turn.Say("Third part.")
	turn = a.Model.Next().Heard("And the docs")
	a.away("on")
	turn.Say("Fourth part.")
	a.Card("Fourth part.")
	a.tell(agent, "And the changelog")
	onceEach(t, a.Model.Next().Heard("And the changelog"), "Mind the tests", "And the docs", "And the changelog")
	a.Settled("Fourth part.", "Continued with a message")
	a.delivered(agent)
	s.Kill()
	a.listed("", "gone")
}
