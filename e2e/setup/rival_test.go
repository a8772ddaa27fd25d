package setup_test

import (
	"fmt"
	"testing"

	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// otherMachine runs a server with one channel, and a question open on it.
func otherMachine(t *testing.T, channel string) *harness.Home {
	h := harness.NewHome(t)
	h.Serve()
	h.Expect(200, "PUT /api/channels/first", channel)
	h.Create(client.Prompt{Question: "Ship it?", YesNo: true})
	return h
}

func TestSetupRefusesABotThatServesAnotherMachine(t *testing.T) {
	for _, state := range []string{"running", "asleep"} {
		t.Run(state, func(t *testing.T) {
			h := newHome(t, "BOT_TOKEN="+telegramtest.Token)
			telegram := telegramtest.Start(t)
			first := otherMachine(t, fmt.Sprintf(`{"type": "telegram", "token": %q, "chat_id": 1001, "api_url": %q}`, telegramtest.Token, telegram.URL))
			card := telegram.WaitText("Ship it?")
			telegram.WaitIdle()
			if state == "asleep" {
				first.Run(0, "stop")
				telegram.Reply(telegramtest.Ada, card, "yes")
			}

			setup := h.Run(2, "setup", "telegram", "--token", "env:BOT_TOKEN", "--api-url", telegram.URL, "--timeout", "1s")
			harness.Contains(t, setup.Stderr.String(), "a bot of its own", "askbridge join")
			lacks(t, setup.Stdout.String(), "t.me")
			harness.Contains(t, h.Expect(200, "GET /api/channels", "").Body, `"count":0`)

			if state == "asleep" {
				first.Serve()
			} else {
				telegram.Reply(telegramtest.Ada, card, "yes")
			}
			telegram.WaitText("Ship it?", "Answered by Ada")
		})
	}
}

func TestSetupRefusesASlackAppThatServesAnotherMachine(t *testing.T) {
	h := newHome(t, "APP="+slacktest.AppToken, "BOT="+slacktest.BotToken)
	slack := slacktest.NewServer(t)
	otherMachine(t, fmt.Sprintf(`{"type": "slack", "bot_token": %q, "app_token": %q, "channel": "U01", "api_url": %q}`, slacktest.BotToken, slacktest.AppToken, slack.URL()))
	slack.WaitSocket()

	setup := h.Run(2, "setup", "slack", "--api-url", slack.URL(), "--bot-token", "env:BOT", "--app-token", "env:APP", "--channel", "U01", "--timeout", "1s")
	harness.Contains(t, setup.Stderr.String(), "its own Slack app", "askbridge join")
	harness.Contains(t, h.Expect(200, "GET /api/channels", "").Body, `"count":0`)
	slack.Tap("U01", slack.WaitText("Ship it?"), "Yes")
	slack.WaitText("Ship it?", "Answered")
}
