package console

import (
	"fmt"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/browsertest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestAnAnswerFromTelegramUpdatesTheOpenPage(t *testing.T) {
	bot := telegramtest.Start(t)
	p := start(t, telegram("phone", bot))
	bot.Fail("sendMessage", telegramtest.BadRequest("chat not found"))
	asking := p.home.Agent(harness.HTTP).Ask(harness.Args{"question": "Which cache?", "options": []string{"Redis", "In memory"}})
	p.visit("/")
	p.UntilText("chat not found")
	p.press("Retry now: phone")
	p.has(".deliveries [data-state=sent]")

	bot.Tap(telegramtest.Ada, bot.WaitText("Which cache?"), "In memory")
	asking.Answered("In memory")
	p.UntilText("via phone")
	p.UntilText("Received by the agent")
	p.count(".dock, .row", 0)
	p.check(`document.querySelector(".outcome .said").innerText === "In memory"`)
}

// countStreams keeps, in window.streams, how many event streams the page holds or is asking for.
const countStreams = `window.streams = 0; const real = fetch;
	window.fetch = (path, init) => {
		if (path === "/api/stream") { streams++; init.signal.addEventListener("abort", () => streams--) }
		return real(path, init);
	};`

func TestTenTabsShareOneStream(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{"with Web Locks": "", "without": "delete Navigator.prototype.locks"} {
		t.Run(name, func(t *testing.T) {
			tabs := []*tab{start(t)}
			for range 9 {
				tabs = append(tabs, tabs[0].another())
			}
			for _, p := range tabs {
				p.beforeLoad(countStreams + script)
				p.visit("/")
			}
			leader := soleStreamer(tabs)
			tabs[leader].Open("about:blank")
			tabs = append(tabs[:leader], tabs[leader+1:]...)
			soleStreamer(tabs)

			w := tabs[0].ask("Is everyone here?", "Here")
			for _, p := range tabs {
				p.Until(`document.title === "(1) askbridge"`)
			}
			p := tabs[4]
			call(p, page.BringToFront, struct{}{})
			p.showing(w)
			p.Click(".choice")
			p.wantAnswer(w, "Here")
			tabs[0].UntilText("Answered by operator")
		})
	}
}

// soleStreamer waits until exactly one tab holds a stream, and returns which.
func soleStreamer(tabs []*tab) (leader int) {
	harness.Eventually(tabs[0].t, "exactly one stream", func() bool {
		total := 0
		for i, p := range tabs {
			if n := browsertest.Eval[int](p.Page, "streams"); n > 0 {
				total, leader = total+n, i
			}
		}
		return total == 1
	})
	return leader
}

func TestATabPollsWhenTheLeaderFallsSilent(t *testing.T) {
	leader := start(t)
	leader.visit("/")
	p := leader.another()
	p.visit("/")
	leader.run(`BroadcastChannel.prototype.postMessage = () => {}`)
	p.connection("degraded")
	p.showing(p.ask("Still there?"))
}

func TestThePagePollsWhileTheStreamIsDown(t *testing.T) {
	p := start(t)
	p.beforeLoad(`window.blocked = true; const real = fetch;
		window.fetch = (path, init) => path === "/api/stream" && blocked ? Promise.reject(new TypeError()) : real(path, init)`)
	p.Open(p.home.URL)
	p.connection("degraded")
	p.showing(p.ask("Still there?"))
	p.run("blocked = false")
	p.connection("good")
}

func TestTheListStaysUsableWithAThousandWaits(t *testing.T) {
	p := start(t)
	var wg sync.WaitGroup
	for project := range 20 {
		wg.Go(func() {
			for i := range 50 {
				_, _, err := p.home.Client().Create(t.Context(), client.Question{
					Prompt: client.Prompt{Question: fmt.Sprintf("May I change file-%d-%d.go?", project, i), YesNo: true},
					Origin: client.Origin{Project: fmt.Sprint("project ", project), SessionID: fmt.Sprint(project, "/", i%5)},
				})
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	p.visit("/")
	p.count(".row", 1000)
	p.Until(`[...document.querySelectorAll(".row .title")].filter((e) => e.checkVisibility({contentVisibilityAuto: true})).length < 100`)

	p.run(`window.rows = [...document.querySelectorAll(".row")]; window.moved = 0;
		new MutationObserver((changes) => moved += changes.length).observe(rows[0].parentNode, {childList: true})`)
	last := p.ask("One more?", "Yes please")
	p.count(".row", 1001)
	p.check(`rows.every((row) => row.isConnected) && moved <= 3`)

	p.control('k')
	p.key("file-7-33.go")
	p.count(".row", 1)
	p.visit("/?wait=" + last.ID)
	p.showing(last)
	p.Until(`document.querySelector(".row[aria-current]").getBoundingClientRect().bottom <= innerHeight`)
	p.Click(".choice")
	p.wantAnswer(last, "Yes please")
	p.count(".row", 1000)
}

func TestTheFirstLoadIsUnder150KB(t *testing.T) {
	p := start(t)
	w := p.ask("How heavy?")
	p.visit("/")
	p.showing(w)
	size := browsertest.Eval[int](p.Page, `performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)`)
	t.Logf("the first load is %d bytes, headers included", size)
	if size < 20_000 || size >= 150_000 {
		t.Errorf("the first load is %d bytes; want it measured, and under 150,000", size)
	}
}

func TestTheConsoleCanBeInstalledAndItsHintDismissed(t *testing.T) {
	p := startIn(t, browsertest.Start)
	p.beforeLoad(`Object.defineProperty(navigator, "userAgent", {value: "Mozilla/5.0 (iPhone)"})`)
	p.visit("/")
	p.run("await navigator.serviceWorker.ready")
	if faults := call(p, page.GetInstallabilityErrors, struct{}{}).InstallabilityErrors; len(faults) > 0 {
		t.Errorf("Chromium would not install the console: %+v", faults[0])
	}
	p.UntilText("Add to Home Screen")
	p.press("Dismiss")
	p.Do(chromedp.Reload())
	p.connection("good")
	p.count(".install-hint", 0)
}

func TestNewsComesAsASoundANotificationAndAToast(t *testing.T) {
	p := startIn(t, browsertest.Start)
	p.allow("notifications")
	p.beforeLoad(`window.told = []; window.notes = 0; document.hasFocus = () => false;
		ServiceWorkerRegistration.prototype.showNotification = (title, {body}) => told.push(body);
		OscillatorNode.prototype.start = () => notes++; OscillatorNode.prototype.stop = () => {}`)
	p.visit("/")
	p.press("Mute the sound")
	p.ask("Quietly?")
	p.Until(`told.join() === "Quietly?" && notes === 0`)

	p.press("Mute the sound")
	p.home.Expect(201, "POST /api/notifications", `{"title": "Build", "message": "All **green**"}`)
	p.Until(`told.length === 2 && notes > 0`)
	p.press("View")
	p.Until(`document.querySelector("h1 strong").innerText === "green"`)
}
