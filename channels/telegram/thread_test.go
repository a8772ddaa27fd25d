package telegram_test

import (
	"testing"

	"github.com/askbridge/askbridge/bridge"
)

func TestCardsOfAThreadReplyToItsFirst(t *testing.T) {
	f := start(t, nil)
	thread := bridge.Thread{ID: "chat", Title: "Set-up"}
	_, first := f.ask(bridge.Question{Text: "Name?", Thread: thread})
	contains(t, first.Text, "Set-up")
	for _, text := range []string{"Database?", "Port?"} {
		_, card := f.ask(bridge.Question{Text: text, Thread: thread})
		equal(t, "in reply to", card.ReplyTo, first.ID)
	}
	_, apart := f.askYesNo("Other?")
	equal(t, "outside the thread", apart.ReplyTo, 0)
}

func TestOnlyAQuietCardIsSilent(t *testing.T) {
	fake, channel := direct(t, nil)
	for text, quiet := range map[string]bool{"Loud?": false, "Quiet?": true} {
		w := pending(bridge.Question{Text: text})
		w.Quiet = quiet
		if _, err := channel.Sync(t.Context(), w.View(""), bridge.Receipt{}); err != nil {
			t.Fatal(err)
		}
		card := fake.WaitText(text)
		equal(t, text, card.Silent, quiet)
	}
}
