package console

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/askbridge/askbridge/internal/browsertest"
	"github.com/askbridge/askbridge/internal/harness"
)

func axeSource(t *testing.T) string {
	source, err := os.ReadFile(filepath.Join(harness.Root(), "node_modules", "axe-core", "axe.min.js"))
	if err == nil {
		return string(source)
	}
	const missing = "this test needs axe-core; run `npm ci` at the top of the checkout"
	if os.Getenv("CI") == "true" {
		t.Fatal(missing)
	}
	t.Skip(missing)
	return ""
}

// wcagRules are the axe rules to run in each theme. Only colours differ between the themes, so the rest run once.
var wcagRules = map[browsertest.Scheme]string{
	browsertest.Dark:  `["color-contrast", "link-in-text-block"]`,
	browsertest.Light: `["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]`,
}

// audit checks the view in both themes for WCAG A and AA, and that it does not scroll sideways.
func (p *tab) audit(name string) {
	p.t.Helper()
	for _, scheme := range []browsertest.Scheme{browsertest.Dark, browsertest.Light} {
		p.ColorScheme(scheme)
		violations := browsertest.Eval[[]string](p.Page, fmt.Sprintf(`Promise.allSettled(document.getAnimations().map((a) => a.finished))
			.then(() => axe.run({ runOnly: %s, resultTypes: ["violations"], preload: false }))
			.then(({ violations }) => violations.flatMap((v) => v.nodes.map((n) => v.id + " at " + n.target + ": " + n.failureSummary)))`,
			wcagRules[scheme]))
		for _, violation := range violations {
			p.t.Errorf("%s, %s: %s", name, scheme, violation)
		}
		p.Screenshot("console-" + name + "-" + string(scheme))
	}
	p.check(`[...document.querySelectorAll("html, #stage, .above-bar, .reading")].every((e) => e.scrollWidth <= e.clientWidth)`)
}

const answerBarInView = `[...document.querySelectorAll(".send, .choice")].every((e) => e.getBoundingClientRect().bottom <= innerHeight)`

func TestEveryViewIsAccessibleOnADesktop(t *testing.T) {
	axe, s := axeSource(t), startScene(t, keys)
	s.home.Key = operatorKey
	s.beforeLoad(axe)
	s.Open(s.home.URL)
	s.signIn("wrong")
	s.UntilText("does not open the console")
	s.audit("sign-in")
	s.signIn(operatorKey)
	s.UntilText("Not tried yet")
	s.audit("empty")

	s.fill()
	s.visit("/")
	s.showing(s.retries)
	s.check(answerBarInView)
	s.audit("options")
	s.step(kb.ArrowDown)
	s.step(kb.ArrowDown)
	s.showing(s.regions)
	s.Click(".choice")
	s.upload("attachments", "graph.png", picture(t))
	s.write("#answer", "Hold the others until Monday.")
	s.audit("multiple")
	s.home.Expect(200, "POST /api/waits/"+s.regions.ID+"/cancel", "")
	s.UntilText("Not delivered: this wait closed")
	s.audit("not-delivered")
	s.control('/')
	s.has("dialog")
	s.audit("keys")
	s.key(kb.Escape)

	for _, view := range [][2]string{{"History", ".records a"}, {"Events", ".log li"}, {"Settings", ".channel"}, {"Sessions", ".records a"}} {
		s.press(view[0])
		s.has(view[1])
		s.audit(view[0])
	}
	s.Click("a[href*=s-checkout]")
	s.count(".timeline li", 3)
	s.audit("timeline")
	s.press("Settings")
	s.has(".channel")
	s.press("Add a channel")
	s.has("dialog form")
	s.audit("add-channel")

	s.run("await navigator.serviceWorker.ready")
	s.server.Kill()
	s.Open(s.home.URL)
	s.UntilText("cannot be reached")
	s.audit("offline")
}

func TestEveryViewIsAccessibleOnAPhone(t *testing.T) {
	axe, s := axeSource(t), startScene(t)
	s.beforeLoad(axe)
	s.Phone()
	s.visit("/")
	s.UntilText("Not tried yet")
	s.audit("phone-empty")
	s.fill()
	s.visit("/")
	s.showing(s.retries)
	s.check(answerBarInView)
	s.audit("phone-options")
	s.press("Open waits (4)")
	s.audit("phone-list")
	s.Click("a[href$=" + s.migration.ID + "]")
	s.showing(s.migration)
	s.audit("phone-yes-no")
	s.visit("/?wait=" + s.backoff.ID)
	s.showing(s.backoff)
	s.audit("phone-text")
	s.visit("/?wait=" + s.answered.ID)
	s.has(".outcome")
	s.audit("phone-answered")
	for _, view := range [][2]string{{"history", ".records a"}, {"settings", ".channel"}} {
		s.Click("a[href$=" + view[0] + "]")
		s.has(view[1])
		s.audit("phone-" + view[0])
	}
}

func TestKeysMoveSearchAndOpenADialogThatKeepsTheFocus(t *testing.T) {
	p := start(t)
	first, second := p.ask("Rename the package?"), p.ask("Delete the branch?")
	p.visit("/")
	p.showing(first)
	p.step(kb.ArrowDown)
	p.showing(second)
	p.step(kb.ArrowUp)
	p.showing(first)

	p.control('/')
	p.has("dialog[open]")
	for range 3 {
		p.key(kb.Tab + "j")
		p.step(kb.ArrowDown)
		p.check(`document.activeElement.closest("dialog")`)
	}
	p.key(kb.Escape)
	p.Until(`!document.querySelector("dialog") && document.activeElement.matches(".reading")`)
	p.showing(first)

	p.wantDraft("")
	p.control('k')
	p.key("branch")
	p.count(".row", 1)
	p.check(`document.querySelector(".row").innerText.includes("Delete the branch?")`)
}
