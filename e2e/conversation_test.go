package e2e

import (
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
)

func TestBareYesAllowsNothingUntilItsCardIsTapped(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	tg := withTelegram(h)
	h.Serve()
	call := h.Agent(harness.Stdio).Ask(harness.Args{"question": "Run terraform destroy?", "yes_no": true})
	tg.WaitText("terraform destroy")
	h.Run(0, "notify", "Done. Shall I also update the docs?")
	tg.WaitText("update the docs")

	yes := tg.Say(ada, "yes")
	tg.Tap(ada, tg.WaitText("Which question"), "terraform destroy")
	again := tg.WaitMessage(func(m telegramtest.Message) bool {
		return m.ReplyTo == yes.ID && strings.Join(m.Buttons(), "|") == "Yes|No"
	})
	h.AwaitOpen(1)
	tg.Tap(ada, again, "No")
	call.Answered("no")
}

func TestPasteThatTelegramSplitsSurvivesAKill(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	tg := withTelegram(h)
	h.Env = append(h.Env, "ASKBRIDGE_URL="+h.URL)
	server := h.Serve()
	call := h.Agent(harness.Stdio).Ask(harness.Args{"question": "What does the log say?"})
	card := tg.WaitText("What does the log say?")
	awaitDelivered(h)

	text := strings.Repeat("a", 4096) + strings.Repeat("b", 4096) + strings.Repeat("c", 808)
	tg.Send(telegramtest.Post{From: ada, ReplyTo: &card, Text: text, ReplyOnce: true})
	// Telegram has now forgotten the three messages.
	tg.WaitIdle()
	server.Kill()
	h.Serve()
	call.Answered(text)
}

func TestReplyToAClosedCardReachesItsAgentAcrossAKill(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	tg := withTelegram(h)
	server := h.Serve()
	const origin = `"conversation": "one", "client": "claude", "project": "shop"`
	h.Expect(200, "POST /api/agent/report", `{`+origin+`, "state": "idle"}`)
	h.Expect(201, "POST /api/waits", `{`+origin+`, "question": "Which name?"}`)
	card := tg.WaitText("Which name?")
	tg.Reply(ada, card, "orders")
	tg.WaitText("Answered")

	tg.Reply(ada, card, "now open a PR")
	tg.WaitText("Queued for")
	server.Kill()
	h.Serve()
	taken := h.Expect(200, "POST /api/agent/messages/take", `{`+origin+`, "claim": "first"}`).JSON["messages"].([]any)
	equal(t, len(taken), 1)
	message := taken[0].(map[string]any)
	equal(t, message["text"], any("now open a PR"))
	h.Expect(200, "POST /api/agent/messages/settle", `{`+origin+`, "state": "delivered", "ids": ["`+message["id"].(string)+`"]}`)
	tg.WaitText("Delivered to")
}
