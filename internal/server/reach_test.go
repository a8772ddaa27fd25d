package server_test

import (
	"bufio"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/askbridge/askbridge/internal/harness"
)

// follow opens a stream. until reads it up to the first line that has a text, and returns all that it has read.
func (tm *team) follow(r role, route string) (until func(text string) string) {
	response := tm.open(r, route, "", "Accept", "text/event-stream")
	tm.T.Cleanup(func() { _ = response.Body.Close() })
	lines, read := bufio.NewReader(response.Body), ""
	until = func(text string) string {
		tm.T.Helper()
		giveUp := time.AfterFunc(time.Minute, func() { _ = response.Body.Close() })
		defer giveUp.Stop()
		for !strings.Contains(read, text) {
			line, err := lines.ReadString('\n')
			if read += line; err != nil {
				tm.T.Fatalf("%s ended before it showed %q to %s: %v\n%s", route, text, r, err, read)
			}
		}
		return read
	}
	until(":connected")
	return until
}

func TestStreamsCarryOnlyWhatIsInReach(t *testing.T) {
	t.Parallel()
	tm := startTeam(t)
	type stream struct {
		route string
		by    role
	}
	streams := map[stream]func(string) string{}
	follow := func(route string, roles role) {
		for _, r := range roles.each() {
			streams[stream{route, r}] = tm.follow(r, route)
		}
	}
	follow("GET /api/stream", readers)
	follow("GET /api/events", people)
	tm.fill()
	tm.follow(ownAgent, "GET /api/presence?sessionId=run")
	for r, sessions := range map[role]any{nobody: nil, auditor: nil, stranger: 0.0, otherAgent: 0.0, owner: 1.0, operator: 1.0} {
		harness.Eventually(t, fmt.Sprintf("/healthz to tell %s of %v sessions", r, sessions), func() bool {
			return tm.as(r).Request("GET /healthz", "").JSON["activeSessions"] == sessions
		})
	}
	tm.post(owner, "/api/away", `{"away": true}`, false)
	// The common pool concerns everyone, so this is the last thing in each stream.
	common := tm.post(operator, "/api/waits", `{"question": "Anyone?"}`, false, "wait", "id")
	follow("GET /api/events?last_event_id=1", people)

	for s, until := range streams {
		shown := until(common)
		tm.checkSecrets(s.by, s.route, shown)
		switch {
		case s.by&seeHers != 0:
			harness.Contains(t, shown, tm.ids["wait"], tm.ids["ruled"])
		case s.by == approver:
			harness.Contains(t, shown, tm.ids["ruled"])
		case strings.Count(shown, "event: wait")+strings.Count(shown, "event: task") != 1 || strings.Contains(shown, "alice") ||
			strings.Contains(s.route, "events") && !strings.Contains(shown, `"total":1}`):
			t.Errorf("%s tells the stranger of more than the common wait:\n%s", s.route, shown)
		}
	}
	// A person's other devices must hear of their own changes.
	streams[stream{"GET /api/stream", owner}](`"group":"session-names"`)
}

func TestMCPToolsKeepToTheirKeysReach(t *testing.T) {
	t.Parallel()
	tm := startTeam(t)
	tm.fill()
	state := tm.state()
	connect := func(r role) *harness.Agent {
		return tm.as(r).Connect(harness.Connection{Transport: harness.HTTP, Query: "session=run&tools=ask,feedback"})
	}
	for _, r := range (notHers | otherAgent).each() {
		agent := connect(r)
		for _, tool := range []string{"resume_wait", "cancel_wait"} {
			unknown := agent.Call(tool, harness.Args{"wait_id": "none"}).Text
			for _, name := range []string{"wait", "closed"} {
				if got := agent.Call(tool, harness.Args{"wait_id": tm.ids[name]}).Text; strings.ReplaceAll(got, tm.ids[name], "none") != unknown {
					t.Errorf("%s of $%s gives %s %q, and of no wait %q", tool, name, r, got, unknown)
				}
			}
		}
		// A result would bring the messages that wait for its agent.
		tm.checkSecrets(r, "notify_human", agent.Call("notify_human", harness.Args{"message": "Mine"}).Text)
		info, err := agent.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "aiia://server/info"})
		if err != nil || len(info.Contents) == 0 {
			t.Fatalf("read the server's info: %v", err)
		}
		harness.Contains(t, info.Contents[0].Text, map[bool]string{true: `"pending":1`, false: `"pending":0`}[r == approver], `"interactive_feedback":null`)
	}
	tm.checkState("MCP", state)

	harness.Contains(t, connect(owner).Call("cancel_wait", harness.Args{"wait_id": tm.ids["wait"]}).Text, "canceled")
}

func TestTwoOwnersMayUseOneTaskID(t *testing.T) {
	t.Parallel()
	tm := startTeam(t)
	const task = `{"task_id": "deploy", "prompt": "Deploy?"}`
	tm.as(ownAgent).Expect(http.StatusOK, "POST /api/tasks", task)
	tm.as(owner).Expect(http.StatusConflict, "POST /api/tasks", task)
	tm.as(otherAgent).Expect(http.StatusOK, "POST /api/tasks", task)

	// The operator sees both, and must not answer the wrong one.
	harness.Contains(t, tm.as(operator).Expect(http.StatusConflict, "POST /api/tasks/deploy/submit", `{"feedback_text": "Whose?"}`).Body, "ambiguous_task")
	tm.as(stranger).Expect(http.StatusOK, "POST /api/submit", `{"feedback_text": "From Bob"}`)
	harness.Contains(t, tm.as(otherAgent).Expect(http.StatusOK, "GET /api/tasks/deploy", "").Body, "From Bob")
	harness.Contains(t, tm.as(ownAgent).Expect(http.StatusOK, "GET /api/tasks/deploy", "").Body, `"status":"active"`)
}

func TestAnMCPSessionIsItsOwnersAlone(t *testing.T) {
	t.Parallel()
	tm := startTeam(t)
	agent := tm.as(ownAgent).Connect(harness.Connection{Transport: harness.OlderHTTP})
	call := agent.Ask(harness.Args{"question": "Pay?", "project": "payments"})
	wait := tm.as(approver).AwaitOpen(1)[0]
	const cancel = `{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 2}}`
	for _, method := range []string{"POST", "GET", "DELETE"} {
		tm.as(approver).Expect(http.StatusNotFound, method+" /mcp", cancel, "Mcp-Session-Id", wait.SessionID)
	}
	tm.as(approver).Respond(wait.ID, "Go on")
	call.Answered("Go on")
}

func TestAStreamEndsWhenItsReaderLosesTheirRole(t *testing.T) {
	t.Parallel()
	tm := startTeam(t)
	added := tm.as(operator).Expect(http.StatusCreated, "POST /api/people", `{"name": "frank", "role": "operator"}`)
	frank := tm.as(nobody)
	frank.Key = textAt(added, "welcome", "key")
	stream := frank.Stream()
	ask := func(question string) string {
		return tm.post(ownAgent, "/api/waits", `{"question": "`+question+`"}`, false, "wait", "id")
	}
	stream.Await(ask("Before?"))

	tm.as(operator).Expect(http.StatusOK, "PATCH /api/people/frank", `{"role": "member"}`)
	if stream.Find(ask("After?")) != "" {
		t.Errorf("a former operator is still sent Alice's waits:\n%s", stream)
	}
}
