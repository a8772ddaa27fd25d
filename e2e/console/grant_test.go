package console

import (
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestAllowForThisSession(t *testing.T) {
	p := start(t)
	p.visit("/")
	w := p.create(client.Question{
		Prompt: client.Prompt{Question: "npm test", YesNo: true, Permission: true, Scope: client.Scope{Command: "npm test", Dir: "/shop"}},
		Origin: client.Origin{Conversation: "one"},
	})
	p.showing(w)
	p.UntilText("covers only exactly npm test in /shop")
	p.press("Allow for this session")
	if got := p.result(w); got["approved"] != true {
		t.Fatalf("the result is %v", got)
	}
	harness.Contains(t, p.home.Expect(200, "GET /api/grants", "").Body, w.ID)
}
