package limits

import (
	"bufio"
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestWrongKeysLockNobodyOutAndAreLoggedOnlySoOften(t *testing.T) {
	s := start(t, "[limits]\nrequests_per_minute = 5")
	w := s.Create(client.Prompt{Question: "Open"})
	// Behind a tunnel, every caller has the same address.
	afar := func(secret string) []string {
		return []string{"Host", "ask.example.com", "Authorization", "Bearer " + secret}
	}
	const signIn = "POST /api/console/sign-in"
	for _, route := range []string{"GET /api/waits", "POST /mcp", signIn} {
		harness.Eventually(t, "the rate limit", func() bool { return s.Request(route, `{"key": "wrong"}`, afar("wrong")...).Status == 429 })
	}
	harness.Contains(t, s.send("POST /api/waits", length(1<<20), "X-Forwarded-For: 192.0.2.1", "X-Turn-Mcp-Api-Key: wrong").reply(),
		"429 ", "5 a minute", "limits.requests_per_minute")
	s.Expect(200, "GET /api/waits", "", afar(key)...)
	s.Expect(200, "GET /", "", afar("")...)
	s.Expect(200, signIn, object(harness.Args{"key": key}), afar("")...)
	s.Expect(200, "POST "+s.link(w), `{"message": "From my phone"}`, afar("")...)

	// This machine has no rate limit. Its requests may fall in two of the log's minutes.
	for i := range 300 {
		s.Expect(401, "GET /api/waits", "", "Authorization", fmt.Sprint("Bearer guess-", i))
	}
	s.roundTrip()
	events := s.Expect(200, "GET /api/events?type=auth_reject&limit=1000", "")
	log := s.process.Stderr.String()
	if logged, stored := strings.Count(log, "auth_reject"), len(events.JSON["events"].([]any)); stored < 120 || max(logged, stored) > 240 {
		t.Errorf("%d refusals were logged and %d stored", logged, stored)
	}
	if strings.Contains(log+events.Body, "guess-") {
		t.Error("a wrong key was written down")
	}
}

func TestAReaderThatNeverReadsHoldsUpNobody(t *testing.T) {
	s := start(t)
	var mcp string
	for _, route := range []string{"/api/stream", "/api/events", "/mcp", "/sse"} {
		reader := s.send("GET "+route, "Accept: text/event-stream", "Mcp-Session-Id: mcp-session-00000000-0000-4000-8000-000000000000")
		harness.Must(t, reader.SetReadBuffer(4096))
		lines := bufio.NewScanner(reader)
		lines.Scan()
		harness.Contains(t, lines.Text(), "200 OK")
		for route == "/sse" && mcp == "" && lines.Scan() {
			_, mcp, _ = strings.Cut(lines.Text(), "data: ")
		}
	}
	reading := s.Stream()

	// Each gets more than a socket's 4 MiB: JSON spells "<" in six bytes, and MCP repeats a request's id.
	s.Expect(202, "POST "+mcp, `{"jsonrpc": "2.0", "method": "ping", "id": "`+strings.Repeat("<", 1<<20)+`"}`)
	options := make([]string, 100)
	for i := range options {
		options[i] = fmt.Sprint(i, strings.Repeat("<", 9000))
	}
	s.Create(client.Prompt{Question: "Which?", Options: options})
	s.roundTrip()
	asking := s.Agent(harness.HTTP).Ask(harness.Args{"question": "Over MCP too?"})
	s.Respond(s.AwaitOpen(2)[1].ID, "Yes")
	asking.Answered("Yes")
	harness.Eventually(t, "another reader to hear it", func() bool { return strings.Count(reading.String(), "event: wait_responded") == 2 })
}

func TestAMegabyteOfNestingIsShownWholeAndHoldsUpNobody(t *testing.T) {
	bot, slack, bark := telegramtest.Start(t), slacktest.NewServer(t), barktest.Start(t, barktest.Options{})
	s := start(t,
		fmt.Sprintf("[channels.phone]\ntype = 'telegram'\ntoken = '%s'\nchat_id = %d\napi_url = '%s'\nmessages_per_minute = 0", telegramtest.Token, telegramtest.Ada, bot.URL),
		fmt.Sprintf("[channels.team]\ntype = 'slack'\nbot_token = '%s'\napp_token = '%s'\nchannel = '%s'\nallow = ['U01']\napi_url = '%s'\nmessages_per_minute = 0",
			slacktest.BotToken, slacktest.AppToken, slacktest.Channel, slack.URL()),
		fmt.Sprintf("[channels.iphone]\ntype = 'bark'\nurl = '%s'\ndevice_key = '%s'", bark.URL, barktest.DeviceKey))
	var nested strings.Builder
	for _, unit := range []string{"> ", "- ", "[", "*a ", "|a", "{", `$$\frac{`} {
		nested.WriteString(strings.Repeat(unit, 140_000/len(unit)) + "\n\n")
	}
	w := s.Create(client.Prompt{Question: "Nested?", Context: nested.String() + "END"})
	s.roundTrip()

	harness.Eventually(t, "every channel to have its card", func() bool {
		return len(s.Expect(200, "GET /api/events?type=wait_delivered&waitId="+w.ID, "").JSON["events"].([]any)) == 4
	})
	shown := s.Expect(200, "GET /api/console/waits/"+w.ID, "", "Accept-Encoding", "identity").JSON
	whole := html.EscapeString(nested.String()) + "END"
	if !strings.Contains(shown["bodyHtml"].(string), whole) || !strings.Contains(s.Expect(200, "GET "+s.link(w), "").Body, whole) {
		t.Error("the console or the reply page lacks some of the text")
	}
}
