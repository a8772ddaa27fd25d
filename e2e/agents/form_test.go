package agents_test

import (
	"strings"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
)

// answerForm taps a label at each step of a form of two.
func (a hooked) answerForm(first, second string) {
	a.T.Helper()
	a.Tap(a.Card("Question 1 of 2"), first)
	card := a.Card("Question 2 of 2", "→ "+first)
	// A card takes no tap just after it has moved.
	harness.Eventually(a.T, "the second tap to count", func() bool {
		return !strings.Contains(a.Telegram.Tap(telegramtest.Ada, card, second).Answer(), "only just moved")
	})
}
