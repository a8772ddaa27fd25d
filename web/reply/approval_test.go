package reply

import (
	"net/http"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
)

func TestPageShowsTheWholeCommandAndAllows(t *testing.T) {
	f := start(t)
	command := strings.Repeat("echo all is well here\n", 240) + "rm -rf ./data"
	id, link := f.ask(bridge.Question{Text: "Run this?", Context: "```\n" + command + "\n```", YesNo: true, Permission: true})
	f.get(link).has(http.StatusOK, command, "Allow", "Deny", "denies with that reason")
	f.do(http.MethodGet, link, nil, "Accept-Language", "zh").has(http.StatusOK, "允许", "拒绝")
	f.submit(link, bridge.Answer{Selected: []string{bridge.Yes}})
	if !f.wait(id).Approved() {
		t.Error("Allow did not approve")
	}
}

func TestPageShowsANoWithNoTick(t *testing.T) {
	f := start(t)
	_, link := f.ask(bridge.Question{Text: "Ship it?", Options: []string{"Yes", "No"}})
	f.submit(link, bridge.Answer{Text: "not today"})
	f.get(link).has(http.StatusOK, `class="outcome denied"`, "No · ", "This counts as no.")
}

func TestEveryLinkOnlyReadsUnderARule(t *testing.T) {
	f := start(t)
	f.SetPolicy(bridge.Policy{Rules: []bridge.Rule{{Approvers: []string{"ada", "bob"}, Approvals: 2}}})
	id, link := f.ask(bridge.Question{Text: "Ship it?", YesNo: true})
	_, _, err := f.Answer(t.Context(), id, bridge.Answer{Text: "yes"}, bridge.Actor{Person: "bob", Via: "console"})
	must(t, err)

	f.get(link).has(http.StatusOK, "Only ada, bob may answer", "1 of 2 (bob)").lacks("<form")
	f.postJSON(link, `{"message": "no"}`).has(http.StatusForbidden, "read-only-link")
	if !f.wait(id).Open() {
		t.Error("the link closed the wait")
	}
}
