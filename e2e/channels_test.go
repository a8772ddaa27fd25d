package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	_ "image/png" // A scaled image may come as one.
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/internal/browsertest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const slackUser = "U01"

// everywhere is a server with all four channels, and an agent.
type everywhere struct {
	*harness.Home
	server   *harness.Process
	agent    *harness.Agent
	telegram *telegramtest.Server
	slack    *slacktest.Server
	bark     *barktest.Server
	webhook  *webhooktest.Receiver
	// tunnel is how a phone reaches the public address.
	tunnel string
}

const publicURL = "http://ask.example.com"

func slackTable(slack *slacktest.Server) string {
	return fmt.Sprintf("[channels.team]\ntype = 'slack'\nbot_token = '%s'\napp_token = '%s'\nchannel = '%s'\nallow = ['%s']\napi_url = '%s'\nmessages_per_minute = 0",
		slacktest.BotToken, slacktest.AppToken, slacktest.Channel, slackUser, slack.URL())
}

func startEverywhere(h *harness.Home, tables ...string) *everywhere {
	t := h.T
	e := &everywhere{
		Home: h, telegram: telegramtest.Start(t), slack: slacktest.NewServer(t),
		bark: barktest.Start(t, barktest.Options{}), webhook: webhooktest.Start(t, "standard", webhooktest.Secret),
	}
	h.Key = operatorKey
	h.Configure(keys, "public_url = '"+publicURL+"'", strings.Join(tables, "\n"), telegramTable(e.telegram), slackTable(e.slack),
		fmt.Sprintf("[channels.iphone]\ntype = 'bark'\nurl = '%s'\ndevice_key = '%s'", e.bark.URL, barktest.DeviceKey),
		fmt.Sprintf("[channels.ops]\ntype = 'webhook'\nurl = '%s'\nsecret = '%s'", e.webhook.URL, webhooktest.Secret))
	e.server = h.Serve()
	e.slack.WaitSocket()
	e.agent = h.Connect(harness.Connection{Transport: harness.Stdio, Flags: []string{"--call-limit", "5m"}})

	server, _ := url.Parse(h.URL)
	tunnel := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(server)
		r.SetXForwarded()
		if r.Out.Host = "ask.example.com"; r.In.Header.Get("Origin") != "" {
			r.Out.Header.Set("Origin", publicURL)
		}
	}})
	t.Cleanup(tunnel.Close)
	e.tunnel = tunnel.URL
	return e
}

// posted is one wait as each channel shows it.
type posted struct {
	call                 *harness.Call
	telegram             telegramtest.Message
	slack                slacktest.Message
	barkLink, webhookURL string
}

func (e *everywhere) ask(question string) posted {
	p := posted{call: e.agent.Ask(harness.Args{"question": question, "options": []string{"Ship", "Hold"}})}
	p.telegram, p.slack = e.telegram.WaitText(question), e.slack.WaitText(question)
	push := e.bark.Wait(func(p barktest.Push) bool { return strings.Contains(p.Title+p.Body, question) })
	created := e.webhook.Wait(func(r webhooktest.Request) bool { return r.Data["question"] == question })
	p.barkLink = strings.Replace(push.URL, publicURL, e.tunnel, 1)
	p.webhookURL = strings.Replace(created.Data["replyUrl"].(string), publicURL, e.tunnel, 1)
	return p
}

// awaitSettled waits until every channel shows the answer, and where it came from.
func (e *everywhere) awaitSettled(question, answer, via string) {
	shown := []string{question, answer, "via " + via, "received by the agent"}
	settled(e.telegram, shown...)
	e.slack.WaitMessage(func(m slacktest.Message) bool { return m.Has(shown...) && len(m.Buttons()) == 0 })
	e.bark.Wait(func(p barktest.Push) bool {
		text := p.Title + p.Body
		return strings.Contains(text, question) && strings.Contains(text, "via "+via) && !p.Sounds()
	})
	e.webhook.Wait(func(r webhooktest.Request) bool {
		return r.Event == "wait.answered" && r.Data["question"] == question && r.Data["answer"] == answer && r.Data["via"] == via
	})
}

func TestOneWaitGoesEverywhereAndAnyChannelAnswersIt(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		e := startEverywhere(h)
		for via, answer := range map[string]func(t *testing.T, p posted){
			"phone": func(_ *testing.T, p posted) { e.telegram.Tap(ada, p.telegram, "Hold") },
			"team":  func(_ *testing.T, p posted) { e.slack.Tap(slackUser, p.slack, "Hold") },
			"ops": func(t *testing.T, p posted) {
				response, err := http.Post(p.webhookURL, "application/json", strings.NewReader(`{"options": ["Hold"]}`))
				harness.Must(t, err)
				defer response.Body.Close()
				equal(t, response.StatusCode, http.StatusOK)
			},
		} {
			question := "Answered in " + via + "?"
			p := e.ask(question)
			answer(t, p)
			equal(t, p.call.Answered("Hold").Via, via)
			e.awaitSettled(question, "Hold", via)
		}

		e.agent.Call("notify_human", harness.Args{"message": "The build is green"})
		h.Run(0, "notify", "The release is out")
		for _, message := range []string{"The build is green", "The release is out"} {
			settled(e.telegram, message)
			e.slack.WaitText(message)
			e.bark.Wait(func(p barktest.Push) bool { return strings.Contains(p.Title+p.Body, message) })
			e.webhook.Wait(func(r webhooktest.Request) bool {
				return r.Event == "notification" && strings.Contains(r.Body, message)
			})
		}
		for _, route := range []string{"GET /api/history", "GET /api/events", "GET /api/channels"} {
			if body := h.Expect(200, route, "").Body; strings.Contains(body, "/r/") {
				t.Errorf("%s carries a reply link: %s", route, body)
			}
		}
	})
}

func TestBarkIsAnsweredOnTheReplyPage(t *testing.T) {
	t.Parallel()
	page, e := browsertest.Start(t), startEverywhere(harness.NewHome(t))
	p := e.ask("Answered on the lock screen?")
	page.Phone()
	page.DisableScripts()
	page.Open(p.barkLink)
	page.Click(`button[value="Hold"]`)
	p.call.Answered("Hold")
	page.UntilText("eceived")
	e.awaitSettled("Answered on the lock screen?", "Hold", "iphone")
}

func TestSurfacesStayInStepWhenTwoAnswerAtOnce(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		e := startEverywhere(h)
		p := e.ask("Both at once?")
		var wg sync.WaitGroup
		var tap *telegramtest.Tap
		wg.Go(func() { tap = e.telegram.Tap(ada, p.telegram, "Hold") })
		e.slack.Tap(slackUser, p.slack, "Ship")
		wg.Wait()

		result := p.call.Result()
		equal(t, result.Answer, map[string]string{"phone": "Hold", "team": "Ship"}[result.Via])
		e.awaitSettled("Both at once?", result.Answer, result.Via)
		if result.Via == "team" {
			harness.Contains(t, tap.Answer(), "via team")
		} else {
			e.slack.WaitEphemeral(slackUser, "via phone")
		}
	})
}

func TestChannelThatHangsDelaysNoOther(t *testing.T) {
	t.Parallel()
	e := startEverywhere(harness.NewHome(t))
	defer e.slack.Hang("chat.postMessage")()
	e.bark.Hang()
	e.webhook.Fail(webhooktest.Fault{Status: http.StatusGone})

	call := e.agent.Ask(harness.Args{"question": "Anyone?", "yes_no": true})
	e.slack.WaitCalls("chat.postMessage", 1)
	e.bark.Attempts(1)
	e.telegram.Tap(ada, e.telegram.WaitText("Anyone?"), "Yes")
	call.Answered("yes")
	settled(e.telegram, "received by the agent")
	equal(t, []int{e.slack.Calls("chat.postMessage"), len(e.bark.Attempts(1))}, []int{1, 1})
	harness.Eventually(t, "status to show the webhook's error", func() bool { return strings.Contains(e.Run(0, "status").Stdout.String(), "410") })
}

func TestAnotherProgramPollingTheBotIsNamedAndOutlasted(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		tg := withTelegram(h)
		tg.Fail("getUpdates", telegramtest.Conflict(), telegramtest.Conflict())
		h.Serve().Stderr.Await("409")
		harness.Eventually(t, "status to name the cause", func() bool {
			return strings.Contains(strings.ToLower(h.Run(0, "status").Stdout.String()), "another program")
		})
		call := h.Agent(harness.Stdio).Ask(harness.Args{"question": "Still heard?"})
		tg.Reply(ada, tg.WaitText("Still heard?"), "yes")
		call.Answered("yes")
	})
}

func TestOpenWaitFollowsACorrectedChatID(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	tg := withTelegram(h)
	h.Serve()
	tg.Say(telegramtest.Bob, "/start")
	h.Create(client.Prompt{Question: "Whose?"})
	tg.WaitText("Whose?")
	h.Configure(strings.Replace(telegramTable(tg), fmt.Sprint("chat_id = ", ada), fmt.Sprint("chat_id = ", telegramtest.Bob), 1))
	tg.WaitMessage(func(m telegramtest.Message) bool {
		return m.Chat == telegramtest.Bob && strings.Contains(m.Text, "Whose?")
	})
}

func TestPhotoReachesTheAgentAsAnImageOfItsTrueType(t *testing.T) {
	harness.EachWay(t, func(t *testing.T, h *harness.Home, transport harness.Transport) {
		tg := withTelegram(h)
		h.Serve()
		var photo bytes.Buffer
		harness.Must(t, jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 9000, 90)), nil))
		call := h.Agent(transport).Ask(harness.Args{"question": "What do you see?"})
		card := tg.WaitText("What do you see?")
		tg.Send(telegramtest.Post{From: ada, ReplyTo: &card, Text: "this", Document: &telegramtest.File{Name: "shot.png", Type: "image/png", Data: photo.Bytes()}})

		result := call.Answered("this")
		equal(t, []any{len(result.Images), result.Raw.StructuredContent}, []any{1, nil})
		size, format, err := image.DecodeConfig(bytes.NewReader(result.Images[0].Data))
		harness.Must(t, err)
		equal(t, []any{result.Images[0].MIMEType, size.Width}, []any{"image/" + format, 2000})
	})
}
