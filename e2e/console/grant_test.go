package console

import (
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestAllowForThisSession(t *testing.T) {
	axe, p := axeSource(t), start(t)
	p.beforeLoad(axe)
	p.visit("/")
	command := "npm test" + strings.Repeat(" cart", 50)
	w := p.create(client.Question{
		Prompt: client.Prompt{Question: command, YesNo: true, Permission: true, Scope: client.Scope{Command: command, Dir: "/shop"}},
		Origin: client.Origin{Conversation: "one"},
	})
	p.showing(w)
	p.UntilText("covers only this exact command, in /shop")
	p.press("Allow for this session")
	if got := p.result(w); got["approved"] != true {
		t.Fatalf("the result is %v", got)
	}
	harness.Contains(t, p.home.Expect(200, "GET /api/grants", "").Body, w.ID)

	t.Log("Only its own agent lists it, and there it can be revoked.")
	other, own := p.hooked("other", "Write the notes"), p.hooked("one", "Fix the tests")
	p.visit("/?view=agents")
	own.open()
	p.has(".grants li")
	p.check(`/npm test[^]*\/shop/.test(document.querySelector(".grants").innerText)`)
	p.auditBothSizes("grants")
	p.visit("/?view=agents")
	other.open()
	p.UntilText("Write the notes")
	p.count(".grants li", 0)
	own.open()
	p.press("Revoke")
	p.count(".grants li", 0)
	harness.Contains(t, p.home.Expect(200, "GET /api/grants", "").Body, `"grants":[]`)
}
