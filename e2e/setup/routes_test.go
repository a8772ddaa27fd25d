package setup_test

import (
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
)

func TestTheWebhookSecretThatIsShownSignsRequests(t *testing.T) {
	h := newHome(t)
	type request struct {
		header http.Header
		body   []byte
	}
	requests := make(chan request, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- request{r.Header, body}
	}))
	t.Cleanup(receiver.Close)

	setup := h.Start("setup", "webhook", "--url", receiver.URL)
	verifier, err := standardwebhooks.NewWebhook(setup.Stdout.Await(`whsec_\S+=`))
	harness.Must(t, err)
	first := harness.Await(t, "the question", requests)
	harness.Must(t, verifier.Verify(first.body, first.header))
	h.Respond(h.AwaitOpen(1)[0].ID, "fine")
	setup.Exits(0)
}

func TestTheConsolesRoutes(t *testing.T) {
	h := newHome(t, "ASKBRIDGE_API_KEY=operator-key", "ASKBRIDGE_AGENT_KEY=agent-key")
	h.Key = "operator-key"
	telegram := telegramtest.Start(t)
	h.Serve()
	keys := func(token string) string {
		return fmt.Sprintf(`{"type": "telegram", "token": %q, "api_url": %q}`, token, telegram.URL)
	}

	// They are an operator's, and those that edit files a local one's.
	for _, route := range []string{"POST /api/channels/a/pairing", "POST /api/pairings/a/poll", "GET /api/pairings/a/qr.png", "DELETE /api/pairings/a", "POST /api/channels/a/check", "POST /api/setup/webhook-secret"} {
		h.Expect(401, route, "", "Authorization", "Bearer agent-key")
	}
	for _, route := range []string{"GET /api/auto-configure-status", "POST /api/auto-configure", "POST /api/auto-unconfigure"} {
		h.Expect(401, route, `{"targets": ["cursor"]}`, "Authorization", "Bearer agent-key")
		h.Expect(403, route, `{"targets": ["cursor"]}`, "X-Forwarded-For", "192.0.2.1")
	}

	// Agents.
	h.Write(filepath.Join(h.Dir, ".gemini", "settings.json"), "{ oops")
	h.Expect(400, "POST /api/auto-configure", `{"targets": []}`)
	h.Expect(400, "POST /api/auto-unconfigure", `{"targets": "cursor"}`)
	harness.Contains(t, h.Expect(200, "POST /api/auto-configure", `{"targets": ["cursor", "gemini", "system-shell"]}`).Body,
		`"serverUrl":"`+h.URL+`/mcp"`, `"displayPath":"~/.cursor/mcp.json","action":"created"`, "not valid JSON at line 1", `"name":"system-shell","displayPath":"","action":"error"`)
	harness.Contains(t, h.Run(0, "setup", "client", "cursor").Stdout.String(), "already has the entry")
	harness.Contains(t, h.Expect(200, "GET /api/auto-configure-status", "").Body, `"cursor":"configured"`, `"gemini":"not-configured"`, `"zed":"not-found"`)
	harness.Contains(t, h.Expect(200, "POST /api/auto-unconfigure", `{"targets": ["cursor", "cursor", "zed"]}`).Body, `"updated"`, `"not-configured"`, `"not-found"`)

	// Slack and webhooks.
	link, err := url.Parse(h.Expect(200, "GET /api/setup/slack-manifest", "").JSON["link"].(string))
	harness.Must(t, err)
	harness.Contains(t, link.Query().Get("manifest_yaml"), "\n      - chat:write\n", "socket_mode_enabled: true")
	harness.Contains(t, h.Expect(200, "POST /api/setup/webhook-secret", "").Body, "whsec_")

	// Pairing, which also replaces a revoked token.
	harness.Contains(t, h.Expect(400, "POST /api/channels/phone/pairing", keys("4242:wrong")).Body, "copy it again from @BotFather")
	h.Expect(400, "POST /api/channels/phone/pairing", "")
	h.Expect(200, "PUT /api/channels/phone", strings.Replace(keys("4242:revoked"), "{", `{"chat_id": 1001, `, 1))
	replaced := h.Expect(201, "POST /api/channels/phone/pairing", keys(telegramtest.Token)).JSON
	pairing := h.Expect(201, "POST /api/channels/phone/pairing", keys(telegramtest.Token)).JSON
	poll := func(p map[string]any) string { return fmt.Sprintf("POST /api/pairings/%s/poll", p["id"]) }
	start := func(p map[string]any) string { return "/start " + strings.Split(p["link"].(string), "=")[1] }
	h.Expect(404, poll(replaced), "")
	_, err = png.Decode(strings.NewReader(h.Expect(200, "GET "+pairing["qr"].(string), "").Body))
	harness.Must(t, err)

	telegram.Say(telegramtest.Eve, start(replaced))
	telegram.Send(telegramtest.Post{From: telegramtest.Eve, Chat: telegramtest.Group, Text: start(pairing)})
	harness.Contains(t, h.Expect(200, poll(pairing), "").Body, `"status":"waiting"`)
	telegram.Say(telegramtest.Bob, start(pairing))
	harness.Contains(t, h.Expect(200, poll(pairing), "").Body, `"status":"paired"`, `"person":"Bob`)
	harness.Contains(t, h.Expect(409, "POST /api/channels/other/pairing", keys(telegramtest.Token)).Body, "already serves the channel phone")
}

func TestNoRouteTakesAPlaceholderForASecret(t *testing.T) {
	h := newHome(t)
	h.Serve()
	keys := fmt.Sprintf(`{"type": "telegram", "token": "${TOKEN}", "api_url": %q}`, telegramtest.Start(t).URL)
	for route, status := range map[string]int{"PUT /api/channels/a": 400, "POST /api/channels/a/check": 200, "POST /api/channels/a/pairing": 400} {
		harness.Contains(t, h.Expect(status, route, keys).Body, "channels.a.token has a placeholder")
	}
	harness.Contains(t, h.Expect(200, "GET /api/channels", "").Body, `"count":0`)
}
