package tools_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestTurnResults(t *testing.T) {
	ready := args{"context": "Ready."}
	with := func(name string, value any) args { return args{"context": "Ready.", name: value} }
	bad := func(a args, want string) row {
		return row{name: want, args: a, want: "Invalid args: " + want, failed: true}
	}
	const timeoutRule = `"timeoutSeconds" must be a whole number from 10 to 3600`
	rows := []row{
		{name: "reply", args: ready, shown: &client.Prompt{Context: "Ready."}, seconds: 600, person: says("  go <on>\n"), want: "go <on>"},
		{name: "turn.wait", tool: "turn.wait", args: ready, person: says("a"), want: "a"},
		{name: "turn", tool: "turn", args: with("extra", 1), person: says("b"), want: "b"},
		{
			name:  "every argument",
			args:  args{"context": " Done. ", "question": " Next? ", "options": []string{" A ", "B"}, "timeoutSeconds": 10, "agentName": "ci"},
			shown: &client.Prompt{Context: "Done.", Question: "Next?", Options: []string{"A", "B"}}, seconds: 10, person: says("", "A"), want: "A",
		},
		{name: "option and text", args: with("options", []string{"A"}), person: says("slowly", "A"), want: "A\n\nslowly"},
		{name: "image", args: ready, person: sendsPicture("look"), want: "look", blocks: "text image"},
		{name: "longest context", args: args{"context": strings.Repeat("😀", 50_000)}, person: says("ok"), want: "ok"},
		{name: "cancel", args: ready, person: cancels, want: "[canceled] The operator canceled this wait in the console."},
		{name: "unknown tool", tool: "turn.later", args: ready, want: "Unknown tool: turn.later", failed: true},
		bad(args{}, `"context" must be a string that is not blank`),
		bad(args{"context": " \n"}, `"context" must be a string that is not blank`),
		bad(args{"context": 5}, `"context" must be a string`),
		bad(args{"context": strings.Repeat("😀", 50_001)}, `"context" must be at most 100000 characters`),
		bad(with("question", 5), `"question" must be a string`),
		bad(with("question", nil), `"question" must be left out rather than null`),
		bad(with("options", "A"), `"options" must be an array in which each item is a string`),
		bad(with("options", slices.Repeat([]string{"A"}, 11)), `"options" must have at most 10 items`),
		bad(with("options", []string{" "}), `"options" must each be 1 to 200 characters`),
		bad(with("options", []string{strings.Repeat("x", 201)}), `"options" must each be 1 to 200 characters`),
		bad(with("timeoutSeconds", 0), timeoutRule),
		bad(with("timeoutSeconds", 9), timeoutRule),
		bad(with("timeoutSeconds", 3601), timeoutRule),
		bad(with("timeoutSeconds", 10.5), timeoutRule),
		bad(with("timeoutSeconds", "soon"), `"timeoutSeconds" must be a number`),
		bad(with("yesNo", true), `"yesNo" is not an argument here, and the question would differ without it; the arguments are context, question, options, timeoutSeconds, agentName`),
		bad(with("agentName", strings.Repeat("x", 101)), `"agentName" must be at most 100 characters`),
	}
	eachTransport(t, "", func(h *harness.Home, connect func(flags, query string) *harness.Agent) {
		check(h, connect("", ""), "turn_wait", rows)
	})
}

func TestTurnFollowsTheConfigAndTheStoredSettings(t *testing.T) {
	eachTransport(t, "[waits]\ntimeout = \"1h\"\n[limits]\nquestion_chars = 500000", func(h *harness.Home, connect func(flags, query string) *harness.Agent) {
		a, long := connect("", ""), strings.Repeat("长", 500_000)
		check(h, a, "turn_wait", []row{
			{name: "raised limit", args: args{"context": long}, person: says("ok"), want: "ok"},
			{name: "past it", args: args{"context": long + "!"}, want: `Invalid args: "context" must be at most 500000 characters`, failed: true},
		})
		for _, c := range []struct {
			settings     string
			asked, given int64
		}{
			{`{"timeoutEnabled": true, "defaultTimeoutSeconds": 77}`, 0, 77},
			{`{}`, 20, 20},
			{`{"timeoutEnabled": false}`, 20, 0},
			{`{"timeoutEnabled": true, "defaultTimeoutSeconds": 0}`, 0, 0},
			{`{}`, 20, 20},
		} {
			h.Expect(http.StatusOK, "POST /api/settings", c.settings)
			asked := args{"context": "Ready."}
			if c.asked > 0 {
				asked["timeoutSeconds"] = c.asked
			}
			check(h, a, "turn_wait", []row{{name: c.settings, args: asked, shown: &client.Prompt{Context: "Ready."}, seconds: c.given, person: says("ok"), want: "ok"}})

			replied := make(chan error)
			go func() {
				replied <- h.Client().Do(h.T.Context(), http.MethodPost, "/api/waits/create-and-wait", asked, nil)
			}()
			w := h.AwaitOpen(1)[0]
			equal(h.T, "create-and-wait with "+c.settings, seconds(w), c.given)
			h.Respond(w.ID, "ok")
			harness.Must(h.T, harness.Await(h.T, "the reply", replied))
		}
		harness.Contains(h.T, h.Expect(http.StatusBadRequest, "POST /api/waits/create-and-wait", `{"context": "`+long+`!"}`).Body, "at most 500000")
	})
}

func TestTurnTimesOutAfterTheConfiguredDefault(t *testing.T) {
	eachTransport(t, "[waits]\ntimeout = \"1s\"", func(h *harness.Home, connect func(flags, query string) *harness.Agent) {
		check(h, connect("", ""), "turn_wait", []row{{
			name: "timeout", args: args{"context": "Ready."},
			want: "[timeout] The operator did not reply before the deadline. Call turn.wait again when you are ready.",
		}})
	})
}

func TestEachToolSaysInItsOwnWayThatTooManyWaitsAreOpen(t *testing.T) {
	eachTransport(t, "[limits]\nopen_waits = 2\nopen_waits_per_session = 1", func(h *harness.Home, connect func(flags, query string) *harness.Agent) {
		a := connect("", "")
		busy := func(scope string, ids ...string) {
			r := a.Call("turn_wait", args{"context": "More."})
			equal(h.T, scope, r.Text, fmt.Sprintf("[busy] Too many waits are already open (%s limit %d). Active wait IDs: %s", scope, len(ids), strings.Join(ids, ", ")))
			equal(h.T, "isError", r.Raw.IsError, false)
		}
		first, second := h.Create(client.Prompt{Question: "One?"}), h.Create(client.Prompt{Question: "Two?"})
		busy("global", first.ID, second.ID)
		cancels(h, first.ID)
		cancels(h, second.ID)

		call := a.Start("turn_wait", args{"context": "Ready."})
		own := h.AwaitOpen(1)[0]
		busy("session", own.ID)
		equal(h.T, "feedback", a.Call("interactive_feedback", args{"message": "More?"}).Text, resubmit)
		const reason = "too many waits are open (session limit 1); answer or cancel some, or raise limits.open_waits_per_session"
		equal(h.T, "chat", a.Call("ask_intensive_chat", args{"sessionId": startChat(h, a), "question": "More?"}).Text, "Failed to ask question in session: "+reason)
		harness.Contains(h.T, a.Call("request_user_input", args{"projectName": "p", "message": "More?"}).Text, "not approval", reason)
		cancels(h, own.ID)
		call.Result()
	})
}

func TestTransportErrorsAreJSONRPC(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Configure(`api_key = "operator-secret"`, `viewer_key = "viewer-secret"`)
	h.Serve()
	for _, c := range []struct {
		route, key string
		status     int
	}{
		{"POST /mcp", "", 401}, {"GET /mcp", "wrong", 401}, {"POST /mcp", "viewer-secret", 401}, {"PUT /mcp", "operator-secret", 405},
	} {
		body := h.Expect(c.status, c.route, "{}", "X-Turn-Mcp-Api-Key", c.key).JSON
		refusal, _ := body["error"].(args)
		equal(t, c.route, body, args{"jsonrpc": "2.0", "id": nil, "error": args{"code": -32000.0, "message": refusal["message"]}})
	}
	equal(t, "a bad body", h.Expect(400, "POST /mcp", "{", "X-Turn-Mcp-Api-Key", "operator-secret").JSON["jsonrpc"], any("2.0"))
}
