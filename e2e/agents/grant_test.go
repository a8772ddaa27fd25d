package agents_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/askbridge/askbridge/internal/agenttest"
	"github.com/askbridge/askbridge/internal/harness"
)

func TestAllowForThisSessionEndsWithClaudeCodesConversation(t *testing.T) {
	const forSession = "Allow for this session"
	a := withHooks(t, agenttest.Claude)
	a.away("on")
	run := a.Prompt("Begin")
	a.Model.Next().Shell("touch twice")
	a.Tap(a.Card("touch twice", "covers only this exact command"), forSession)
	turn := a.Model.Next()
	harness.Must(t, os.Remove(filepath.Join(a.Cwd, "twice")))

	t.Log("The same command runs unasked, and a chain that starts with it does not.")
	turn.Shell("touch twice")
	turn = a.Model.Next()
	harness.Must(t, os.Remove(filepath.Join(a.Cwd, "twice")))
	harness.Contains(t, a.Expect(200, "GET /api/events", "").Body, `"grantId"`)
	turn.Shell("touch twice && touch more")
	chain := a.Card("touch twice && touch more")
	if slices.Contains(chain.Buttons(), forSession) {
		t.Errorf("a chain has the buttons %q", chain.Buttons())
	}
	a.Tap(chain, "Deny")
	turn = a.Model.Next()
	a.Settled("touch more", received)
	turn.Say("That is all.")
	a.Tap(a.Card("That is all."), "Let it stop")
	run.Exits(0)

	t.Log("A new conversation is asked again.")
	a.Prompt("Begin again")
	a.Model.Next().Shell("touch twice")
	a.Card("touch twice", "covers only this exact command")
	a.made("twice", false)
}
