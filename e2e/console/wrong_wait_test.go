package console

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// holdRequests keeps back each request whose path matches window.hold, until release() is called.
const holdRequests = `const real = fetch; let held = [];
	window.release = () => { window.hold = null; held.splice(0).forEach((go) => go()) };
	window.fetch = async (path, init) => {
		if (window.hold?.test(path)) await new Promise((go) => held.push(go));
		return real(path, init);
	};`

func (p *tab) askIn(project, question string) client.Wait {
	p.t.Helper()
	return p.create(client.Question{Prompt: client.Prompt{Question: question, YesNo: true}, Origin: client.Origin{Project: project}})
}

func (p *tab) onStage(w client.Wait) {
	p.t.Helper()
	p.has(fmt.Sprintf(".wait[data-id=%q]", w.ID))
}

// inView is true when all of an element is on the screen, with nothing over its middle.
func inView(selector string) string {
	return fmt.Sprintf(`((e) => { const r = e.getBoundingClientRect();
		return r.top >= 0 && r.bottom <= innerHeight && e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2))
	})(document.querySelector(%q))`, selector)
}

func TestProseTypedOutsideTheBoxGoesIntoItAndChangesNothing(t *testing.T) {
	const prose = "1 or 2? just keep /tmp\nok\n"
	p := start(t)
	first, second := p.ask("First?", "Drop", "Keep"), p.ask("Second?", "Drop", "Keep")
	p.ask("Third?")
	p.visit("/")
	p.showing(first)
	p.Click("h1")
	p.key("just")
	p.Click("h1")
	p.key(" keep")
	p.Click("h1")
	p.controlEnter()
	p.wantAnswer(first, "just keep")

	p.onStage(second)
	p.key("1 or 2? just keep /tmp" + kb.Enter + "ok" + kb.Enter)
	p.wantDraft(prose)
	p.onStage(second)
	p.home.AwaitOpen(2)
}

func TestKeysTypedWhileAWaitLoadsOrAfterItClosesAreKept(t *testing.T) {
	p := start(t)
	p.beforeLoad(holdRequests)
	first, second := p.ask("First?"), p.ask("Second?")
	p.visit("/")
	p.showing(first)
	p.home.Respond(first.ID, "Done elsewhere")
	p.count(".dock", 0)
	p.key("jk r")
	p.wantDraft("jk r")
	p.onStage(first)

	p.run(`window.hold = /console.waits./`)
	p.step(kb.ArrowDown)
	p.key("use the")
	p.run(`release()`)
	p.onStage(second)
	p.key(" other")
	p.controlEnter()
	p.wantAnswer(second, "use the other")
}

func TestAfterAnAnswerComesTheNextInTheVisibleList(t *testing.T) {
	p := start(t)
	p.askIn("infra", "Drop the database?")
	first, second, third := p.askIn("shop", "First?"), p.askIn("shop", "Second?"), p.askIn("shop", "Third?")
	p.visit("/?wait=" + second.ID)
	p.write("[type=search]", "shop")
	for _, w := range []client.Wait{second, third, first} {
		p.showing(w)
		p.Click(".choice")
		p.wantAnswer(w, "yes")
	}
	p.UntilText("No other open wait matches")
	p.count(".wait", 0)
}

func TestAWaitThatSlidInTakesNoAnswerByMomentum(t *testing.T) {
	p := start(t)
	first, second := p.askIn("shop", "First?"), p.askIn("shop", "Second?")
	p.Phone()
	p.visit("/")
	p.showing(first)
	// The page's timers fire in order however slow the machine is, so these are taps a second apart.
	p.run(fmt.Sprintf(`document.querySelector(".choice").click();
		const next = () => document.querySelector('[data-id=%q] .choice');
		await new Promise((shown) => new MutationObserver(() => next() && shown()).observe(document.body, {childList: true, subtree: true}));
		for (let taps = 0; taps < 3; taps++) { const pause = new Promise((go) => setTimeout(go, 1000)); next().click(); await pause }
		next().click();
		window.told = document.querySelector(".dock").innerText`, second.ID))
	p.check(`told.includes("Not sent: this is a new question")`)
	p.showing(second)
	p.Click(".choice:nth-child(2)")
	p.wantAnswer(second, "no")
}

func TestALineBegunAsAWaitSlidesInIsNotSentByEnter(t *testing.T) {
	p := start(t)
	p.beforeLoad(`localStorage.setItem("askbridge.sendKey", '"enter"');
		new MutationObserver(() => {
			const box = document.querySelector("#answer");
			if (box && !box.value) { box.focus(); document.execCommand("insertText", false, "and then") }
		}).observe(document, {childList: true, subtree: true})`)
	p.visit("/")
	p.has(".checklist")
	w := p.ask("Why?")
	p.showing(w)
	p.key(kb.Enter)
	p.showing(w)
	p.key(" more" + kb.Enter)
	p.wantAnswer(w, "and then more")
}

func TestTheNoticeOfAnAnswerFromElsewhereIsByTheBox(t *testing.T) {
	p := start(t)
	w := p.home.Create(client.Prompt{Question: "Where?", Context: longContext, Options: []string{"eu", "us"}, Multiple: true})
	p.Phone()
	p.visit("/")
	p.showing(w)
	p.Click(".choice")
	p.write("#answer", "Only after")
	p.run(`document.querySelector(".reading p:last-child").scrollIntoView()`)
	p.home.Respond(w.ID, "us")
	p.Until(`/Answered by operator via api\s+us\s+Not delivered.*You had ticked: eu/s.test(document.querySelector(".dock").innerText)`)
	p.check(inView(".dock [role=alert]") + " && " + inView("#answer"))
	p.key(" noon")
	p.wantDraft("Only after noon")
}

func TestWhatIsTypedDuringASlowSendIsKept(t *testing.T) {
	p := start(t)
	p.beforeLoad(holdRequests + "window.hold = /respond/")
	w := p.ask("Which?")
	p.ask("Another?")
	p.visit("/")
	p.showing(w)
	p.key("The first.")
	p.controlEnter()
	p.UntilText("Sending")
	p.key("And a test.")
	p.run("release()")
	p.wantAnswer(w, "The first.")
	p.UntilText("Your draft is kept")
	p.onStage(w)
	p.wantDraft("And a test.")
}

func TestCancelAllCancelsOnlyWhatWasShown(t *testing.T) {
	p := start(t)
	p.keepToasts()
	answered := p.askIn("shop", "Answered meanwhile?")
	p.askIn("shop", "Shown?")
	hidden := p.askIn("infra", "Filtered out?")
	p.visit("/")
	p.write("[type=search]", "shop")
	p.count(".row", 2)
	p.press("Cancel all")
	p.UntilText("in this list (2)")
	late := p.askIn("shop", "Just arrived?")
	p.count(".row", 3)
	p.home.Respond(answered.ID, "yes")
	p.press("Cancel all")
	p.UntilText("Waits canceled: 1")
	if open := p.home.AwaitOpen(2); open[0].ID != hidden.ID || open[1].ID != late.ID {
		t.Errorf("the wrong waits are open: %+v", open)
	}
}

func TestAnAnswerToAHookOrAnAgentThatHasExitedPromisesNoDelivery(t *testing.T) {
	p := start(t)
	p.home.Run(0, "away", "on")
	cmd := p.home.Command("hook", "codex")
	cmd.Stdin = strings.NewReader(`{"session_id": "s", "hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": {"command": "rm -r build/*"}}`)
	hook := harness.Launch(t, cmd)
	w := p.home.AwaitOpen(1)[0]
	p.visit("/")
	p.showing(w)
	p.Until(`document.querySelector(".row .title").textContent.includes("rm -r build/*")`)
	p.key("Not that")
	hook.Kill()
	p.Until(`/Interrupted\s+Not delivered/.test(document.querySelector(".dock").innerText)`)

	agent := p.home.Agent(harness.Stdio)
	// The deadline is nearer than the end of the grace.
	agent.Ask(harness.Args{"question": "What next?", "timeout_seconds": 280})
	w = p.home.AwaitOpen(1)[0]
	p.Click("a[href$=" + w.ID + "]")
	p.showing(w)
	agent.Process.Kill()
	p.UntilText("The agent has gone")
	p.key("Now the docs")
	p.controlEnter()
	p.UntilText("no longer waiting")
	p.press("View")
	p.Until(`document.querySelector(".outcome").innerText.includes("no longer waiting")`)
}

func TestLetItStopWithANoteStopsTheAgent(t *testing.T) {
	p := start(t)
	p.home.Run(0, "away", "on")
	cmd := p.home.Command("hook", "codex")
	cmd.Stdin = strings.NewReader(`{"session_id": "s", "hook_event_name": "Stop", "last_assistant_message": "All done."}`)
	hook := harness.Launch(t, cmd)
	w := p.home.AwaitOpen(1)[0]
	p.Phone()
	p.visit("/")
	p.showing(w)
	p.write("#answer", "Thanks")
	p.Screenshot("console-stop")
	p.press("Let it stop")
	if decision := hook.Exits(0).Stdout.String(); strings.Contains(decision, "block") || strings.Contains(decision, "Thanks") {
		t.Errorf("the agent was sent on: %s", decision)
	}
	p.visit("/?wait=" + w.ID)
	p.Until(`document.querySelector(".outcome").innerText.includes("no longer waiting")`)
	p.Screenshot("console-stopped")
}
