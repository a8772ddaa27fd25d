package operations

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/api"
	"github.com/askbridge/askbridge/web/rest"
)

// apiRoutes returns the routes from every method of web/api that lists some.
func apiRoutes() (routes []rest.Route) {
	a := reflect.ValueOf(&api.API{})
	for i := range a.NumMethod() {
		if list, ok := a.Method(i).Interface().(func() []rest.Route); ok {
			routes = append(routes, list()...)
		}
	}
	routes = append(routes, new(api.Keys).Routes()...)
	// A pattern with no method only refuses unknown routes.
	return slices.DeleteFunc(routes, func(r rest.Route) bool { return strings.HasPrefix(r.Pattern, "/") })
}

func TestEveryRouteIsDescribedWithItsRoles(t *testing.T) {
	t.Parallel()
	h := withKeys(harness.NewHome(t))
	h.Serve()
	c := newContract(h)
	keys := map[rest.Role]string{rest.Operator: operatorKey, rest.Viewer: viewerKey, rest.Agent: agentKey, rest.Nobody: "wrong"}
	allows := func(pattern string, role rest.Role) bool {
		return slices.Contains(c.routes[pattern].Operation.Extensions["x-roles"].([]any), any(role.String()))
	}
	for _, route := range apiRoutes() {
		if c.routes[route.Pattern] == nil {
			t.Errorf("%s is missing from web/openapi/paths.yaml", route.Pattern)
			continue
		}
		for _, role := range []rest.Role{rest.Operator, rest.Member, rest.Viewer, rest.Auditor, rest.Agent, rest.Nobody} {
			if allowed := route.Allow&role != 0; allowed != allows(route.Pattern, role) {
				t.Errorf("%s: x-roles is wrong about %s", route.Pattern, role)
			}
		}
	}

	manual, err := os.ReadFile(filepath.Join(harness.Root(), "docs", "rest.md"))
	harness.Must(t, err)
	for pattern := range c.routes {
		if !strings.Contains(string(manual), "`"+pattern+"`") {
			t.Errorf("%s is missing from docs/rest.md", pattern)
		}
		for role, key := range keys {
			if !allows(pattern, role) {
				c.call(401, strings.NewReplacer("{", "", "}", "").Replace(pattern), "", bearer(key)...)
			}
		}
	}
}

func TestRealRepliesFitTheDescription(t *testing.T) {
	t.Parallel()
	hook := webhooktest.Start(t, "standard", webhooktest.Secret)
	h := withKeys(harness.NewHome(t))
	h.Env = append(h.Env, "ASKBRIDGE_PUBLIC_URL=https://ask.example.com")
	h.Configure("[limits]", "open_waits_per_session = 1")
	h.Serve()
	c := newContract(h)
	c.call(200, "POST /api/channels", `{"name": "ops", "keys": `+hookKeys(hook)+"}")
	version := c.call(200, "GET /api/channels/ops", "").JSON["version"].(string)
	c.call(200, "PATCH /api/channels/ops", `{"version": "`+version+`", "keys": {"reminders": 1}}`)
	c.call(409, "PATCH /api/channels/ops", `{"version": "`+version+`", "keys": {"reminders": 2}}`)
	c.call(200, "PUT /api/channels/ops", hookKeys(hook))
	c.call(200, "POST /api/channels/ops/test", "")
	c.call(200, "POST /api/settings", `{"defaultTimeoutSeconds": 900, "timeoutEnabled": true, "resubmitSeconds": 60, "colour": 1}`)
	c.call(200, "POST /api/away", `{"away": true}`)
	c.call(201, "POST /api/notifications", `{"message": "Deployed", "title": "CI", "project": "shop"}`)

	followOneWait(c)
	endWaitsInOtherWays(c, hook)
	messageAnAgent(c)
	grantAndRevoke(c)
	manageKeys(c)
	managePeople(c)
	coverAndHandOver(c)

	for _, path := range strings.Fields(`/api/history?limit=5&q=a&resolution=message /api/history?session=run-1&exactTotal=false /api/history /api/history/timeline?sessionId=run-1
		/api/sessions /api/events?type=wait_created /api/events /api/events/export?type=wait_created /api/stream /api/presence?sessionId=run-1 /api/settings
		/api/settings/timeouts /api/channels /api/channel-types /healthz /metrics /api/system/metrics /api/public-config
		/api/away /api/auth-check /api/server /api/openapi.json`) {
		c.call(200, "GET "+path, "")
	}
	backup := c.call(200, "GET /api/export?since=2020-01-01T00:00:00Z&secrets=true", "").Body
	c.call(200, "POST /api/import", backup+"not JSON\n", "Content-Type", "application/x-ndjson")
	c.call(400, "GET /api/export?since=yesterday", "")
	c.call(403, "GET /api/waits", "", "Origin", "https://elsewhere.example")
	c.call(200, "DELETE /api/channels/ops", "")
	c.call(200, "POST /api/server/stop", "")

	for pattern := range c.routes {
		if !c.succeeded[pattern] {
			t.Errorf("this test never sees %s succeed; add a call", pattern)
		}
	}
}

func grantAndRevoke(c *contract) {
	const permission = `{"question": "ls", "yesNo": true, "permission": true, "scope": {"command": "ls", "dir": "/src"}, "conversation": "granted"}`
	id := field(c.T, c.call(201, "POST /api/waits", permission), "wait", "id")
	c.call(200, "POST /api/waits/"+id+"/respond", `{"forSession": true}`)
	c.call(201, "POST /api/waits", permission)
	c.call(200, "GET /api/grants", "")
	c.call(200, "POST /api/grants/"+id+"/revoke", "")
}

func managePeople(c *contract) {
	bot := telegramtest.Start(c.T)
	c.call(200, "PUT /api/channels/bot", fmt.Sprintf(`{"type": "telegram", "token": %q, "api_url": %q, "chat_id": 1001}`, telegramtest.Token, bot.URL))
	c.call(201, "POST /api/people", `{"name": "ann", "role": "operator", "chat": "bot"}`)
	c.call(201, "POST /api/people", `{"name": "bob"}`)
	c.call(200, "PATCH /api/people/bob", `{"quietHours": "22:00-07:00", "timeZone": "UTC", "cover": "ann", "coverAfter": "5m"}`)
	c.call(201, "POST /api/people/bob/pairing", "")
	c.call(200, "GET /api/people", "")
	c.call(200, "DELETE /api/people/bob", "")
	c.call(409, "POST /api/people", `{"name": "bob"}`)
}

// coverAndHandOver needs the person that managePeople leaves.
func coverAndHandOver(c *contract) {
	c.call(201, "POST /api/people", `{"name": "cy"}`)
	c.call(200, "PATCH /api/people/cy", `{"cover": "ann", "coverAfter": "5m"}`)
	c.call(200, "POST /api/cover", `{"on": true, "person": "cy"}`)
	c.call(200, "GET /api/cover?person=cy", "")
	c.call(200, "GET /api/away?person=cy", "")
	wait := "/api/waits/" + field(c.T, c.call(201, "POST /api/waits", `{"question": "Who takes this?"}`), "wait", "id")
	c.call(200, "GET "+wait+"/colleagues", "")
	c.call(403, "POST "+wait+"/hand-over", `{"to": "cy"}`)
	c.call(200, "POST "+wait+"/hand-over", `{"to": "ann"}`)
	c.call(200, "GET "+wait, "")
}

func manageKeys(c *contract) {
	c.call(201, "POST /api/keys", `{"name": "ci", "project": "shop"}`)
	code := c.call(201, "POST /api/invites", `{"expiresInSeconds": 600}`).JSON["code"]
	c.call(200, "POST /api/join", fmt.Sprintf(`{"code": %q, "keyHash": "%064d", "host": "box"}`, code, 0))
	c.call(200, "GET /api/keys", "")
	c.call(200, "DELETE /api/keys/ci", "")
	c.call(404, "DELETE /api/keys/ci", "")
}

func followOneWait(c *contract) {
	thread := field(c.T, c.call(201, "POST /api/threads", `{"title": "Checkout", "project": "shop"}`), "thread", "id")
	question := fmt.Sprintf(`{"question": "Which?", "context": "A *choice*", "options": ["A", "B"], "multiple": true, "recommended": ["A"],
		"header": "Layout", "placeholder": "Why?", "labels": {"round": "1"}, "thread": {"id": %q}, "sessionId": "run-1", "agentName": "ci",
		"client": "curl", "project": "shop", "branch": "main", "host": "box", "dir": "/src", "key": "k", "timeoutSeconds": 600}`, thread)
	wait := "/api/waits/" + field(c.T, c.call(201, "POST /api/waits", question), "wait", "id")
	c.call(200, "POST /api/waits", question)
	c.call(409, "POST /api/waits", `{"question": "Another?", "sessionId": "run-1"}`)
	c.call(400, "POST /api/waits", `{"question": " "}`)
	c.call(200, "POST /api/sessions/name", `{"sessionId": "run-1", "name": "Nightly"}`)
	c.call(200, "POST "+wait+"/extend", `{"seconds": 60}`)
	c.call(200, "POST "+wait+"/freeze", "")
	for _, path := range []string{"/api/waits", wait, wait + "/result", "/api/sessions", "/api/threads/" + thread} {
		c.call(200, "GET "+path, "")
	}
	c.call(200, "POST "+wait+"/unfreeze", "")
	c.call(200, "POST "+wait+"/deliveries/ops/retry", "")

	body, header := imageAnswer(c.T)
	c.call(200, "POST "+wait+"/respond", body, header...)
	c.call(404, "POST "+wait+"/respond", `{"message": "Too late"}`)
	result := c.call(200, "GET "+wait+"/result?sessionId=run-1&call=c1&wait=5", "")
	c.call(200, "GET "+wait+"/images/"+field(c.T, result, "images", "id"), "")
	c.call(200, "GET "+wait+"/files/"+field(c.T, result, "images", "id"), "")
	c.call(200, "POST "+wait+"/abandon", `{"call": "c1"}`)
	c.call(200, "DELETE /api/threads/"+thread, "")
}

func endWaitsInOtherWays(c *contract, hook *webhooktest.Receiver) {
	ask := func(body string) string { return field(c.T, c.call(201, "POST /api/waits", body), "wait", "id") }
	id := ask(`{"question": "Ship?", "yesNo": true}`)
	link := "/r/" + filepath.Base(event(hook, id, "wait.created").Data["replyUrl"].(string))
	c.call(200, "GET "+link, "")
	c.call(404, "GET "+link+"x", "")
	c.call(200, "POST "+link, `{"options": ["Yes"], "message": "Carefully"}`)

	body, header := imageAnswer(c.T)
	created := c.call(201, "POST /api/waits", strings.Replace(body, `name="message"`, `name="question"`, 1), header...)
	link = "/r/" + filepath.Base(event(hook, field(c.T, created, "wait", "id"), "wait.created").Data["replyUrl"].(string))
	c.call(200, "GET "+link+"/files/"+field(c.T, created, "wait", "attachments", "id"), "")
	c.call(200, "GET /api/waits/"+id+"/result", "")

	c.call(200, "POST /api/waits/"+ask(`{"question": "Never mind?"}`)+"/cancel", "")
	ask(`{"question": "Nor this?"}`)
	c.call(200, "POST /api/waits/cancel-all", "")

	// The answer is there already, so the blocking call attaches and returns.
	c.Respond(ask(`{"context": "Blocked?", "key": "blocking"}`), "No")
	c.call(200, "POST /api/waits/create-and-wait", `{"context": "Blocked?", "key": "blocking"}`)
}

func messageAnAgent(c *contract) {
	const own = `{"conversation": "c1", `
	agent := "/api/agents/" + field(c.T, c.call(200, "POST /api/agent/report", own+`"client": "codex", "state": "working", "task": "Tidy up"}`), "agent", "id")
	wait := field(c.T, c.call(201, "POST /api/waits", own+`"question": "Which?"}`), "wait", "id")
	c.call(200, "POST /api/waits/"+wait+"/respond", `{"message": "A"}`)
	c.call(200, "POST "+agent+"/name", `{"name": "tidy"}`)
	c.call(201, "POST "+agent+"/messages", fmt.Sprintf(`{"message": "B", "about": %q, "correction": true, "key": "k"}`, wait))
	c.call(201, "POST "+agent+"/interrupt", "")
	c.call(404, "POST /api/agents/nobody/interrupt", "")
	c.call(200, "GET /api/waits/"+wait+"/result?messages=end&conversation=c1", "")
	c.call(200, "POST /api/agent/messages/peek", own+`"waitSeconds": 5}`)
	taken := field(c.T, c.call(200, "POST /api/agent/messages/take", own+`"claim": "1"}`), "messages", "id")
	c.call(200, "POST /api/agent/messages/settle", own+fmt.Sprintf(`"state": "undeliverable", "reason": "no room", "ids": [%q]}`, taken))
	body, header := imageAnswer(c.T)
	c.call(200, "GET "+field(c.T, c.call(201, "POST "+agent+"/messages", body, header...), "message", "files", "url"), "")
	for _, path := range []string{"/api/agents", agent, agent + "/messages"} {
		c.call(200, "GET "+path, "")
	}
}
