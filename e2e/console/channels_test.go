package console

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/browsertest"
	"github.com/askbridge/askbridge/internal/harness"
)

// addPhone stores a Telegram channel, with more keys if any are given as JSON.
func (p *tab) addPhone(bot *telegramtest.Server, more ...string) {
	p.t.Helper()
	keys := fmt.Sprintf(`"type": "telegram", "token": %q, "chat_id": %d, "api_url": %q`, telegramtest.Token, telegramtest.Ada, bot.URL)
	p.home.Expect(200, "PUT /api/channels/phone", "{"+strings.Join(append(more, keys), ", ")+"}")
}

// fillKey replaces what a channel's field holds.
func (p *tab) fillKey(key, value string) {
	p.t.Helper()
	field := fmt.Sprintf("dialog [name='key.%s']", key)
	p.has(field)
	p.run(fmt.Sprintf(`const e = document.querySelector(%q); e.value = %q; e.dispatchEvent(new Event("input", {bubbles: true}))`, field, value))
}

// receiver answers every request with a status, and counts them.
func receiver(t *testing.T, status int) (address string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(status)
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func TestAChannelIsEditedWithoutItsSecretsOrLosingAnothersEdit(t *testing.T) {
	axe, p, bot := axeSource(t), start(t), telegramtest.Start(t)
	elsewhere, requests := receiver(t, 200)
	p.addPhone(bot)
	p.beforeLoad(axe)
	p.visit("/?view=settings")
	p.press("Edit: phone")
	p.UntilText("Bot token")
	p.UntilText("@BotFather gives it")
	p.check(`document.querySelector("[name='key.token']").value === "" && document.querySelector("[name='key.chat_id']").value === "1001"`)
	p.auditBothSizes("edit-channel")

	p.fillKey("api_url", elsewhere)
	p.press("Save")
	p.UntilText("gets no saved secret; enter again or remove: token")
	if requests.Load() != 0 {
		t.Error("the new address got a request")
	}
	p.fillKey("api_url", bot.URL)

	read := p.home.Expect(200, "GET /api/channels/phone", "")
	if strings.Contains(read.Body, telegramtest.Token) {
		t.Errorf("the token is shown: %s", read.Body)
	}
	p.home.Expect(200, "PATCH /api/channels/phone", fmt.Sprintf(`{"version": %q, "keys": {"projects": ["shop"]}}`, read.JSON["version"]))
	p.fillKey("reminders", "2")
	p.press("Save")
	p.UntilText("someone else has just changed this channel (Only these projects = shop)")
	p.press("Save")
	p.count("dialog", 0)
	harness.Contains(t, p.home.Expect(200, "GET /api/channels/phone", "").Body, `"projects":["shop"]`, `"reminders":"2"`, `"secrets":["token"]`)
	p.home.Expect(409, "POST /api/channels", fmt.Sprintf(`{"name": "phone", "keys": {"type": "webhook", "url": %q}}`, elsewhere))

	p.press("Test: phone")
	bot.WaitText("This is a test message")
}

func TestClosingAPairingEndsIt(t *testing.T) {
	p, bot := start(t), telegramtest.Start(t)
	p.visit("/?view=settings")
	p.press("Add a channel")
	p.fillKey("token", telegramtest.Token)
	p.fillKey("api_url", bot.URL)
	p.press("Pair")
	p.has(".pairing img")
	picture := browsertest.Eval[string](p.Page, `document.querySelector(".pairing img").getAttribute("src")`)
	code := browsertest.Eval[string](p.Page, `new URL(document.querySelector(".pairing a").href).searchParams.get("start")`)
	p.key(kb.Escape)
	harness.Eventually(t, "the pairing to end", func() bool { return p.home.Request("GET "+picture, "").Status == 404 })

	bot.Say(telegramtest.Eve, "/start "+code)
	p.home.Expect(404, "POST "+strings.Replace(picture, "qr.png", "poll", 1), "")
	harness.Contains(t, p.home.Expect(200, "GET /api/channels", "").Body, `"count":0`)
}

func TestATestTellsTheTruthInQuietHoursAndWhenItFails(t *testing.T) {
	p, bot := start(t), telegramtest.Start(t)
	now := time.Now().UTC()
	p.addPhone(bot, fmt.Sprintf(`"time_zone": "UTC", "quiet_hours": "%s-%s"`, now.Add(-2*time.Hour).Format("15:04"), now.Add(2*time.Hour).Format("15:04")))
	dead, _ := receiver(t, 403)
	p.home.Expect(200, "PUT /api/channels/dead", fmt.Sprintf(`{"type": "webhook", "format": "slack", "url": %q}`, dead))
	p.visit("/?view=settings")
	p.UntilText("In quiet hours: a test goes now, but questions wait until")

	p.press("Test: dead")
	p.UntilText("The test failed: webhook: the receiver refuses the credentials")
	p.check(`!/channel works|was sent|This is a test/.test(document.body.innerText)`)
	p.press("Test: phone")
	p.UntilText("A test message was sent")
	bot.WaitText("This is a test message")
	p.Screenshot("console-channels")
	// The outage is news, and the tests are not.
	if listed := p.home.Expect(200, "GET /api/console/notifications?limit=9", "").Body; strings.Contains(listed, "This is a test") {
		t.Errorf("a test is among the notifications: %s", listed)
	}
}

func TestTheChecklistTicksOnlyWhatIsSo(t *testing.T) {
	p, bot := start(t), telegramtest.Start(t)
	program, _ := receiver(t, 200)
	p.home.Expect(200, "PUT /api/channels/program", fmt.Sprintf(`{"type": "webhook", "url": %q}`, program))
	p.home.Expect(200, "POST /api/channels/program/test", "")
	p.home.Expect(200, "POST /api/waits/"+p.ask("From a script?").ID+"/cancel", "")
	p.visit("/")
	p.press("Send a test question")
	p.home.Expect(200, "POST /api/waits/"+p.home.AwaitOpen(1)[0].ID+"/cancel", "")
	p.visit("/")
	p.UntilText("Healthy")
	p.count(".checklist [data-done]", 0)

	p.addPhone(bot)
	p.home.Expect(200, "POST /api/channels/phone/test", "")
	harness.Eventually(t, "the phone to be healthy", func() bool {
		return strings.Count(p.home.Expect(200, "GET /api/channels", "").Body, `"healthy":true`) == 2
	})
	p.visit("/")
	p.Until(`[...document.querySelectorAll(".checklist [data-done] h2")].map((e) => e.innerText).join() === "Reach your phone"`)
}

func TestTheServersErrorsAndLabelsAreInChinese(t *testing.T) {
	p := start(t)
	dead, _ := receiver(t, 403)
	p.home.Expect(200, "PUT /api/channels/dead", fmt.Sprintf(`{"type": "webhook", "format": "slack", "url": %q}`, dead))
	p.beforeLoad(`localStorage.setItem("askbridge.language", '"zh-CN"')`)
	p.visit("/?view=settings")
	p.press("测试: dead")
	p.UntilText("测试失败：webhook：接收方拒绝了凭据（HTTP 403")
	p.UntilText("请检查 url、secret 和 headers")
	p.Screenshot("console-chinese-settings")

	p.press("编辑: dead")
	p.UntilText("接收方地址")
	p.fillKey("quiet_hours", "late")
	p.press("保存")
	p.UntilText(`channels.dead.quiet_hours 必须是一天中两个不同的时刻，例如 "22:00-07:00"`)
	p.Viewport(390, 844)
	p.Screenshot("console-chinese-edit-channel")
}

func TestTheTickThatRemovesASecretIsUnderItsField(t *testing.T) {
	p := start(t)
	address, _ := receiver(t, 200)
	p.home.Expect(200, "PUT /api/channels/ipad", fmt.Sprintf(`{"type": "bark", "url": %q, "device_key": "theDeviceKey"}`, address))
	p.visit("/?view=settings")
	p.press("Edit: ipad")
	p.has("[name='remove.device_key']")
	p.check(`document.querySelector("[name='remove.device_key']").getBoundingClientRect().top >
		document.querySelector("[name='key.device_key']").getBoundingClientRect().bottom`)
}
