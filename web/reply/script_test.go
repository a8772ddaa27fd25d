package reply

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/browsertest"
)

// app is a phone that runs the page's scripts.
type app struct {
	*browsertest.Page
	t *testing.T
}

func (a app) expect(expression, want string) {
	a.t.Helper()
	if got := browsertest.Eval[string](a.Page, "String("+expression+")"); got != want {
		a.t.Errorf("%s is %q, not %q", expression, got, want)
	}
}

// refresh has the page read the wait at once, as it does when it comes back into view.
func (a app) refresh() {
	browsertest.Eval[bool](a.Page, `document.dispatchEvent(new Event("visibilitychange"))`)
}

const (
	typedText  = `document.querySelector("textarea").value`
	ticks      = `[...document.querySelectorAll(":checked")].map((box) => box.value)`
	unsentText = `document.querySelector(".unsent textarea")?.value`
)

func permission(command string) bridge.Question {
	context := "```sh\n" + command + "\n```"
	return bridge.Question{Header: "Bash", Text: bridge.Lead(context), Context: context, YesNo: true, Permission: true}
}

func (f *fixture) askGrantable(command string) (id, link string) {
	q, asker := permission(command), shop()
	q.Scope, asker.Conversation = bridge.Scope{Command: command, Dir: "/srv/shop"}, "c1"
	ticket, err := f.Ask(f.t.Context(), bridge.Request{Question: q, Asker: asker})
	must(f.t, err)
	return ticket.WaitID, f.link(ticket.WaitID, bridge.Link{Channel: "iphone"})
}

func TestScriptedPage(t *testing.T) {
	run := func(name string, test func(*testing.T, *fixture, app)) {
		t.Run(name, func(t *testing.T) {
			f, page := start(t), browser.Start(t)
			page.Phone()
			test(t, f, app{page, t})
		})
	}

	run("the countdown runs, and follows a change", func(t *testing.T, f *fixture, a app) {
		id, link := f.ask(retries())
		a.Open(link)
		browsertest.Eval[int](a.Page, `{ const now = Date.now; Date.now = () => now() + 30 * 60_000; 0 }`)
		a.Until(`/Expires in 2\d:\d\d /.test(document.body.innerText)`)
		a.Type("textarea", "half a sent")
		_, err := f.Freeze(t.Context(), id, bridge.Actor{})
		must(t, err)
		a.refresh()
		a.UntilText("The countdown is frozen")
		a.expect(`document.activeElement.value`, "half a sent")
	})

	run("the receipt comes by itself, with no reload", func(_ *testing.T, f *fixture, a app) {
		id, link := f.ask(migration())
		a.Open(link)
		a.Type("textarea", "ok")
		a.Click("#send")
		a.UntilText("Saved")
		f.collect(id)
		a.UntilText("Received by the agent")
		a.expect(`[location.search, localStorage.length, `+unsentText+`]`, ",0,")
	})

	run("a draft outlasts a reload, and stays with its wait", func(_ *testing.T, f *fixture, a app) {
		_, link := f.ask(regions())
		_, other := f.ask(backoff())
		a.Open(link)
		a.Type("textarea", "after lunch")
		a.Click("[value=us-east]")
		a.Open(other)
		a.expect(typedText, "")
		a.Open(link)
		a.expect("["+typedText+", "+ticks+"]", "after lunch,us-east")
	})

	run("a send during a restart keeps the text, the ticks and the files", func(t *testing.T, f *fixture, a app) {
		id, link := f.ask(regions())
		a.Open(link)
		a.Type("textarea", "after lunch")
		a.Click("[value=us-east]")
		attach(t, a.Page, "graph.png", picture(t))
		for _, down := range []http.HandlerFunc{
			func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
			func(w http.ResponseWriter, _ *http.Request) {
				http.Error(w, "the tunnel has no origin", http.StatusBadGateway)
			},
		} {
			f.front.Store(&down)
			a.Click("#send")
			a.UntilText("Not confirmed as delivered")
			a.expect("["+typedText+", "+ticks+"]", "after lunch,us-east")
		}
		a.refresh()
		a.UntilText("No connection")
		screenshots(a.Page, "restart")

		f.front.Store(nil)
		a.Click("#send")
		a.UntilText("Saved")
		if w := f.wait(id); w.Message() != "us-east\n\nafter lunch" || len(w.Answer.Attachments) != 1 {
			t.Errorf("the answer is %+v", w.Answer)
		}
	})

	run("a send whose reply was lost is not called undelivered", func(_ *testing.T, f *fixture, a app) {
		_, link := f.ask(backoff())
		a.Open(link)
		a.Type("textarea", "30 s")
		f.front.Store(new(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				f.do(r.Method, link+"?"+r.URL.RawQuery, r.Body, "Content-Type", r.Header.Get("Content-Type"), "Accept", "text/html")
			}
			w.WriteHeader(http.StatusBadGateway)
		})))
		a.Click("#send")
		a.UntilText("Not confirmed as delivered")
		f.front.Store(nil)
		a.refresh()
		a.UntilText("Already answered")
		a.expect(unsentText, "undefined")
	})

	run("what is typed during a slow send is kept", func(t *testing.T, f *fixture, a app) {
		id, link := f.ask(backoff())
		a.Open(link)
		a.Type("textarea", "30 s")
		release := make(chan struct{})
		f.front.Store(new(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-release:
				f.handler.ServeHTTP(w, r)
			case <-t.Context().Done():
			}
		})))
		a.Click("#send")
		a.Type("textarea", ", with jitter")
		a.Click("#send")
		close(release)
		a.UntilText("The agent did not get this")
		a.expect(unsentText, "30 s, with jitter")
		if w := f.wait(id); w.Message() != "30 s" || len(w.Late) > 0 {
			t.Errorf("the answer is %q, and then came %v", w.Message(), w.Late)
		}
	})

	run("an answer from elsewhere is shown beside what was typed", func(_ *testing.T, f *fixture, a app) {
		id, link := f.ask(regions())
		a.Open(link)
		a.Type("textarea", "not on a Friday")
		a.Click("[value=sa-east]")
		f.answerInChat(id, bridge.Answer{Selected: []string{"eu-west"}})
		a.refresh()
		for range 2 {
			a.UntilText("By Grace via team")
			a.expect(unsentText, "not on a Friday\n☑ sa-east")
			a.expect(`document.querySelector(".dock").getBoundingClientRect().bottom <= innerHeight`, "true")
			screenshots(a.Page, "elsewhere")
			a.Open(link)
		}
	})

	run("a second photo adds to the first, and any can be taken out", func(t *testing.T, f *fixture, a app) {
		id, link := f.ask(retries())
		a.Open(link)
		for i, file := range []bridge.Attachment{
			{Name: "image.png", Data: picture(t)}, {Name: "wrong.txt", Data: []byte("notes")}, {Name: "image.png", Data: append(picture(t), 0)},
		} {
			attach(t, a.Page, file.Name, file.Data)
			a.Until(fmt.Sprint(`document.querySelectorAll(".chosen li").length === `, i+1))
		}
		// The buttons move until each file has become a picture or a name.
		a.Until(`[".chosen img", ".chosen img + .unseen"].every((s) => document.querySelectorAll(s).length === 2)`)
		screenshots(a.Page, "photos")
		a.Click(`[aria-label="Remove wrong.txt"]`)
		a.Click("button.choice")
		a.UntilText("Saved")
		if files := f.wait(id).Answer.Attachments; len(files) != 2 || slices.ContainsFunc(files, func(a bridge.Attachment) bool { return a.Type != "image/png" }) {
			t.Errorf("the files are %+v", files)
		}
	})

	run("Allow for this session is sent, and named in the receipt", func(t *testing.T, f *fixture, a app) {
		id, link := f.askGrantable("go test ./...")
		a.Open(link)
		a.expect(`document.body.innerText.split("go test ./...").length - 1`, "1")
		a.UntilText("covers only this exact command, in ")
		a.Click("[name=forSession]")
		a.UntilText("Saved")
		a.expect(`document.querySelector(".answer").innerText`, "Allow for this session")
		if w := f.wait(id); !w.Approved() || !w.IsGrant() {
			t.Errorf("the answer is %+v", w.Answer)
		}
	})

	run("Enter sends no choice, and a refusal keeps the form", func(t *testing.T, f *fixture, a app) {
		id, link := f.ask(regions())
		a.Open(link)
		a.Click("#send")
		a.UntilText("The answer was empty")
		a.Click("[value=us-east]")
		a.Type("[value=us-east]", "\r")
		a.Click("[value=sa-east]")
		a.Click("#send")
		a.UntilText("Saved")
		if got := f.wait(id).Chosen(); got != "us-east, sa-east" {
			t.Errorf("chose %q", got)
		}
	})

	run("the next wait is named, and takes no tap by momentum", func(t *testing.T, f *fixture, a app) {
		f.serveChannels()
		_, link := f.askOn(permission("go test ./..."), "iphone")
		a.Open(link)
		next, _ := f.askOn(permission("rm -r build"), "iphone")
		a.refresh()
		a.UntilText("Also waiting: 1")
		a.Click(".allow")
		a.UntilText("rm -r build")
		a.Click("nav a")
		a.Until(`location.hash === "#next" && document.readyState === "complete"`)

		// The moment of arrival is held still, so that load cannot end it.
		browsertest.Eval[int](a.Page, `for (const arrival of document.getAnimations()) { arrival.pause(); arrival.currentTime = 300 }; 0`)
		a.Click(".allow")
		a.expect(`String(document.getAnimations()[0].currentTime)`, "0") // That tap began it again.
		browsertest.Eval[int](a.Page, `for (const arrival of document.getAnimations()) arrival.finish(); 0`)
		a.Click("[value=No]")
		a.UntilText("Denied")
		if !f.wait(next).Denied() {
			t.Error("the tap on arrival counted")
		}
	})
}

func TestEveryScreenIsAccessible(t *testing.T) {
	axe, err := os.ReadFile("../../node_modules/axe-core/axe.min.js")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("this test needs axe-core; run `npm ci` at the top of the checkout")
	}
	f, page := start(t), browser.Start(t)
	f.serveChannels()
	audit := func(name string) {
		t.Helper()
		browsertest.Eval[bool](page, "if (!window.axe) {"+string(axe)+"\n}; true")
		for _, scheme := range []browsertest.Scheme{browsertest.Dark, browsertest.Light} {
			page.ColorScheme(scheme)
			for _, violation := range browsertest.Eval[[]string](page, `axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], resultTypes: ["violations"], preload: false })
				.then(({ violations }) => violations.flatMap((v) => v.nodes.map((n) => v.id + " at " + n.target + ": " + n.failureSummary)))`) {
				t.Errorf("%s, %s: %s", name, scheme, violation)
			}
			page.Screenshot(fmt.Sprintf("app-%s-%s", name, scheme))
		}
		app{page, t}.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
	}
	_, options := f.askOn(retries(), "iphone")
	table, _ := f.askOn(migration(), "iphone")
	_, form := f.ask(bridge.Question{Steps: []bridge.Step{
		{Text: "Which database?", Header: "Storage", Options: []bridge.Option{{Label: "Postgres", Description: "Has joins"}, {Label: "Redis"}}},
		{Text: "What should the service be called?"},
	}})

	var wide bytes.Buffer
	must(t, png.Encode(&wide, image.NewGray(image.Rect(0, 0, 1280, 720))))
	shot, err := f.Files.SaveOriginal(t.Context(), "checkout.png", &wide)
	must(t, err)
	log, err := f.Files.SaveOriginal(t.Context(), "test.log", strings.NewReader("ok"))
	must(t, err)
	_, files := f.ask(bridge.Question{Text: "Does this look right?", YesNo: true, Attachments: []bridge.Attachment{shot, log}})

	for _, language := range []string{"en", "zh-CN"} {
		_, err := chromedp.Call(page.Context(), emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "test", AcceptLanguage: language})
		must(t, err)
		page.Phone()
		_, link := f.askGrantable("git push origin " + language)
		page.Open(link)
		audit(language + "-permission")
		page.Click(".allow")
		page.Until(`document.querySelector("nav")`)
		audit(language + "-saved")
	}
	page.Open(files)
	page.Until(`document.querySelector(".picture img").naturalWidth === 1280`)
	audit("files")
	page.Open(form)
	audit("form")
	page.Open(f.link(table, bridge.Link{Channel: "group", ReadOnly: true}))
	audit("read-only")

	page.Viewport(1366, 768)
	page.Open(options)
	attach(t, page, "graph.png", picture(t))
	f.front.Store(new(http.HandlerFunc(http.NotFoundHandler().ServeHTTP)))
	page.Click("button.choice")
	page.Until(`document.querySelector("#problem .warning")`)
	audit("desktop")
}
