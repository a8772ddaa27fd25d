//go:build unix

package e2e

import (
	"syscall"
	"testing"
	"time"

	"github.com/askbridge/askbridge/internal/harness"
)

func TestReplySentInTimeCountsThoughTheMachineSleptPastTheDeadline(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	tg := withTelegram(h)
	server := h.Serve()
	script := h.Start("ask", "Which region?", "--timeout", "8s")
	card := tg.WaitText("Which region?")
	wait := h.AwaitOpen(1)[0]
	harness.Eventually(t, "the card to be recorded", func() bool {
		return h.Expect(200, "GET /api/events?type=wait_delivered", "").JSON["total"] == 1.0
	})

	harness.Must(t, syscall.Kill(server.PID(), syscall.SIGSTOP))
	tg.Reply(ada, card, "Frankfurt")
	<-time.After(max(time.Until(time.UnixMilli(wait.ExpiresAt)), 3*time.Second) + time.Second) // The sleep is what is tested.
	harness.Must(t, syscall.Kill(server.PID(), syscall.SIGCONT))
	equal(t, script.Exits(0).Stdout.String(), "Frankfurt\n")

	tg.Reply(ada, card, "Or Dublin")
	tg.WaitText("Too late")
	harness.Contains(t, h.Expect(200, "GET /api/history", "").Body, `"late":[`, `"message":"Or Dublin"`)
}
