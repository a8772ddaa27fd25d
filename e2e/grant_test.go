package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const forSession = "Allow for this session"

func TestAllowForThisSessionOnEverySurface(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	ntfy := webhooktest.Start(t, "ntfy", "")
	e := startEverywhere(h, hookTable("push", "ntfy", ntfy, ""))
	ask := func(command, context string) client.Wait {
		body, _ := json.Marshal(client.Question{
			Prompt: client.Prompt{Question: command, Context: "```sh\n" + command + "\n```\n" + context, YesNo: true, Permission: true, Scope: client.Scope{Command: command, Dir: "/shop"}},
			Origin: client.Origin{Conversation: "one", Client: "claude-code"},
		})
		var created client.Created
		harness.Must(t, json.Unmarshal([]byte(h.Expect(201, "POST /api/waits", string(body)).Body), &created))
		return created.Wait
	}
	const covers = "covers only this exact command, in /shop"

	first := ask("make one", "")
	card := e.telegram.WaitText("make one", covers)
	e.telegram.Tap(ada, card, forSession)
	settled(e.telegram, "make one", covers, forSession)
	// A plain Allow is another answer, and does not take the grant back.
	harness.Contains(t, e.telegram.Tap(ada, card, "Allow").Answer(), "Too late", forSession)
	ask("make two", "")
	e.slack.Tap("U01", e.slack.WaitText("make two", covers), forSession)
	settled(e.telegram, "make two", forSession)
	ask("make three", "")
	link := ntfy.Wait(saying("make three")).Ntfy.Click
	harness.Contains(t, e.pageText(link), forSession, "make three", covers)
	_, token, _ := strings.Cut(link, "/r/")
	h.Expect(200, "POST /r/"+token, "forSession=true", "Content-Type", "application/x-www-form-urlencoded")
	for _, command := range []string{"make one", "make two", "make three"} {
		equal(t, ask(command, "").Via, "grant")
		harness.Contains(t, h.Run(0, "grants").Stdout.String(), "exactly `"+command+"` in /shop")
	}

	t.Log("A card with no Allow offers none for the session.")
	ask("make long", strings.Repeat("long ", 40_000))
	equal(t, slices.Contains(e.telegram.WaitText("make long").Buttons(), forSession), false)
	equal(t, slices.Contains(e.slack.WaitText("make long").Buttons(), forSession), false)

	t.Log("A grant is revoked by its id, or with the others from its agent's card.")
	h.Run(0, "revoke", first.ID)
	settled(e.telegram, "make one", "revoked")
	equal(t, ask("make one", "").Status, "pending")
	e.telegram.Say(ada, "/agents")
	list := e.telegram.WaitMessage(func(m telegramtest.Message) bool { return slices.Contains(m.Buttons(), "1. "+first.Agent.Name) })
	e.telegram.Tap(ada, list, "1. "+first.Agent.Name)
	agent := e.telegram.WaitText("Allowed for this session: 2", "exactly make two in /shop")
	harness.Contains(t, e.telegram.Tap(ada, agent, "Revoke these").Answer(), "Revoked")
	e.telegram.WaitMessage(func(m telegramtest.Message) bool { return m.ID == agent.ID && !strings.Contains(m.Text, "make two") })
	equal(t, strings.TrimSpace(h.Run(0, "grants", "--json").Stdout.String()), "[]")
	equal(t, ask("make two", "").Status, "pending")
}
