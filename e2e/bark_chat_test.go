package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// startBarkBeside serves Bark, with no public address, beside a chat's table.
func startBarkBeside(t *testing.T, chat string) (*harness.Home, *barktest.Server) {
	h, bark := harness.NewHome(t), barktest.Start(t, barktest.Options{})
	h.Configure(fmt.Sprintf("[channels.iphone]\ntype = 'bark'\nurl = '%s'\ndevice_key = '%s'", bark.URL, barktest.DeviceKey), chat)
	h.Serve()
	return h, bark
}

func linked(p barktest.Push) bool { return p.URL != "" }

func telegramChat(tg *telegramtest.Server, keys string) string {
	return fmt.Sprintf("[channels.chat]\ntype = 'telegram'\ntoken = '%s'\napi_url = '%s'\nallow = [%d]\n%s", telegramtest.Token, tg.URL, telegramtest.Ada, keys)
}

func TestBarkWithNoAddressOpensSlacksCard(t *testing.T) {
	t.Parallel()
	slack := slacktest.NewServer(t)
	h, bark := startBarkBeside(t, slackTable(slack))
	h.Create(client.Prompt{Question: "Ship it?"})
	push, card := bark.Wait(linked), slack.WaitText("Ship it?")
	if want := "https://example.slack.com/archives/C01/p" + strings.Replace(card.TS, ".", "", 1); push.URL != want {
		t.Errorf("the push opens %s, not %s", push.URL, want)
	}
	harness.Contains(t, push.Body, "Tap to answer in Slack.")
	if status := h.Run(0, "status").Stdout.String(); strings.Contains(status, "no link") {
		t.Errorf("status asks for an address:\n%s", status)
	}
}

func TestBarkWithNoAddressOpensTelegramsCard(t *testing.T) {
	t.Parallel()
	tg := telegramtest.Start(t)
	h, bark := startBarkBeside(t, telegramChat(tg, fmt.Sprintf("chat_id = %d\nthread_id = %d", telegramtest.Forum, telegramtest.Topic)))
	h.Create(client.Prompt{Question: "Ship it?"})
	if got, want := bark.Wait(linked).URL, fmt.Sprintf("https://t.me/c/3001/%d/%d", telegramtest.Topic, tg.WaitText("Ship it?").ID); got != want {
		t.Errorf("the push opens %s, not %s", got, want)
	}
}

func TestPushGainsItsLinkSilentlyWhenTheCardComesLater(t *testing.T) {
	t.Parallel()
	tg := telegramtest.Start(t)
	h, bark := startBarkBeside(t, telegramChat(tg, fmt.Sprintf("chat_id = %d\nonly_away = true", telegramtest.Ada)))
	h.Create(client.Prompt{Question: "Ship it?"})
	if first := bark.Wait(func(barktest.Push) bool { return true }); linked(first) || !first.Sounds() {
		t.Errorf("the first push is %+v", first)
	}
	h.Run(0, "away", "on")
	if push := bark.Wait(linked); push.URL != "https://t.me/"+telegramtest.Username || push.Sounds() {
		t.Errorf("the next push is %+v", push)
	}
}

func TestBasicGroupHasNoLinkForAPush(t *testing.T) {
	t.Parallel()
	tg := telegramtest.Start(t)
	h, bark := startBarkBeside(t, telegramChat(tg, fmt.Sprintf("chat_id = %d", telegramtest.Group)))
	h.Create(client.Prompt{Question: "Ship it?"})
	harness.Contains(t, bark.Wait(func(barktest.Push) bool { return true }).Body, "Answer in the askbridge console.")
	harness.Contains(t, h.Run(0, "status").Stdout.String(), "pushes carry no link")
}
