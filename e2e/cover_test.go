package e2e

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const coveringPeople = `
[people.ada]
api_key = "secret-of-ada"
cover = "bob"
[people.bob]
api_key = "secret-of-bob"
[people.cy]
api_key = "secret-of-cy"
[agents.laptop]
key = "secret-of-the-laptop"
owner = "ada"
`

// withEnv returns the home as a shell with more variables has it.
func withEnv(h *harness.Home, env ...string) *harness.Home {
	shell := *h
	shell.Env = slices.Concat(h.Env, env)
	return &shell
}

func TestEachPersonHasTheirOwnSwitchesAndTheyMoveWithAnExport(t *testing.T) {
	t.Parallel()
	h, moved := harness.NewHome(t), harness.NewHome(t)
	for _, h := range []*harness.Home{h, moved} {
		h.Configure(keys, coveringPeople, "[channels.cys]\ntype = 'webhook'\nformat = 'json'\nperson = 'cy'\nurl = '"+webhooktest.Start(t, "json", "").URL+"'")
		h.Key = operatorKey
		h.Serve()
	}
	laptop := withEnv(h, "ASKBRIDGE_AGENT_KEY=secret-of-the-laptop")
	bobs := withEnv(h, "ASKBRIDGE_API_KEY=secret-of-bob")

	// Bob's being away sends on the prompts of an agent with no owner, and not those of Ada's.
	equal(t, bobs.Run(0, "away", "on").Stdout.String(), "on\n")
	equal(t, decision(startHook(laptop, "claude", permissionEvent)), "")
	unowned := startHook(h, "claude", permissionEvent)
	h.Respond(h.AwaitOpen(1)[0].ID, "no")
	harness.Contains(t, decision(unowned), `"behavior":"deny"`)

	// On her laptop the commands have the operator's key, and still set the switch that its hooks follow.
	equal(t, laptop.Run(0, "away", "on").Stdout.String(), "on\n")
	equal(t, bobs.Run(0, "away", "off").Stdout.String(), "off\n")
	hook := startHook(laptop, "claude", permissionEvent)
	id := h.AwaitOpen(1)[0].ID
	h.Expect(404, "GET /api/waits/"+id, "", as("secret-of-bob")...)
	harness.Contains(t, laptop.Run(0, "cover", "on").Stderr.String(), "bob covers for ada")
	harness.Eventually(t, "bob to have the wait", func() bool { return h.Request("GET /api/waits/"+id, "", as("secret-of-bob")...).Status == 200 })

	harness.Contains(t, bobs.Run(2, "away", "off", "--person", "ada").Stderr.String(), "only an operator")
	harness.Contains(t, bobs.Run(2, "cover", "on").Stderr.String(), "cover is not set for bob")
	harness.Contains(t, bobs.Run(2, "hand-over", id, "ada").Stderr.String(), "ada is off, and bob covers")
	harness.Contains(t, bobs.Run(0, "hand-over", id, "cy").Stderr.String(), "Handed to cy")
	equal(t, h.AwaitOpen(1)[0].Shares, []client.Share{{Person: "bob", Cover: true}, {Person: "cy", By: "bob"}})

	backup := filepath.Join(moved.Dir, "backup.jsonl")
	moved.Write(backup, h.Run(0, "export").Stdout.String())
	moved.Run(0, "import", backup)
	for want, args := range map[string][][]string{
		"on\n":  {{"away"}, {"away", "--person", "ada"}, {"cover", "--person", "ada"}},
		"off\n": {{"away", "--person", "bob"}},
	} {
		for _, args := range args {
			equal(t, moved.Run(0, args...).Stdout.String(), want)
		}
	}
	moved.Expect(200, "GET /api/waits/"+id, "", as("secret-of-cy")...)

	h.Expect(200, "POST /api/waits/"+id+"/respond", `{"options": ["Yes"]}`, as("secret-of-cy")...)
	harness.Contains(t, decision(hook), `"behavior":"allow"`)
}

func TestWhoeverAnsweredIsToldThatTheAgentDidNotGetIt(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Key = operatorKey
	h.Configure(keys, coveringPeople)
	h.Serve()
	for _, name := range []string{"ada", "bob", "cy"} {
		url := webhooktest.Start(t, "json", "").URL
		h.Expect(200, "PUT /api/channels/"+name, `{"type": "webhook", "format": "json", "person": "`+name+`", "url": "`+url+`"}`)
	}
	laptop := withEnv(h, "ASKBRIDGE_AGENT_KEY=secret-of-the-laptop")
	laptop.Run(0, "cover", "on")
	hook := startHook(laptop, "codex", stopEvent)
	id := h.AwaitOpen(1)[0].ID
	harness.Eventually(t, "bob to have the wait", func() bool { return h.Request("GET /api/waits/"+id, "", as("secret-of-bob")...).Status == 200 })
	h.Expect(200, "POST /api/waits/"+id+"/respond", `{"options": ["Let it stop"], "message": "Thanks"}`, as("secret-of-bob")...)
	equal(t, decision(hook), "")

	var notice bridge.Wait
	harness.Eventually(t, "the notice", func() bool {
		for line := range strings.Lines(h.Expect(200, "GET /api/export", "").Body) {
			var stored struct{ Wait bridge.Wait }
			if harness.Must(t, json.Unmarshal([]byte(line), &stored)); stored.Wait.Status == bridge.Notified {
				notice = stored.Wait
			}
		}
		return notice.ID != ""
	})
	equal(t, channelsOf(h, notice.ID), []string{"ada", "bob"})
	harness.Contains(t, notice.Question.Text, "For bob: The agent did not get your note")
	// Only the key that asked may write to those who answered.
	h.Expect(404, "POST /api/notifications", `{"message": "Hello", "undeliveredAnswer": "`+id+`"}`, as("secret-of-bob")...)
}

func TestOpenQuestionFollowsAnEditMadeWhileTheServerWasStopped(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Key = operatorKey
	h.Configure(keys, coveringPeople)
	server := h.Serve()
	id, _ := askAs(h, "secret-of-the-laptop", "Continue?")
	server.Interrupt().Exits(0)
	h.Configure(keys, strings.Replace(coveringPeople, `cover = "bob"`, "cover = 'cy'\ncover_after = '1s'", 1))
	h.Serve()
	harness.Eventually(t, "cy to have the wait", func() bool { return h.Request("GET /api/waits/"+id, "", as("secret-of-cy")...).Status == 200 })
}
