// Package console tests the web console in real Chromium, against the built binary.
package console

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/askbridge/askbridge/internal/browsertest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// chromium serves every test, each in a private window.
var chromium browsertest.Browser

func TestMain(m *testing.M) {
	defer chromium.Close()
	harness.Main(m)
}

const keys = `api_key = "the-operator-key; 100%"
viewer_key = "the-key-of-a-viewer"
agent_key = "the-key-of-an-agent"`

const operatorKey, viewerKey, agentKey = "the-operator-key; 100%", "the-key-of-a-viewer", "the-key-of-an-agent"

// tab is a browser tab on a home's console.
type tab struct {
	*browsertest.Page
	t      *testing.T
	home   *harness.Home
	server *harness.Process
}

// start runs a server with this config, and a browser that has yet to visit it.
func start(t *testing.T, config ...string) *tab { return startIn(t, chromium.Start, config...) }

func startIn(t *testing.T, browser func(testing.TB) *browsertest.Page, config ...string) *tab {
	t.Parallel()
	p := &tab{Page: browser(t), t: t, home: harness.NewHome(t)}
	p.home.Configure(config...)
	p.server = p.home.Serve()
	p.Viewport(1366, 768)
	return p
}

func (p *tab) another() *tab {
	other := *p
	other.Page = p.NewTab()
	return &other
}

// visit opens a path, and waits until the page is live.
func (p *tab) visit(path string) {
	p.t.Helper()
	p.Open(p.home.URL + path)
	p.connection("good")
}

func (p *tab) connection(state string) {
	p.t.Helper()
	p.has(".connection[data-state=" + state + "]")
}

func (p *tab) create(q client.Question) client.Wait {
	p.t.Helper()
	w, _, err := p.home.Client().Create(p.t.Context(), q)
	harness.Must(p.t, err)
	return w
}

func (p *tab) ask(question string, options ...string) client.Wait {
	p.t.Helper()
	return p.home.Create(client.Prompt{Question: question, Options: options})
}

// showing waits until a wait is on the stage and takes an answer.
func (p *tab) showing(w client.Wait) {
	p.t.Helper()
	p.has(fmt.Sprintf(".wait[data-id=%q] .send[aria-disabled=false]", w.ID))
}

// result returns how a wait stands, after up to 30 s of waiting for it to close.
func (p *tab) result(w client.Wait) harness.Args {
	p.t.Helper()
	return p.home.Expect(200, fmt.Sprintf("GET /api/waits/%s/result?wait=30&sessionId=%s", w.ID, w.SessionID), "").JSON
}

func (p *tab) wantAnswer(w client.Wait, answer string) {
	p.t.Helper()
	if got := p.result(w); got["answer"] != answer || got["via"] != "console" {
		p.t.Fatalf("want the answer %q via console, got %v", answer, got)
	}
}

// current returns an open wait as the server has it now.
func (p *tab) current(w client.Wait) harness.Args {
	p.t.Helper()
	return p.home.Expect(200, "GET /api/waits/"+w.ID, "").JSON["wait"].(harness.Args)
}

func (p *tab) has(selector string) {
	p.t.Helper()
	p.Until(fmt.Sprintf("document.querySelector(%q)", selector))
}

func (p *tab) count(selector string, n int) {
	p.t.Helper()
	p.Until(fmt.Sprintf("document.querySelectorAll(%q).length === %d", selector, n))
}

// check fails the test unless a JavaScript expression is truthy now.
func (p *tab) check(expression string) {
	p.t.Helper()
	if !browsertest.Eval[bool](p.Page, "(async () => Boolean("+expression+"))()") {
		p.t.Fatalf("want %s; the page shows:\n%s", expression, p.Text())
	}
}

func (p *tab) run(script string) {
	p.t.Helper()
	browsertest.Eval[bool](p.Page, "(async () => {"+script+"\nreturn true})()")
}

// beforeLoad runs a script in each page that this tab opens, ahead of the page's own.
func (p *tab) beforeLoad(script string) {
	p.t.Helper()
	call(p, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

// keepToasts stops the toasts of each page that this tab opens from leaving after their 5 s, and "Copied" after its 1.5 s.
func (p *tab) keepToasts() {
	p.t.Helper()
	p.beforeLoad(`{ const real = setTimeout; window.setTimeout = (run, ms, ...rest) => [5000, 1500].includes(ms) ? 0 : real(run, ms, ...rest) }`)
}

// aim returns the middle of an element, if there is one. Until endClick is called, it keeps a click that lands elsewhere from the page.
const aim = `((e) => {
	if (!e) return [];
	const guard = new AbortController();
	let missed = false;
	const watch = (event) => {
		missed ||= !e.contains(event.target);
		if (missed) { event.preventDefault(); event.stopImmediatePropagation() }
		else if (event.type === "click") guard.abort();
	};
	for (const type of ["mousedown", "mouseup", "click"]) addEventListener(type, watch, {capture: true, signal: guard.signal});
	window.endClick = () => { guard.abort(); return missed };
	e.scrollIntoView({block: "nearest"});
	const r = e.getBoundingClientRect();
	return [r.x + r.width / 2, r.y + r.height / 2];
})`

// press clicks the button or link with this text, preferring an open dialog's.
func (p *tab) press(label string) {
	p.t.Helper()
	p.click(fmt.Sprintf(`[...(document.querySelector("dialog") ?? document).querySelectorAll("button, a, summary")]
		.find((e) => e.checkVisibility() && (e.ariaLabel ?? e.innerText).trim() === %q)`, label))
}

// Click clicks the first visible element that a selector names. Unlike the Page's own, it cannot miss.
func (p *tab) Click(selector string) {
	p.t.Helper()
	p.click(fmt.Sprintf(`[...document.querySelectorAll(%q)].find((e) => e.checkVisibility())`, selector))
}

// click clicks the element that a script finds.
// Whatever loads meanwhile may move or replace it, and the pointer then follows it.
func (p *tab) click(find string) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.Context(), 2*browsertest.Patience)
	defer cancel()
	for ctx.Err() == nil {
		p.Until(find)
		at := browsertest.Eval[[]float64](p.Page, aim+"("+find+")")
		if len(at) == 0 {
			continue
		}
		p.Do(chromedp.MouseClickXY(at[0], at[1]))
		// An error is a document that the click has replaced.
		if missed, _ := chromedp.Run(ctx, chromedp.Evaluate[bool]("endClick()")); !missed && ctx.Err() == nil {
			return
		}
	}
	p.t.Fatalf("no click reaches %s; the page shows:\n%s", find, p.Text())
}

// key presses each key in turn. chromedp's own would type a character even when the page prevents that.
func (p *tab) key(keys string) {
	p.t.Helper()
	for _, r := range keys {
		p.keyDown(r, input.DispatchKeyEventParams{})
		call(p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyUp", Key: kb.Keys[r].Key})
	}
}

// keyDown presses a key and leaves it down. how may set its modifiers, or that it repeats.
func (p *tab) keyDown(r rune, how input.DispatchKeyEventParams) {
	p.t.Helper()
	key := kb.Keys[r]
	how.Type, how.Key, how.Code, how.Text, how.WindowsVirtualKeyCode = "keyDown", key.Key, key.Code, key.Text, key.Windows
	call(p, input.DispatchKeyEvent, how)
}

func (p *tab) controlEnter() {
	p.t.Helper()
	p.control('\r')
}

// step presses Alt with the down arrow, or with the up arrow.
func (p *tab) step(arrow string) {
	p.t.Helper()
	p.keyDown([]rune(arrow)[0], input.DispatchKeyEventParams{Modifiers: 1})
}

// control presses a key with Ctrl.
func (p *tab) control(r rune) {
	p.t.Helper()
	p.keyDown(r, input.DispatchKeyEventParams{Modifiers: 2})
}

// write puts text in a field in one go.
func (p *tab) write(selector, text string) {
	p.t.Helper()
	p.Click(selector)
	call(p, input.InsertText, input.InsertTextParams{Text: text})
}

func (p *tab) wantDraft(text string) {
	p.t.Helper()
	p.Until(fmt.Sprintf("document.querySelector('main textarea').value === %q", text))
}

func (p *tab) choose(name, value string) {
	p.t.Helper()
	p.Until(fmt.Sprintf(`[...document.querySelectorAll('select[name=%q] option')].some((o) => o.value === %q)`, name, value))
	p.run(fmt.Sprintf(`const e = document.querySelector('select[name=%q]'); e.value = %q; e.dispatchEvent(new Event("change"))`, name, value))
}

func (p *tab) upload(input, name string, data []byte) {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), name)
	harness.Must(p.t, os.WriteFile(path, data, 0o600))
	p.Do(chromedp.SetUploadFiles(chromedp.CSS("[type=file][name="+input+"]"), []string{path}))
}

func (p *tab) signIn(key string) {
	p.t.Helper()
	p.has("#key")
	p.run(`document.querySelector("#key").value = ""`)
	p.write("#key", key)
	p.key(kb.Enter)
}

func call[P, R any](p *tab, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	result, err := chromedp.Call(p.Context(), command, params)
	harness.Must(p.t, err)
	return result
}

func picture(t *testing.T) []byte {
	var out bytes.Buffer
	harness.Must(t, png.Encode(&out, image.NewGray(image.Rect(0, 0, 64, 48))))
	return out.Bytes()
}
