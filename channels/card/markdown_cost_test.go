package card_test

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/bark"
	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/slack"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/channels/webhook"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
)

// costly returns a megabyte of each kind of Markdown that is hard on a parser, by name.
func costly() map[string]string {
	fill := func(head, unit string) string {
		return head + strings.Repeat(unit, (bridge.MaxText-len(head))/len(unit)-3) + "end"
	}
	long := strings.Repeat("a", 1900)
	return map[string]string{
		"quotes":           fill("", ">"),
		"lists":            fill("", "- "),
		"numbered items":   fill("", "1.\n"),
		"quoted lists":     fill("", "> - "),
		"brackets":         fill("", "["),
		"open links":       fill("", "[a]("),
		"images":           fill("", "![[]()"),
		"emphasis":         fill("", "*a **a "),
		"backticks":        fill("", "`a``"),
		"tags":             fill("", "<a "),
		"table":            fill("|a|b|\n|-|-|\n", "|*c*|[|\n"),
		"references":       fill("[a]: https://go.dev/"+long+"\n\n", "[a] "),
		"inert references": fill("[a]: /"+long+"\n\n", "[a] "),
		"styled label":     fill("["+strings.Repeat("*a* ", 2000)+"](https://go.dev/"+long+")", "a"),
	}
}

func TestMegabyteOfNestedMarkdownTakesBoundedMemoryAndKeepsItsEnd(t *testing.T) {
	for name, source := range costly() {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		text := card.Markdown(source).Plain()
		runtime.ReadMemStats(&after)
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 64 || len(text) > 2*len(source) || !strings.HasSuffix(text, "end") {
			t.Errorf("%s: allocated %d MiB for %d bytes that end %q", name, allocated, len(text), text[len(text)-10:])
		}
	}
}

// BenchmarkCardOfAMegabyte posts a card on each channel's fake, with the file that follows it.
func BenchmarkCardOfAMegabyte(b *testing.B) {
	hook := func(format string) channeltest.Settings {
		return channeltest.Settings{"url": webhooktest.Start(b, format, "").URL, "format": format}
	}
	for _, c := range []struct {
		name     string
		open     channels.Opener
		settings channeltest.Settings
	}{
		{"telegram", telegram.NewOpener(), channeltest.Settings{"token": telegramtest.Token, "chat_id": telegramtest.Ada, "api_url": telegramtest.Start(b).URL}},
		{"slack", slack.NewOpener(), channeltest.Settings{"bot_token": slacktest.BotToken, "app_token": slacktest.AppToken, "channel": "U01", "api_url": slacktest.NewServer(b).URL()}},
		{"bark", bark.Open, channeltest.Settings{"url": barktest.Start(b, barktest.Options{}).URL, "device_key": barktest.DeviceKey}},
		{"standard", webhook.Open, hook("standard")},
		{"discord", webhook.Open, hook("discord")},
		{"ntfy", webhook.Open, hook("ntfy")},
	} {
		for name, source := range costly() {
			w := pending(bridge.Question{Text: "Ship it?", Context: source})
			w.ID, w.Events = "wait_1", []bridge.Event{{Type: bridge.EventCreated, Rev: 1, At: time.Now()}}
			b.Run(c.name+"/"+name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					// A new channel has all of its burst.
					channel := channeltest.Open(b, c.open, channeltest.Spec(c.name, c.settings)).Channel
					if _, err := channel.Sync(b.Context(), w.View(""), bridge.Receipt{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
