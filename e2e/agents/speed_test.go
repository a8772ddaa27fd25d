package agents_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/agenttest"
	"github.com/askbridge/askbridge/internal/harness"
)

var replies = flag.Int("replies", 0, "how many replies TestTimeFromAReplyToTheModel times in each agent")

// TestTimeFromAReplyToTheModel is a benchmark, and fails on no time. The harness takes only a test.
// It times a Telegram reply to an idle agent, from its sending to the model's request that holds it.
func TestTimeFromAReplyToTheModel(t *testing.T) {
	if *replies == 0 {
		t.Skip("a benchmark: run it with -v -replies 20")
	}
	for _, p := range []*agenttest.Program{agenttest.Claude, agenttest.Codex, agenttest.Opencode} {
		t.Run(p.ID, func(t *testing.T) {
			a := hooked{agenttest.New(t, p)}
			a.Setup("--hooks")
			a.open(true).Submit("Begin")
			a.Model.Connected().Use("notify_human", harness.Args{"title": "Done", "message": "It is ready"})
			turn, card := a.Model.Next(), a.Settled("It is ready")
			var times []time.Duration
			for n := range *replies {
				turn.Say("That is all.")
				a.listed("", "idle")
				time.Sleep(time.Second) // Nobody replies while it is still drawing its screen.
				text, sent := fmt.Sprintf("Reply %d", n), time.Now()
				a.Telegram.Reply(telegramtest.Ada, card, text)
				turn = a.Model.Next().Heard(text)
				times = append(times, time.Since(sent).Round(time.Millisecond))
				a.listed(text, "working")
			}
			slices.Sort(times)
			t.Logf("median %s, from %s to %s", times[len(times)/2], times[0], times[len(times)-1])
		})
	}
}
