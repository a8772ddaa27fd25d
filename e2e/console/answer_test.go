package console

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/askbridge/askbridge/internal/browsertest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func (p *tab) allow(permissions ...string) {
	p.t.Helper()
	for _, name := range permissions {
		grant := browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: name}, Setting: "granted", BrowserContextID: chromedp.FromContext(p.Context()).BrowserContextID,
		}
		_, err := chromedp.CallBrowser(p.Context(), browser.SetPermission, grant)
		harness.Must(p.t, err)
	}
}

func pngBlob(t *testing.T) string {
	return fmt.Sprintf(`new File([Uint8Array.from(atob(%q), (c) => c.charCodeAt(0))], "shot.png", {type: "image/png"})`,
		base64.StdEncoding.EncodeToString(picture(t)))
}

func TestAgentReceivesTextAndAPastedImage(t *testing.T) {
	p := start(t)
	p.keepToasts()
	p.allow("clipboard-read", "clipboard-write")
	p.visit("/")
	asking := p.home.Agent(harness.Stdio).Ask(harness.Args{"question": "What does the page look like?"})
	p.showing(p.home.AwaitOpen(1)[0])
	p.UntilText("test-agent")

	const answer = "The header overlaps.\n\n见截图 🙂"
	p.write("#answer", answer)
	p.UntilText("27 chars")
	p.run(`await navigator.clipboard.write([new ClipboardItem({"image/png": ` + pngBlob(t) + `})])`)
	p.keyDown('v', input.DispatchKeyEventParams{Modifiers: 2, Commands: []string{"paste"}})
	p.Until(`document.querySelector(".composer img").naturalWidth === 64`)
	p.controlEnter()

	result := asking.Answered(answer)
	if len(result.Images) != 1 || result.Images[0].MIMEType != "image/png" || result.Via != "console" {
		t.Fatalf("want one PNG via console, got %d images and %s", len(result.Images), result.Text)
	}
	p.press("View")
	p.UntilText("Received by the agent")
	p.Until(`document.querySelector(".outcome img").naturalWidth === 64`)
	p.count(".dock, .drafted", 0)
}

func TestImagesAreDroppedPickedKeptAndRemoved(t *testing.T) {
	p := start(t)
	w := p.ask("Show me")
	p.visit("/")
	p.showing(w)
	p.run(`const dataTransfer = new DataTransfer(); dataTransfer.items.add(` + pngBlob(t) + `);
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}))`)
	p.upload("attachments", "picked.png", picture(t))
	p.upload("attachments", "notes.txt", nil)
	p.UntilText("notes.txt was not attached")
	p.count(".composer img[src]", 2)

	p.visit("/")
	p.showing(w)
	p.count(".composer img[src]", 2)
	p.press("Remove this file")
	p.Click(".send")
	if images := p.result(w)["images"].([]any); len(images) != 1 || images[0].(harness.Args)["name"] != "picked.png" {
		t.Fatalf("want only picked.png, got %v", images)
	}
}

func TestOptionsAreSentOnlyByAChoice(t *testing.T) {
	p := start(t)
	approval := p.home.Create(client.Prompt{Question: "Drop the table?", YesNo: true, Recommended: []string{"yes"}})
	regions := p.home.Create(client.Prompt{
		Question: "Where?", Options: []string{"eu", "us", "ap"}, Multiple: true, Recommended: []string{"us"}, Placeholder: "Any other region",
	})
	p.visit("/")
	p.showing(approval)
	p.UntilText("Recommended")
	p.Click(".send")
	p.UntilText("nothing to send")
	p.Click("h1")
	p.key("1" + kb.Backspace + "2")
	p.Until(`document.querySelector("[data-named]").innerText.startsWith("No")`)
	p.controlEnter()
	p.wantAnswer(approval, "no")

	p.showing(regions)
	p.check(`document.querySelector("#answer").placeholder === "Any other region" && !document.querySelector(":checked")`)
	p.key("1 3")
	p.controlEnter()
	p.wantAnswer(regions, "eu, ap")
}

func TestAYesThatNeedsAnotherLeavesTheWaitOpen(t *testing.T) {
	p := start(t, keys, `[people.ann]
api_key = "the-key-that-ann-has"
[people.bob]
api_key = "the-key-that-bob-has"
[[rules]]
approvers = ["ann", "bob"]
approvals = 2`)
	p.home.Key = "the-key-that-bob-has"
	w := p.home.Create(client.Prompt{Question: "Deploy?", YesNo: true})
	p.Open(p.home.URL)
	p.signIn("the-key-that-ann-has")
	p.showing(w)
	p.Click(".choice")
	p.UntilText("1 of 2 approvals · ann")
	p.UntilText("You said yes. Waiting for bob.")
	p.showing(w)
	p.count(".row", 1)
	p.home.Respond(w.ID, "yes")
	p.UntilText("Answered by ann, bob")
}

func TestADoubleClickOrAHeldKeyDoesNotAnswerTheNextWait(t *testing.T) {
	p := start(t)
	first, second, third := p.ask("First?", "Go", "Stop"), p.ask("Second?", "Go", "Stop"), p.ask("Third?", "Go", "Stop")
	p.visit("/")
	p.showing(first)
	// This clicks each later wait's button in the instant that it appears.
	p.run(`let last = document.querySelector(".choice");
		new MutationObserver(() => {
			const next = document.querySelector(".choice");
			if (next && next !== last) (last = next).click();
		}).observe(document.body, {childList: true, subtree: true})`)
	at := browsertest.Eval[[2]float64](p.Page, `(({x, y}) => [x + 20, y + 20])(document.querySelector(".choice").getBoundingClientRect())`)
	p.Do(chromedp.MouseClickXY(at[0], at[1]))
	p.wantAnswer(first, "Go")

	p.showing(second)
	p.Do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
	p.key("2")
	p.controlEnter()
	p.wantAnswer(second, "Stop")

	p.showing(third)
	p.key("1")
	p.keyDown('\r', input.DispatchKeyEventParams{AutoRepeat: new(true), Modifiers: 2})
	p.key(kb.Backspace + "2")
	p.controlEnter()
	p.wantAnswer(third, "Stop")
}

func TestEarlierTurnsStayBehindTheAnswerBarOnAPhone(t *testing.T) {
	p := start(t)
	var w client.Wait
	for turn := range 4 {
		var err error
		w, _, err = p.home.Client().Create(t.Context(), client.Question{
			Prompt: client.Prompt{Question: "Go on?", YesNo: true, Context: strings.Repeat("A paragraph that takes up some room.\n\n", 12)},
			Origin: client.Origin{SessionID: "one"},
		})
		harness.Must(t, err)
		if turn < 3 {
			p.home.Respond(w.ID, "yes")
			p.home.Expect(200, "GET /api/waits/"+w.ID+"/result?sessionId=one", "")
		}
	}
	p.Phone()
	p.visit("/?wait=" + w.ID)
	p.Until(`document.querySelectorAll(".turns > li").length >= 3`)
	covered := browsertest.Eval[bool](p.Page, `[...document.querySelectorAll(".choice, .dock textarea")].some((control) => {
		const {x, y, width, height} = control.getBoundingClientRect();
		return !control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
	})`)
	if covered {
		t.Error("something covers the answer bar")
	}
}

func TestInputMethodsAndTypedDigitsSendNothing(t *testing.T) {
	p := start(t)
	w := p.ask("Which?", "One", "Two")
	p.ask("Another?")
	p.visit("/?view=settings")
	p.choose("sendKey", "enter")
	p.press("Inbox\n2")
	p.showing(w)

	p.key("12jk/?")
	call(p, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "にほん", SelectionStart: 3, SelectionEnd: 3})
	enter := input.DispatchKeyEventParams{Type: "rawKeyDown", Key: "Enter", WindowsVirtualKeyCode: 13}
	call(p, input.DispatchKeyEvent, enter)
	call(p, input.InsertText, input.InsertTextParams{Text: "日本"})
	// Safari reports the Enter that ends a composition after the end, with this code.
	enter.WindowsVirtualKeyCode = 229
	call(p, input.DispatchKeyEvent, enter)
	p.keyDown('\r', input.DispatchKeyEventParams{Modifiers: 8})
	p.key("ok" + kb.Enter)
	p.wantAnswer(w, "12jk/?日本\nok")
}

func TestANewWaitTakesNoFocusAndMovesNothing(t *testing.T) {
	p := start(t)
	in := func(project, question string) client.Wait {
		return p.create(client.Question{Prompt: client.Prompt{Question: question, YesNo: true}, Origin: client.Origin{Project: project}})
	}
	first, second := in("shop", "First?"), in("infra", "Second?")
	p.visit("/")
	p.showing(first)
	p.write("#answer", "half a thou")
	call(p, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseMoved", X: 150, Y: 200})
	const places = `JSON.stringify(controls.map((e) => e.getBoundingClientRect()))`
	p.run(`window.controls = [...document.querySelectorAll("button, a")]; window.before = ` + places)

	in("shop", "Third?")
	p.count(".row", 3)
	p.check(places + ` === before && document.title === "(3) askbridge"`)
	p.key("ght")
	p.wantDraft("half a thought")

	p.visit("/?task_id=" + second.ID)
	p.showing(second)
	p.wantDraft("")
}

func TestAnAgentsMarkupIsShownAndNeverRuns(t *testing.T) {
	p := startIn(t, browsertest.Start) // A browser has one clipboard, and another test uses the shared one.
	p.keepToasts()
	p.allow("clipboard-read", "clipboard-write")
	const markup = `<img src=x onerror="window.ran=1"><script>window.ran=1</script>`
	w := p.create(client.Question{
		Origin: client.Origin{Project: markup, Branch: markup, AgentName: markup},
		Prompt: client.Prompt{
			Question: markup, Header: markup, Options: []string{markup},
			Context: markup + "\n\n![leak](" + p.home.URL + "/leak.png) $5 or $6, and $x^2$\n\n```diff\n-old\n+new\n```",
		},
	})
	p.visit("/")
	p.showing(w)
	p.UntilText("$5 or $6")
	p.count("main :is(img, script)", 0)
	p.count("math, .gi, .gd", 3)
	p.check(fmt.Sprintf(`!window.ran && document.querySelector(".choice .label").textContent === %q`, markup))
	p.Click(".code .copy")
	p.UntilText("Copied")
	p.check(`await navigator.clipboard.readText() === "-old\n+new"`)
}

func TestANoShowsAsANoAndALateReplyAsUndelivered(t *testing.T) {
	p := start(t)
	w := p.ask("Ship it?", "Yes", "No")
	p.visit("/")
	p.showing(w)
	p.home.Respond(w.ID, "not today")
	p.UntilText("No · Answered by operator")
	p.count(`.outcome[data-status="denied"]`, 1)

	p.home.Expect(404, "POST /api/waits/"+w.ID+"/respond", `{"message": "on second thought, do"}`)
	p.visit("/?wait=" + w.ID)
	p.UntilText("Too late, so the agent did not get this")
	p.UntilText("on second thought, do")
	p.visit("/?view=history")
	p.UntilText("No · Answered by operator via api · Has a late reply")
}
