package console

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/askbridge/askbridge/web/client"
)

func TestHistorySessionsAndTheLogLookBack(t *testing.T) {
	p := start(t)
	for i := range 26 {
		w := p.create(client.Question{Prompt: client.Prompt{Question: fmt.Sprint("Step ", i, "?")}, Origin: client.Origin{SessionID: "long run"}})
		p.home.Respond(w.ID, fmt.Sprint("answer-", i))
	}
	p.home.Expect(200, "POST /api/waits/"+p.ask("Never mind?").ID+"/cancel", "")

	p.visit("/?view=history")
	p.UntilText("1–25 of 27")
	p.press("Older")
	p.count(".records a", 2)
	p.choose("outcome", "canceled")
	p.UntilText("Never mind?")
	p.choose("outcome", "")
	p.choose("session", "operator\nlong run")
	p.UntilText("1–25 of 26")
	p.control('k')
	p.key("answer-17")
	p.count(".records a", 1)
	p.Click(".records a")
	p.UntilText("Answered by operator via api")
	p.count(".side .turns li", 17)

	p.press("Timeline")
	p.count(".timeline li", 25)
	p.UntilText("1–25 of 26")
	p.press("Older")
	p.count(".timeline li", 1)
	p.UntilText("Step 0?")
	p.write("[name=name]", "Nightly refactor")
	p.key(kb.Enter)
	p.Until(`document.querySelector("h1").innerText === "Nightly refactor"`)
	p.create(client.Question{Prompt: client.Prompt{Question: "Next step?"}, Origin: client.Origin{SessionID: "long run"}})
	p.visit("/")
	p.Until(`document.querySelector(".waits .session").innerText === "Nightly refactor"`)

	p.press("Events")
	p.choose("type", "wait_canceled")
	p.count(".log li", 1)

	p.visit("/?wait=wait_unknown")
	p.UntilText("There is no such wait")
}

func TestTheEmptyInboxSendsATestQuestion(t *testing.T) {
	p := start(t)
	p.visit("/")
	p.UntilText("No agent has asked yet")
	p.UntilText("No channels yet")
	p.UntilText(`"args": ["mcp"]`)
	p.press("Send a test question")
	w := p.home.AwaitOpen(1)[0]
	p.showing(w)
	p.key("1")
	p.controlEnter()
	p.wantAnswer(w, "yes")
	p.count(".checklist [data-done]", 1)
}
