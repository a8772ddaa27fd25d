package console

import (
	"fmt"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func telegram(name string, fake *telegramtest.Server) string {
	return fmt.Sprintf("[channels.%s]\ntype = 'telegram'\ntoken = %q\nchat_id = %d\napi_url = %q", name, telegramtest.Token, telegramtest.Ada, fake.URL)
}

// scene is a working day's inbox.
type scene struct {
	*tab
	retries, migration, regions, backoff, answered client.Wait
}

func startScene(t *testing.T, config ...string) *scene {
	return &scene{tab: start(t, append(config, telegram("phone", telegramtest.Start(t)))...)}
}

func (s *scene) fill() {
	shop := client.Origin{SessionID: "s-checkout", AgentName: "Claude Code", Project: "shop", Branch: "fix/double-charge", Host: "ada-laptop"}
	cleanup := client.Origin{SessionID: "s-cleanup", AgentName: "Codex", Project: "shop", Branch: "drop-legacy-total", Host: "build-02"}
	infra := client.Origin{SessionID: "s-release", AgentName: "Release agent", Project: "infra", Branch: "main", Host: "ci-runner-7"}
	sdk := client.Origin{SessionID: "s-sdk", AgentName: "Cursor", Project: "mobile-sdk", Branch: "retry-policy", Host: "ada-laptop"}
	ask := func(origin client.Origin, seconds int64, prompt client.Prompt) client.Wait {
		return s.create(client.Question{Prompt: prompt, Origin: origin, TimeoutSeconds: &seconds})
	}
	for _, turn := range [][2]string{
		{"I can reproduce the double charge. Fix it here, or open a ticket?", "Fix it here, with a failing test first."},
		{"May I read last week's gateway logs?", "Yes, but leave the card numbers masked."},
	} {
		s.answered = ask(shop, 0, client.Prompt{Question: turn[0]})
		s.home.Expect(200, "POST /api/waits/"+s.answered.ID+"/respond", fmt.Sprintf(`{"message": %q}`, turn[1]), "Askbridge-Via", "console")
	}
	s.retries = ask(shop, 1500, client.Prompt{
		Header: "Payments", Question: "How should `charge()` retry when the gateway times out?",
		Context: "A time-out hides whether the card was charged. **14 orders** were billed twice last week.\n\n" +
			"```diff\n func charge(order Order) error {\n-\treturn gateway.Charge(order)\n+\tkey := order.ID + \":charge\"\n" +
			"+\treturn gateway.Charge(order, gateway.IdempotencyKey(key))\n }\n```\n\n" +
			"| Approach | Double charges | Lost orders | Added wait |\n|---|--:|--:|--:|\n" +
			"| Retry with the same key | 0 | 0 | 1.2 s |\n| Queue it for review | 0 | 3 | 4 h |\n| Fail the checkout | 0 | 41 | none |",
		Options:     []string{"Retry with the same key", "Queue it for review", "Fail the checkout"},
		Recommended: []string{"Retry with the same key"},
	})
	s.migration = ask(cleanup, 4*3600, client.Prompt{
		Header: "Migration", Question: "Run this migration on production?", YesNo: true, Recommended: []string{"no"},
		Context: "```sql\n-- Nothing has read this since March.\nALTER TABLE orders DROP COLUMN legacy_total;\n```\n\n" +
			"- [x] Tried on staging\n- [ ] Backup from today",
	})
	s.regions = ask(infra, 600, client.Prompt{
		Header: "Release 2.14", Question: "Which regions get the rollout today?", Multiple: true,
		Context: "The canary has been healthy for 3 hours. Each region costs $5 or $6 an hour while both versions run.",
		Options: []string{"eu-west", "us-east", "ap-south", "sa-east"}, Recommended: []string{"eu-west"},
	})
	s.backoff = ask(sdk, 0, client.Prompt{
		Header: "Networking", Question: "What should the longest back-off be?", Placeholder: "For example: 30 seconds",
		Context: "Attempt $n$ waits\n$$\nt_n = \\min\\left(c,\\; b \\cdot 2^{n}\\right)\n$$\n" +
			"```go\n// delay doubles up to the cap.\nfunc delay(n int) time.Duration {\n\treturn min(limit, base<<n)\n}\n```",
	})
	harness.Eventually(s.t, "the first wait to be delivered", func() bool {
		deliveries := s.home.Expect(200, "GET /api/console/waits/"+s.retries.ID, "").JSON["deliveries"].([]any)
		return len(deliveries) > 0 && deliveries[0].(harness.Args)["state"] == "sent"
	})
}
