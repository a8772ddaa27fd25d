package console

import (
	"bytes"
	"fmt"
	"io"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// hooked is an agent whose hooks the test plays.
type hooked struct {
	client.Agent
	p      *tab
	origin client.Origin
}

func (p *tab) hooked(conversation, task string) hooked {
	a := hooked{p: p, origin: client.Origin{Conversation: conversation, Client: "codex", Project: "shop", Branch: "main", Host: "ada-laptop"}}
	a.Agent = a.report(client.Report{State: "working", Task: task, Wakes: true})
	return a
}

func (a hooked) report(r client.Report) client.Agent {
	r.Origin = a.origin
	agent, err := a.p.home.Client().Report(a.p.t.Context(), r)
	harness.Must(a.p.t, err)
	return agent
}

// receive takes the agent's messages, which must have these texts, and confirms them.
func (a hooked) receive(texts ...string) []client.Message {
	t, c := a.p.t, a.p.home.Client()
	t.Helper()
	messages, err := c.Take(t.Context(), client.Take{Origin: a.origin, Claim: bridge.NewID("claim")})
	harness.Must(t, err)
	var ids, got []string
	for _, m := range messages {
		ids, got = append(ids, m.ID), append(got, m.Text)
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", texts) {
		t.Fatalf("%s got %q, want %q", a.Name, got, texts)
	}
	if len(ids) > 0 {
		harness.Must(t, c.Settle(t.Context(), client.Outcome{Origin: a.origin, State: "delivered", IDs: ids}))
	}
	return messages
}

func (a hooked) open() {
	a.p.t.Helper()
	a.p.Click(".row[href$=" + a.ID + "]")
	a.p.has(fmt.Sprintf(".conversation[data-id=%q]", a.ID))
}

func TestAnAgentIsSeenMessagedInterruptedAndRenamed(t *testing.T) {
	axe, p := axeSource(t), start(t)
	p.beforeLoad(axe)
	p.visit("/?view=agents")
	p.UntilText("No agent is running")
	one, other := p.hooked("one", "Fix the double charge in checkout"), p.hooked("other", "Write the release notes")
	other.report(client.Report{State: "idle", LastMessage: "The notes are in CHANGELOG.md.", Wakes: true})
	p.UntilText("The notes are in")
	p.check(`/Working · \d/.test(document.body.innerText) && /Idle · \d/.test(document.body.innerText)`)

	other.open()
	p.key("Not yet")
	one.open()
	p.key("Use the other database")
	p.controlEnter()
	p.has(".messages [data-state=queued]")
	other.receive()
	one.receive("Use the other database")
	p.has(".messages [data-state=delivered]")
	p.wantDraft("")

	p.press("Rename")
	p.key(other.Name + kb.Enter)
	p.has("dialog [role=alert]")
	p.run(`document.querySelector("dialog input").select()`)
	p.key("payments" + kb.Enter)
	p.Until(`document.querySelector("#message").placeholder === "Message payments" && !document.querySelector("dialog")`)
	p.press("Interrupt")
	p.has(".messages [data-state=queued]")
	if !one.receive("")[0].Interrupt {
		t.Error("the agent got no interrupt")
	}
	p.key("Then stop")
	p.controlEnter()
	p.count(".messages li", 3)
	one.report(client.Report{State: "gone"})
	p.UntilText("Not delivered · the agent has gone")
	p.has(".send[aria-disabled=true]")
	p.auditBothSizes("agent")

	p.visit("/?view=agents")
	other.open()
	p.wantDraft("Not yet")
}

func TestAMessageWhoseReplyIsLostIsKeptAndArrivesOnce(t *testing.T) {
	p := start(t)
	p.beforeLoad(`const real = fetch; let lost = 0;
		window.fetch = (path, init) => real(path, init).then((reply) => init.method === "POST" && !lost++ ? Promise.reject(new TypeError()) : reply)`)
	a := p.hooked("one", "Tidy up")
	p.visit("/?view=agents")
	a.open()
	p.key("Open a PR")
	p.controlEnter()
	p.UntilText("safe to send again")
	p.wantDraft("Open a PR")
	p.controlEnter()
	p.wantDraft("")
	a.receive("Open a PR")
}

func TestAWaitNamesItsAgentWhichTakesALateDraftAsAMessage(t *testing.T) {
	p := start(t)
	a := p.hooked("one", "Tidy up")
	w := p.create(client.Question{Prompt: client.Prompt{Question: "Which branch?"}, Origin: a.origin})
	p.visit("/")
	p.showing(w)
	_, err := p.home.Client().Rename(t.Context(), a.ID, "tidier")
	harness.Must(t, err)
	p.Until(`[".session", ".origin a"].every((s) => document.querySelector(s).innerText.includes("tidier"))`)
	p.key("Not main")
	p.home.Respond(w.ID, "main")
	p.press("Send as a message")
	p.UntilText("In reply to: Which branch?")
	a.receive("Not main")
}

func TestAMessageShowsItsFiles(t *testing.T) {
	p := start(t)
	a := p.hooked("one", "Tidy up")
	graph := client.Upload{Name: "graph.png", Open: func() io.Reader { return bytes.NewReader(picture(t)) }}
	_, err := p.home.Client().Tell(t.Context(), a.ID, client.NewMessage{Attachments: []client.Upload{graph}})
	harness.Must(t, err)
	p.visit("/?view=agents")
	a.open()
	p.Until(`document.querySelector(".messages img").naturalWidth === 64`)
}
