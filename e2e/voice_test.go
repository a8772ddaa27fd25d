package e2e

import (
	"fmt"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/channels/transcribe/transcribetest"
	"github.com/askbridge/askbridge/internal/harness"
)

func TestVoiceNoteIsConfirmedAfterACrashAndReachesTheAgent(t *testing.T) {
	t.Parallel()
	h, phone := harness.NewHome(t), telegramtest.Start(t)
	h.Configure(fmt.Sprintf("[transcribe]\nurl = %q", transcribetest.Whisper(t, true).URL), telegramTable(phone))
	server := h.Serve()
	ask := harness.Launch(t, h.Command("ask", "Which database?"))
	card := phone.WaitText("Which database?")
	awaitReceipt := func() bool { return h.Request("GET /api/events?type=wait_delivered", "").JSON["total"] == 1.0 }
	harness.Eventually(t, "the receipt to be stored", awaitReceipt)
	phone.Send(telegramtest.Post{From: telegramtest.Ada, ReplyTo: &card, Voice: transcribetest.Ogg("Use Postgres. Keep the old table.")})
	transcript := phone.WaitText("I heard", "Use Postgres.")
	server.Kill()

	// The command that is waiting starts the server again.
	phone.Tap(telegramtest.Ada, transcript, "Send this text")
	equal(t, ask.Exits(0).Stdout.String(), "Use Postgres. Keep the old table.\n")
}
