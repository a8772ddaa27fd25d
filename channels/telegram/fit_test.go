package telegram_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	tg "github.com/askbridge/askbridge/channels/telegram/telegramtest"
)

func TestAnyWaitMakesACardThatTelegramTakes(t *testing.T) {
	fake, channel := direct(t, nil)
	channeltest.Check(t, 20, func(t *rapid.T) {
		open, answered := channeltest.Waits(t)
		earlier := len(fake.Messages())
		var receipt bridge.Receipt
		for _, w := range []bridge.Wait{open, answered} {
			var err error
			if receipt, err = channel.Sync(t.Context(), w.View(""), receipt); err != nil || strings.Contains(string(receipt.State), "plain") {
				t.Fatalf("refused a %s card: %v, receipt %s", w.Status, err, receipt.State)
			}
			sent := fake.Messages()[earlier:]
			card := sent[0]
			channeltest.MarksCuts(t, w, card.Text)
			choices := slices.DeleteFunc(slices.Concat(card.Keyboard...), func(b tg.Button) bool { return b.Data[0] != 'c' && b.Data[0] != 't' })
			switch {
			case len(card.Pings) > 0:
				t.Fatalf("pings %q", card.Pings)
			case receipt.Partial != (len(sent) == 2):
				t.Fatalf("%d messages for a card whose Partial is %t", len(sent), receipt.Partial)
			case w.Open() && len(choices) != len(w.Question.Choices()), !w.Open() && len(card.Keyboard) > 0:
				t.Fatalf("a %s card of %d choices has the buttons %q", w.Status, len(w.Question.Choices()), card.Buttons())
			}
		}
	})
}
