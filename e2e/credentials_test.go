package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestAddingKeysStrandsNoWaitingAgent(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		config string
		// restartWith is for a server whose key is in its own environment, where no agent can read it.
		restartWith string
		asksAgain   bool
	}{
		"every key in the file":       {keys, "", true},
		"only agent_key in the file":  {"agent_key = '" + agentKey + "'", "ASKBRIDGE_API_KEY=" + operatorKey, true},
		"no key that the agent reads": {"", "ASKBRIDGE_API_KEY=" + operatorKey, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := harness.NewHome(t)
			server := h.Serve()
			agent := h.Connect(harness.Connection{Transport: harness.Stdio, Flags: []string{"--call-limit", "200ms"}})
			agent.Call("ask_human", harness.Args{"question": "Which region?"})
			script := h.Start("ask", "Which zone?")
			waits := h.AwaitOpen(2)

			if h.Key = operatorKey; c.restartWith == "" {
				h.Configure(c.config)
				server.Stderr.Await("the edited config is in force")
			} else {
				server.Interrupt().Exits(0)
				h.Configure(c.config)
				h.Env = append(h.Env, c.restartWith)
				h.Serve()
			}
			h.Respond(waits[0].ID, "Europe")
			h.Respond(waits[1].ID, "North")
			agent.Start("resume_wait", harness.Args{"wait_id": waits[0].ID}).Answered("Europe")
			equal(t, script.Exits(0).Stdout.String(), "North\n")
			equal(t, strings.Count(h.Expect(200, "GET /api/history", "").Body, `"collectedAt"`), 2)
			if next := agent.Call("ask_human", harness.Args{"question": "And then?"}); c.asksAgain {
				h.AwaitOpen(1)
			} else {
				harness.Contains(t, next.String(), "this needs a key")
			}
		})
	}
}

func TestOnlyAWaitFromBeforeTheKeysIsOpenToItsOldAsker(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	server := h.Serve()
	before := "/api/waits/" + h.Create(client.Prompt{Question: "Before?"}).ID
	h.Configure(keys)
	server.Stderr.Await("the edited config is in force")
	h.Key = operatorKey
	after, noKey := "/api/waits/"+h.Create(client.Prompt{Question: "After?"}).ID, []string{"Authorization", ""}

	h.Expect(200, "GET "+before+"/result", "", noKey...)
	h.Expect(401, "GET "+before+"/result", "", append(noKey, "X-Forwarded-For", "192.0.2.7")...)
	h.Expect(401, "POST "+before+"/respond", `{"message": "yes"}`, noKey...)
	h.Expect(401, "GET "+after+"/result", "", noKey...)
	h.Expect(404, "GET "+after+"/result", "", as(agentKey)...)
	equal[any](t, h.Expect(200, "GET /api/waits", "", as(agentKey)...).JSON["count"], 0.0)
	h.Expect(200, "POST "+before+"/cancel", "", as(agentKey)...)
}

func TestTwoCredentialsWithOneSessionIDStayApart(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		h.Configure(keys)
		h.Key = operatorKey
		h.Serve()
		ask := func(key, question string) string {
			body := fmt.Sprintf(`{"question": %q, "sessionId": "ci"}`, question)
			return h.Expect(201, "POST /api/waits", body, as(key)...).JSON["wait"].(harness.Args)["id"].(string)
		}
		h.Respond(ask(operatorKey, "Ours 1"), "ok")
		h.Respond(ask(operatorKey, "Ours 2"), "ok")
		h.Respond(ask(agentKey, "Theirs 1"), "ok")
		open := ask(agentKey, "Theirs 2")
		h.Expect(200, "POST /api/sessions/name", `{"sessionId": "ci", "credential": "operator", "name": "Release"}`)

		list := func(path, member string, fields ...string) string {
			var values []string
			for _, item := range h.Expect(200, "GET "+path, "").JSON[member].([]any) {
				for _, field := range fields {
					values = append(values, fmt.Sprint(item.(harness.Args)[field]))
				}
			}
			return strings.Join(values, "|")
		}
		equal(t, list("/api/sessions", "sessions", "credential", "interactionCount", "status", "name"), "agent|2|pending||operator|2|message|Release")
		equal(t, list("/api/history/timeline?sessionId=ci&credential=operator", "timeline", "question"), "Ours 1|Ours 2")
		equal(t, list("/api/history/timeline?sessionId=ci", "timeline", "question", "credential"), "Theirs 1|agent")
		equal(t, list("/api/history?sessionId=ci&credential=operator", "history", "question"), "Ours 2|Ours 1")
		equal(t, list("/api/console/waits/"+open, "earlier", "question"), "Theirs 1")

		h.Expect(200, "POST /api/sessions/name", `{"sessionId": "ci", "name": "Nightly"}`)
		equal(t, list("/api/sessions", "sessions", "name"), "Nightly|Release")
	})
}
