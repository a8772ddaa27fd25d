package console

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/browsertest"
	"github.com/askbridge/askbridge/internal/harness"
)

// auditBothSizes audits the view as on a desktop and as on a phone.
func (p *tab) auditBothSizes(name string) {
	p.t.Helper()
	p.audit(name)
	p.Viewport(390, 844)
	p.audit("phone-" + name)
	p.Viewport(1366, 768)
}

func TestAnAgentIsConnectedAndTelegramPaired(t *testing.T) {
	axe, p, bot := axeSource(t), start(t, `mcp_path = "/agents/mcp"`), telegramtest.Start(t)
	config := filepath.Join(p.home.Dir, ".cursor", "mcp.json")
	connected := func() bool {
		text, err := os.ReadFile(config)
		harness.Must(t, err)
		return strings.Contains(string(text), `"askbridge"`)
	}
	p.home.Write(config, `{"mcpServers": {}}`)
	p.beforeLoad(axe)
	p.keepToasts()
	p.visit("/")
	p.press("Connect: Cursor")
	p.UntilText("Connected")
	p.UntilText("Restart Cursor")
	if !connected() {
		t.Error("Cursor's config has no entry")
	}
	p.auditBothSizes("agents")
	p.press("Connect another by hand")
	p.UntilText(p.home.URL + "/agents/mcp")

	p.press("Settings")
	p.press("Disconnect: Cursor")
	p.has(`[aria-label="Connect: Cursor"]`)
	if connected() {
		t.Error("Cursor's config keeps the entry")
	}
	p.Screenshot("console-settings-agents")

	p.press("Add a channel")
	p.choose("type", "slack")
	p.has(`dialog a[href^="https://api.slack.com/apps"]`)
	p.audit("slack")
	p.choose("type", "webhook")
	p.press("Make a secret")
	p.Until(`document.querySelector("[name='key.secret'][type=text]")?.value.startsWith("whsec_")`)
	p.audit("webhook")

	p.choose("type", "telegram")
	p.write("[name='key.token']", telegramtest.Token)
	p.press("More settings")
	p.write("[name='key.api_url']", bot.URL)
	p.key(kb.Enter)
	p.Until(`document.querySelector(".pairing img")?.naturalWidth`)
	p.auditBothSizes("pairing")
	bot.Say(telegramtest.Ada, "/start "+browsertest.Eval[string](p.Page, `new URL(document.querySelector(".pairing a").href).searchParams.get("start")`))
	p.UntilText("Paired with Ada")
	p.has(`[aria-label="Test: telegram"]`)
	p.count("dialog", 0)
	p.check(fmt.Sprintf(`!document.body.innerHTML.includes(%q)`, telegramtest.Token))
}

func TestTheFormRefusesASlackAppThatServesAnotherMachine(t *testing.T) {
	p, slack, other := start(t), slacktest.NewServer(t), harness.NewHome(t)
	keys := map[string]string{"bot_token": slacktest.BotToken, "app_token": slacktest.AppToken, "channel": "U01", "api_url": slack.URL()}
	other.Configure("[channels.first]", "type = 'slack'",
		fmt.Sprintf("bot_token = %q\napp_token = %q\nchannel = 'U01'\napi_url = %q", slacktest.BotToken, slacktest.AppToken, slack.URL()))
	other.Serve()
	slack.WaitSocket()

	p.visit("/?view=settings")
	p.press("Add a channel")
	p.choose("type", "slack")
	p.press("More settings")
	for key, value := range keys {
		p.write(fmt.Sprintf("[name='key.%s']", key), value)
	}
	p.press("Save")
	p.UntilText("its own Slack app")
	harness.Contains(t, p.home.Expect(200, "GET /api/channels", "").Body, `"count":0`)
}
