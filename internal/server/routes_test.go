package server_test

import (
	"bufio"
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

// call is a request, and what each role gets for it. A role that it does not name must get 401.
type call struct {
	// request and body may name Alice's things, such as $wait: see team.fill.
	request, body string
	// ok get a status below 400, or else exactly status. missing get 404, and refused 403 or 400.
	ok, missing, refused role
	status               int
	// shows get some of what Alice wrote, which proves that there was something to hide from the rest.
	shows role
	// isLog is set for the event log, all of which the auditor may read.
	isLog bool
	// usesUp is set when the call closes or removes something, which must then be made again.
	usesUp bool
	// untried may make the call, but it would stop the server, reach outside it, or change a wait by reading it.
	untried role
}

const (
	// hers may change Alice's things, and seeHers may read them.
	hers    = owner | operator
	seeHers = hers | viewer
	// notHers are the people who may not.
	notHers = stranger | approver
)

// allCalls has at least one row for every route.
func allCalls() []call {
	read := func(request string) call {
		return call{request: request, ok: seeHers | ownAgent, shows: seeHers | ownAgent, missing: notHers | otherAgent}
	}
	list := func(request string, ok role) call {
		return call{request: request, ok: ok, shows: ok & (seeHers | ownAgent)}
	}
	change := func(request, body string) call {
		return call{request: request, body: body, ok: hers, missing: notHers}
	}
	finish := func(request, body string) call {
		return call{request: request, body: body, ok: hers, missing: notHers, usesUp: true}
	}
	operators := func(request, body string, status int) call {
		return call{request: request, body: body, ok: operator, status: status}
	}
	const answer, initialize = `{"message": "Yes"}`, `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}}`
	return []call{
		// Asking. Others use the names of Alice's session and conversation, which give them nothing of hers.
		{request: "POST /api/waits", body: `{` + origin + `, "question": "Mine?"}`, ok: askers},
		{request: "POST /api/waits/create-and-wait", body: `{"sessionId": " "}`, ok: askers, status: 400},
		{request: "GET /api/waits/$closed/result?sessionId=other&collectWithin=0", ok: seeHers | ownAgent, shows: seeHers | ownAgent, missing: notHers | otherAgent},
		{request: "GET /api/waits/$ruled/result?sessionId=run&messages=note&conversation=chat", ok: seeHers | approver, missing: stranger | otherAgent, untried: ownAgent},
		{request: "POST /api/waits/$wait/abandon", body: `{"call": "c"}`, ok: ownAgent, missing: people | otherAgent},
		{request: "GET /api/presence?sessionId=idle", ok: askers},
		{request: "POST /api/notifications", body: `{"message": "Mine"}`, ok: askers},
		{request: "POST /api/threads", body: `{"title": "Mine"}`, ok: askers},
		{request: "GET /api/threads/$thread", ok: ownAgent, shows: ownAgent, missing: people | otherAgent},
		{request: "DELETE /api/threads/$thread", ok: ownAgent, missing: people | otherAgent, usesUp: true},

		// Waits.
		list("GET /api/waits", readers|agents),
		read("GET /api/waits/$wait"),
		{request: "GET /api/waits/$ruled", ok: seeHers | ownAgent | approver, shows: approver, missing: stranger | otherAgent},
		{request: "GET /api/waits/$closed", missing: readers | agents},
		read("GET /api/waits/$wait/files/$file"),
		read("GET /api/waits/$wait/images/$file"),
		finish("POST /api/waits/$wait/respond", answer),
		{request: "POST /api/waits/$closed/respond", body: answer, missing: people},
		{request: "POST /api/waits/$ruled/respond", body: answer, ok: owner | approver, refused: operator, missing: stranger, usesUp: true},
		{request: "POST /api/waits/$wait/cancel", ok: hers | ownAgent, missing: notHers | otherAgent, usesUp: true},
		{request: "POST /api/waits/$wait/cancel?atDesk=allowed", ok: hers | ownAgent, missing: notHers | otherAgent, usesUp: true},
		{request: "POST /api/waits/cancel-all", ok: people, usesUp: true},
		change("POST /api/waits/$wait/extend", `{"seconds": 60}`),
		finish("POST /api/waits/$wait/freeze", ""),
		change("POST /api/waits/$wait/unfreeze", ""),
		change("POST /api/waits/$wait/deliveries/alice-phone/retry", ""),
		change("GET /api/waits/$wait/colleagues", ""),
		finish("POST /api/waits/$wait/hand-over", `{"to": "dave"}`),

		// Agents, messages and grants.
		list("GET /api/agents", readers),
		{request: "GET /api/agents/$agent", ok: seeHers, shows: seeHers, missing: notHers},
		{request: "GET /api/agents/$agent/messages", ok: seeHers, shows: seeHers, missing: notHers},
		read("GET /api/agents/$agent/messages/$message/files/$messageFile"),
		// The agent has asked under a rule, which the operator's key is not named in.
		{request: "POST /api/agents/$agent/messages", body: answer, ok: owner, refused: operator, missing: notHers},
		{request: "POST /api/agents/$agent/interrupt", ok: owner, refused: operator, missing: notHers},
		change("POST /api/agents/$agent/name", `{"name": "renamed"}`),
		list("GET /api/grants", readers),
		finish("POST /api/grants/$grant/revoke", ""),
		{request: "POST /api/agent/report", body: `{` + origin + `, "state": "working"}`, ok: askers},
		{request: "POST /api/agent/messages/peek", body: `{` + origin + `}`, ok: askers, shows: ownAgent},
		{request: "POST /api/agent/messages/take", body: `{` + origin + `, "claim": "c"}`, ok: askers, shows: ownAgent},
		{request: "POST /api/agent/messages/settle", body: `{` + origin + `, "state": "delivered", "claim": "c", "ids": ["$message"]}`, ok: askers},

		// History and the log.
		list("GET /api/history", readers),
		list("GET /api/history?q=canary", readers),
		list("GET /api/history?session=run&credential=agent/laptop&exactTotal=false", readers),
		list("GET /api/history/timeline?sessionId=run&credential=agent/laptop&limit=50", readers),
		list("GET /api/history/timeline?sessionId=run", readers),
		list("GET /api/sessions", readers),
		{request: "POST /api/sessions/name", body: `{"sessionId": "run", "credential": "agent/laptop", "name": "` + shared + ` too"}`, ok: hers, missing: stranger, refused: approver},
		{request: "POST /api/sessions/name", body: `{"sessionId": "unused", "name": "Mine"}`, ok: people},
		{request: "GET /api/events?limit=1000", ok: people | auditor, shows: hers | auditor, isLog: true},
		{request: "GET /api/events/export", ok: people | auditor, shows: hers | auditor, isLog: true},
		{request: "GET /api/stream", ok: readers},

		// Each person's own switches and keys.
		{request: "GET /api/away", ok: readers | agents},
		{request: "GET /api/away?person=alice", ok: seeHers | ownAgent, refused: notHers | otherAgent},
		{request: "POST /api/away", body: `{"away": true}`, ok: people},
		{request: "POST /api/away", body: `{"away": true, "person": "alice"}`, ok: hers, refused: notHers},
		{request: "GET /api/cover?person=alice", ok: hers | ownAgent, refused: notHers | otherAgent},
		{request: "POST /api/cover", body: `{"on": false, "person": "alice"}`, ok: hers, refused: notHers},
		{request: "GET /api/keys", ok: people},
		{request: "POST /api/keys", body: `{"name": "$key-2", "owner": "alice"}`, ok: hers, refused: notHers, usesUp: true},
		finish("DELETE /api/keys/$key", ""),
		{request: "POST /api/invites", body: `{"owner": "alice"}`, ok: hers, refused: notHers},
		{request: "POST /api/join", body: `{}`, ok: everyone, status: 400},

		// People.
		{request: "GET /api/people", ok: readers},
		{request: "PATCH /api/people/alice", body: `{"timeZone": "Asia/Tokyo"}`, ok: hers, refused: notHers},
		{request: "PATCH /api/people/bob", body: `{"role": "operator"}`, refused: people},
		operators("POST /api/people", `{}`, 400),
		operators("DELETE /api/people/alice", "", 400),
		operators("POST /api/people/alice/pairing", "", 400),

		// Channels and settings.
		{request: "GET /api/channels", ok: readers | agents},
		{request: "POST /api/channels/alice-phone/test", ok: hers, refused: notHers},
		{request: "GET /api/settings/timeouts", ok: readers | agents},
		operators("GET /api/settings", "", 0),
		operators("POST /api/settings", `{"resubmitSeconds": 60}`, 0),
		operators("GET /api/channel-types", "", 0),
		operators("POST /api/channels", `{}`, 400),
		operators("GET /api/channels/alice-phone", "", 404),
		operators("PUT /api/channels/alice-phone", `{}`, 400),
		operators("PATCH /api/channels/alice-phone", `{}`, 404),
		operators("DELETE /api/channels/alice-phone", "", 400),
		operators("POST /api/channels/alice-phone/check", `{}`, 0),
		operators("POST /api/channels/alice-phone/pairing", `{"x": 1}`, 400),
		operators("POST /api/pairings/none/poll", "", 404),
		operators("GET /api/pairings/none/qr.png", "", 404),
		operators("DELETE /api/pairings/none", "", 404),
		operators("GET /api/setup/slack-manifest", "", 0),
		operators("POST /api/setup/webhook-secret", "", 0),
		{request: "GET /api/auto-configure-status", untried: operator},
		{request: "POST /api/auto-configure", untried: operator},
		{request: "POST /api/auto-unconfigure", untried: operator},

		// The server.
		{request: "GET /healthz", ok: everyone},
		{request: "GET /api/public-config", ok: everyone},
		{request: "GET /api/openapi.json", ok: everyone},
		{request: "GET /api/auth-check", ok: anyKey},
		{request: "GET /api/server", ok: anyKey},
		{request: "GET /api/no-such-route", missing: anyKey},
		{request: "GET /metrics", ok: operator | viewer},
		{request: "GET /api/system/metrics", ok: operator | viewer},
		list("GET /api/export", operator),
		operators("POST /api/import", "", 0),
		{request: "POST /api/server/stop", untried: operator},

		// The console.
		{request: "GET /", ok: everyone},
		{request: "GET /manifest.webmanifest", ok: everyone},
		{request: "GET /service-worker.js", ok: everyone},
		{request: "GET /assets/old/none.js", missing: everyone},
		{request: "GET /api/console/access", ok: everyone},
		{request: "POST /api/console/sign-in", body: `{"key": "$own"}`, ok: readers | auditor},
		{request: "GET /api/console/sign-in", ok: everyone},
		{request: "POST /api/console/sign-out", ok: everyone},
		list("GET /api/console/waits", readers),
		{request: "GET /api/console/waits/$wait", ok: seeHers, shows: seeHers, missing: notHers},
		{request: "GET /api/console/waits/$notification", ok: seeHers, shows: seeHers, missing: notHers},
		{request: "GET /api/console/waits/$ruled", ok: seeHers | approver, shows: approver, missing: stranger},
		list("GET /api/console/notifications?limit=1000", readers),
		{request: "GET /api/console/unread?after=0", ok: readers},
		{request: "POST /api/console/cancel", body: `{"ids": ["$wait"]}`, ok: people, usesUp: true},

		// Reply links go by their token alone, and no key stands in for it.
		{request: "GET /r/$wait.guess", missing: everyone},
		{request: "GET /r/$wait.guess/files/$file", missing: everyone},
		{request: "POST /r/$wait.guess", body: answer, missing: everyone},
		{request: "OPTIONS /r/$wait.guess", ok: everyone},

		// MCP. Its tools are in TestMCPToolsKeepToTheirKeysReach.
		{request: "POST /mcp", body: initialize, ok: askers},
		{request: "GET /sse", ok: askers},
		{request: "POST /sse?sessionId=none", body: initialize, missing: askers},

		// The tasks of ai-intervention-agent.
		list("GET /api/tasks", readers|agents),
		list("GET /api/tasks/export", readers),
		list("GET /api/tasks/export?format=markdown", readers),
		read("GET /api/tasks/$task"),
		read("GET /api/tasks/$wait"),
		{request: "POST /api/tasks", body: `{"task_id": "of-$role", "prompt": "Mine?"}`, ok: askers},
		finish("POST /api/tasks/$task/submit", `{"feedback_text": "Yes"}`),
		finish("POST /api/submit", `{"task_id": "$task", "feedback_text": "Yes"}`),
		{request: "POST /api/tasks/$task/activate", ok: hers, refused: notHers},
		change("POST /api/tasks/$task/extend", `{"seconds": 60}`),
		finish("POST /api/tasks/$task/freeze", ""),
		{request: "POST /api/tasks/$task/close", ok: hers | ownAgent, missing: notHers | otherAgent, usesUp: true},
		{request: "GET /api/health", ok: everyone},
		{request: "GET /api/system/health", ok: everyone},
	}
}

func TestEveryRouteWithEveryRole(t *testing.T) {
	t.Parallel()
	tm := startTeam(t)
	checkEveryRouteHasACall(t, tm)

	// To an outsider, each reply reads as it did before Alice had anything. That covers totals, and errors too.
	type asked struct {
		request string
		by      role
	}
	before := map[asked]string{}
	for _, c := range allCalls() {
		for _, r := range outsiders.each() {
			if c.reads() && !c.audits(r) {
				_, before[asked{c.request, r}] = tm.send(c, r)
			}
		}
	}
	tm.fill()
	state := tm.state()
	for _, c := range allCalls() {
		for _, r := range everyone.each() {
			if !c.reads() {
				continue
			}
			body := tm.try(c, r)
			if was, ok := before[asked{c.request, r}]; ok && was != body && withoutTimes(was) != withoutTimes(body) {
				t.Errorf("%s tells %s of Alice's work:\nbefore %.1500s\nafter  %.1500s", c.request, r, was, body)
			}
		}
	}
	tm.checkState("reading", state)

	// Whatever others do, and whoever is refused, nothing of hers changes.
	entitled := func(c call) role { return c.ok & (hers | ownAgent) }
	for _, c := range allCalls() {
		if !c.reads() {
			for _, r := range (everyone &^ entitled(c) &^ c.alsoChanges()).each() {
				tm.try(c, r)
			}
			state = tm.checkState(c.request, state)
		}
	}

	// Those who may, can.
	for _, c := range allCalls() {
		for _, r := range (entitled(c) | c.alsoChanges()).each() {
			if c.reads() {
				continue
			}
			if tm.try(c, r); c.usesUp {
				tm.renew(c.request + c.body)
			}
		}
	}
}

func (c call) reads() bool { return strings.HasPrefix(c.request, "GET ") }

func (c call) audits(r role) bool { return c.isLog && r == auditor }

// alsoChanges returns who else may change something of Alice's with the call.
func (c call) alsoChanges() role {
	switch c.request {
	case "POST /api/waits/$ruled/respond":
		return approver
	case "POST /api/waits/$closed/respond":
		return hers // A late answer is refused, but kept with the wait.
	default:
		return 0
	}
}

func checkEveryRouteHasACall(t *testing.T, tm *team) {
	mux, called := http.NewServeMux(), map[string]bool{}
	for _, route := range tm.routes {
		mux.Handle(route.Pattern, http.NotFoundHandler())
	}
	for _, c := range allCalls() {
		method, path, _ := strings.Cut(c.request, " ")
		_, pattern := mux.Handler(httptest.NewRequest(method, path, nil))
		called[pattern] = true
	}
	for _, route := range tm.routes {
		if !called[route.Pattern] {
			t.Errorf("%s has no row in allCalls(); add one that says who may call it", route.Pattern)
		}
	}
}

// checkState fails the test if Alice's things are no longer as they were, and returns how they are.
func (tm *team) checkState(after, was string) string {
	tm.T.Helper()
	now := tm.state()
	for line := range strings.Lines(now + "\n") {
		if !strings.Contains(was+"\n", line) {
			tm.T.Errorf("%s has changed this: %.3000s", after, line)
		}
	}
	if len(now) < len(was) {
		tm.T.Errorf("%s has removed something of Alice's", after)
	}
	return now
}

// try makes a call, and checks its status and what it shows.
func (tm *team) try(c call, r role) (body string) {
	tm.T.Helper()
	if c.untried&r != 0 {
		return ""
	}
	status, body := tm.send(c, r)
	var right bool
	switch {
	case c.ok&r != 0:
		right = status == c.status || c.status == 0 && status < http.StatusBadRequest
	case c.missing&r != 0:
		right = status == http.StatusNotFound
	case c.refused&r != 0:
		right = status == http.StatusForbidden || status == http.StatusBadRequest
	default:
		right = status == http.StatusUnauthorized && (r&members == 0 || strings.Contains(body, "operator"))
	}
	if !right {
		tm.T.Errorf("%s gives %s the status %d: %.300s", c.request, r, status, body)
	}
	if c.shows&r != 0 && !strings.Contains(body, "canary") {
		tm.T.Errorf("%s shows %s nothing of Alice's: %.300s", c.request, r, body)
	}
	if !c.audits(r) {
		tm.checkSecrets(r, c.request, body)
	}
	return body
}

// send makes a call. It reads only the first line of a stream.
func (tm *team) send(c call, r role) (status int, body string) {
	tm.T.Helper()
	own := strings.NewReplacer("$own", r.key(), "$role", r.String())
	var response *http.Response
	harness.Eventually(tm.T, "a health check that gives up on a slow store to pass", func() bool {
		response = tm.open(r, c.request, own.Replace(c.body)) //nolint:bodyclose // closed below
		return response.StatusCode != http.StatusServiceUnavailable || response.Body.Close() != nil
	})
	defer response.Body.Close()
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		line, err := bufio.NewReader(response.Body).ReadString('\n')
		harness.Must(tm.T, err)
		return response.StatusCode, line
	}
	data, err := io.ReadAll(response.Body)
	harness.Must(tm.T, err)
	return response.StatusCode, string(data)
}

// open sends "METHOD /path" with a role's key. header is a name and a value, or nothing.
func (tm *team) open(r role, route, body string, header ...string) *http.Response {
	tm.T.Helper()
	method, path, _ := strings.Cut(tm.expand(route), " ")
	request, err := http.NewRequestWithContext(tm.T.Context(), method, tm.URL+path, strings.NewReader(tm.expand(body)))
	harness.Must(tm.T, err)
	request.Header.Set("Authorization", "Bearer "+r.key())
	request.Header.Set("Content-Type", "application/json")
	if len(header) > 0 {
		request.Header.Set(header[0], header[1])
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	harness.Must(tm.T, err)
	return response
}

// expand fills in the ids of Alice's things. One that she has yet to make gets an id that nothing has.
func (tm *team) expand(text string) string {
	return os.Expand(text, func(name string) string { return cmp.Or(tm.ids[name], "none") })
}

// withoutTimes blanks out times, the nonce of a page, and the count of sessions, which has the walk's own streams.
func withoutTimes(body string) string { return times.ReplaceAllString(body, "") }

var times = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]+Z|\d{10,}(\.\d+)?|"uptime_seconds":[\d.e-]+|"activeSessions":\d+|nonce="[^"]*"`)
