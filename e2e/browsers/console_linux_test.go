package browsers

import (
	"fmt"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/internal/webdrivertest"
	"github.com/askbridge/askbridge/web/client"
)

func (p *person) useConsole() {
	p.Open(p.home.URL)
	p.Type("#key", key+webdrivertest.Enter)
	p.Has(".connection[data-state=good]")

	p.t.Log("A wait comes live. Its draft of text and a file outlasts a reload, and goes with an option.")
	choice := p.askToChoose("How should it retry?")
	p.showing(choice)
	p.Type(".reading", "Keep the key."+webdrivertest.Enter+"Log each try.")
	p.attach("crash.log")
	p.Open(p.home.URL)
	p.showing(choice)
	permission, form := p.askPermission("npm test"), p.askForm("Before the release")
	p.UntilText("Open waits (3)")
	p.Click(".choice:nth-of-type(2)")
	p.collect(choice, choiceResult, "crash.log")

	p.t.Log("The next waits slide in: a permission, and a form.")
	p.showing(permission)
	p.Click(".choice")
	p.collect(permission, permissionResult)
	p.showing(form)
	p.fillForm()
	p.Click(".send")
	p.collect(form, formResult)

	p.t.Log("A wait that is answered elsewhere keeps what was typed.")
	late := p.home.Create(client.Prompt{Question: "Which branch?"})
	p.showing(late)
	p.Type("#answer", "Not main")
	p.home.Respond(late.ID, "main")
	p.UntilText("Not delivered")
	p.Until(`document.querySelector("#answer").value === "Not main"`)

	p.messageAgent()
}

func (p *person) messageAgent() {
	p.t.Log("A message reaches its agent, and shows its receipt.")
	ctx, api, origin := p.t.Context(), p.home.Client(), client.Origin{Conversation: "one", Client: "codex", Project: "shop"}
	agent, err := api.Report(ctx, client.Report{Origin: origin, State: "working", Task: "Fix the double charge"})
	harness.Must(p.t, err)
	p.Until(`!document.querySelector(".toast:not([data-stays])")`) // One that left later would move the list.
	p.Click("nav a[href$=agents]")
	p.Click(".row[href$=" + agent.ID + "]")
	p.Type("#message", "Use the other database"+webdrivertest.Control+webdrivertest.Enter)
	p.Has(".messages [data-state=queued]")
	messages, err := api.Take(ctx, client.Take{Origin: origin, Claim: "the-only-claim"})
	if err != nil || len(messages) != 1 || messages[0].Text != "Use the other database" {
		p.t.Fatalf("the agent got %+v (error: %v)", messages, err)
	}
	harness.Must(p.t, api.Settle(ctx, client.Outcome{Origin: origin, State: "delivered", IDs: []string{messages[0].ID}}))
	p.Has(".messages [data-state=delivered]")
}

// showing waits until a wait is on the stage and takes an answer.
func (p *person) showing(w client.Wait) {
	p.t.Helper()
	p.Has(fmt.Sprintf(".wait[data-id=%q] .send[aria-disabled=false]", w.ID))
}
