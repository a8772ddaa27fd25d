package e2e

import (
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

func TestAnswerOverTheConfiguredLengthIsRefusedInChatToo(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	tg := withTelegram(h, "[limits]", "answer_chars = 5")
	h.Serve()
	call := h.Agent(harness.Stdio).Ask(harness.Args{"question": "Which?"})
	card := tg.WaitText("Which?")
	tg.Reply(ada, card, "Longer")
	tg.WaitText("Not sent", "the most is 5")
	tg.Reply(ada, card, "Short")
	call.Answered("Short")
}
