package console

import (
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// denyLocks is what a browser does in a frame whose storage is blocked.
const denyLocks = `LockManager.prototype.request = () => Promise.reject(new DOMException("denied", "SecurityError"));`

func TestAwayAndAPermissionWithItsAudit(t *testing.T) {
	axe, bot := axeSource(t), telegramtest.Start(t)
	p := start(t, telegram("phone", bot), "[channels.pager]\ntype = 'webhook'\nafter = '1h'\nurl = '"+bot.URL+"'")
	p.beforeLoad(denyLocks + axe)
	p.visit("/")
	p.press("Away")
	p.has(".away[aria-checked=true]")
	harness.Contains(t, p.home.Expect(200, "GET /api/away", "").Body, `"away":true`)

	w := p.create(client.Question{
		Prompt: client.Prompt{
			Question: "Run this command?", Context: "```sh\nrm -r build\n```", YesNo: true, Permission: true,
			Labels: map[string]string{"tool": "Bash", "mode": "default"},
		},
		Origin: client.Origin{AgentName: "Claude Code", Project: "shop", Host: "ada-laptop"},
	})
	p.showing(w)
	p.has("[data-type=wait_delivered]")
	harness.Contains(t, p.Text(), "Allow", "Deny", "Bash", "Held back", "Until ")
	p.count(".reply", 0)
	p.key("Go on")
	p.UntilText("Text sent without pressing Allow denies")
	p.auditBothSizes("permission")

	p.home.Run(0, "away", "off")
	p.has(".away[aria-checked=false]")
	p.Click(".choice")
	if got := p.result(w); got["approved"] != true {
		t.Fatalf("Allow did not approve: %v", got)
	}
	p.home.Expect(404, "POST /api/waits/"+w.ID+"/respond", `{"message": "no"}`)
	p.visit("/?wait=" + w.ID)
	p.has("[data-type=answer_refused]")
	p.check(`/^Asked.*Claude Code.*ada-laptop.*Delivered.*via phone.*Answered.*operator · via console.*Answer refused/s
		.test(document.querySelector(".audit").innerText)`)
	p.audit("audit")
	p.press("Events")
	p.UntilText("Answer refused")
}

func TestAQuickReplyToAYesOrNoIsConfirmedAsWhatItMeant(t *testing.T) {
	p := start(t)
	p.keepToasts()
	for reply, told := range map[string]string{"Go ahead": "Answer saved", "Explain first": "Saved as a no"} {
		w := p.create(client.Question{Prompt: client.Prompt{Question: "Ship it?", YesNo: true}})
		p.visit("/")
		p.showing(w)
		p.press(reply)
		p.UntilText("“go ahead”")
		p.Click(".send")
		p.UntilText(told)
		if got := p.result(w); got["approved"] != (reply == "Go ahead") {
			t.Errorf("%s gave %v", reply, got)
		}
	}
}

func TestAThreadHasItsTitleAndARoundSaysWhatFollows(t *testing.T) {
	axe, p := axeSource(t), start(t)
	p.beforeLoad(axe + `;window.sounds = 0; OscillatorNode.prototype.stop = () => { sounds++ }`)
	agent := p.home.Agent(harness.HTTP)
	started := strings.Fields(agent.Call("start_intensive_chat", harness.Args{"sessionTitle": "Project set-up"}).Text)
	ask := func(question string) (*harness.Call, client.Wait) {
		call := agent.Start("ask_intensive_chat", harness.Args{"sessionId": started[len(started)-1], "question": question})
		return call, p.home.AwaitOpen(1)[0]
	}
	call, first := ask("What is it called?")
	p.home.Respond(first.ID, "Lantern")
	call.Result()
	call, second := ask("Which licence?")
	p.home.Expect(200, "POST /api/waits/"+second.ID+"/freeze", "")
	p.visit("/")
	p.showing(second)
	p.check(`[".row", ".reading .thread", ".side header:has(a) h2"].every((s) => document.querySelector(s).innerText.includes("Project set-up"))`)
	p.UntilText("Lantern")
	p.auditBothSizes("thread")
	p.press("Timeline")
	p.count(".timeline .card li", 2)
	p.audit("thread-timeline")
	p.home.Respond(second.ID, "MIT")
	call.Result()

	// A question that takes the place of one left between rounds is quiet.
	round := func(question string, seconds int64) client.Wait {
		return p.create(client.Question{
			Prompt: client.Prompt{Question: question}, Origin: client.Origin{SessionID: "s-loop"}, Overtime: true, TimeoutSeconds: &seconds,
		})
	}
	p.visit("/?wait=" + round("Anything else?", 1).ID)
	p.UntilText("The agent was asked to call again")
	p.Click("h1")
	next := round("Anything more?", 240)
	p.Click("a[href$=" + next.ID + "]")
	p.showing(next)
	p.UntilText("the question stays open")
	p.check("sounds === 0")
	p.Viewport(390, 844)
	p.Screenshot("console-phone-round")
	p.ask("Hear this one?")
	p.Until("sounds > 0")
}
