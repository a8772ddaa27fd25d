package operations

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
)

const auditorKey = "auditor-key-0123456789abcdef"

// changes returns the log's changes, oldest first, each as one line.
func changes(h *harness.Home) (lines []string) {
	for line := range strings.Lines(h.Run(0, "audit", "--changes", "--json").Stdout.String()) {
		var e client.Event
		harness.Must(h.T, json.Unmarshal([]byte(line), &e))
		what, _ := json.Marshal(e.Data["changes"])
		lines = append([]string{fmt.Sprintf("%s %v by %v via %s %s", e.Type, e.Data["name"], e.Data["by"], e.Data["via"], strings.ReplaceAll(string(what), `"`, ""))}, lines...)
	}
	return lines
}

func TestChangesAreLoggedOnceAndWithNoSecret(t *testing.T) {
	t.Parallel()
	redis := queuetest.StartRedis(t)
	h, second, auditor := harness.NewRedisHome(t, redis), harness.NewRedisHome(t, redis), harness.NewHome(t)
	h.Key, auditor.Env = operatorKey, []string{"ASKBRIDGE_URL=" + h.URL, "ASKBRIDGE_AUDITOR_KEY=" + auditorKey}
	configure := func(text string) {
		for _, node := range []*harness.Home{h, second} {
			node.Configure("api_key = '"+operatorKey+"'", "auditor_key = '"+auditorKey+"'", text)
		}
	}
	seen := 0
	expect := func(want ...string) {
		t.Helper()
		all := changes(auditor)
		if got := strings.Join(all[min(seen, len(all)):], "\n"); got != strings.Join(want, "\n") {
			t.Fatalf("the new changes are\n%s\nwant\n%s", got, strings.Join(want, "\n"))
		}
		seen = len(all)
	}

	configure("[people.ann]\napi_key = 'secret-1'\n[people.bob]\napi_key = 'secret-2'")
	servers := []*harness.Process{h.Serve(), second.Serve()}
	expect("key_added api_key by <nil> via config [{setting:key,to:***}]",
		"key_added auditor_key by <nil> via config [{setting:key,to:***}]",
		"person_added ann by <nil> via config [{setting:api_key,to:***}]",
		"person_added bob by <nil> via config [{setting:api_key,to:***}]")

	configure("[people.ann]\nrole = 'operator'\napi_key = ['secret-3', 'secret-1']\n[[rules]]\napprovers = ['ann']")
	for _, server := range servers {
		server.Stderr.Await("the edited config is in force")
	}
	expect("person_changed ann by <nil> via config [{from:***,setting:api_key,to:***, ***},{setting:role,to:operator}]",
		"person_removed bob by <nil> via config [{from:***,setting:api_key}]",
		"rule_added 1 by <nil> via config [{setting:approvers,to:ann}]")

	hook := `{"type": "webhook", "url": "http://127.0.0.1:9/secret-%d", "headers": {"X-Token": "secret-4"}, "enabled": false}`
	h.Expect(200, "PUT /api/channels/ops", fmt.Sprintf(hook, 5), bearer("secret-3")...)
	second.Expect(200, "PUT /api/channels/ops", fmt.Sprintf(hook, 6), append(bearer(operatorKey), "Askbridge-Via", "console")...)
	h.Expect(200, "PUT /api/channels/ops", fmt.Sprintf(hook, 6))
	h.Expect(200, "POST /api/settings", `{"defaultTimeoutSeconds": 60}`)
	expect("channel_added ops by ann via api [{setting:enabled,to:false},{setting:headers,to:***},{setting:type,to:webhook},{setting:url,to:***}]",
		"channel_changed ops by operator via console [{from:***,setting:url,to:***}]",
		"setting_added defaultTimeoutSeconds by operator via api [{setting:value,to:60}]")

	h.Run(0, "people", "add", "cy", "--telegram", "1003")
	h.Run(0, "people", "set", "cy", "--role", "auditor")
	h.Run(0, "people", "remove", "cy")
	expect("person_added cy by operator via cli [{setting:telegram,to:1003}]",
		"key_added cy by operator via cli null",
		"invite_made <nil> by operator via cli null",
		"person_changed cy by operator via cli [{setting:role,to:auditor}]",
		"person_removed cy by operator via cli [{from:auditor,setting:role},{from:1003,setting:telegram}]",
		"key_revoked cy by operator via cli null")

	for _, server := range servers {
		server.Interrupt().Exits(0)
	}
	configure("[people.ann]\nrole = 'operator'\napi_key = ['secret-7', 'secret-1']\n[[rules]]\napprovers = ['ann']")
	h.Serve()
	second.Serve()
	expect("person_changed ann by <nil> via config [{from:***, ***,setting:api_key,to:***, ***}]")

	h.Expect(200, "PUT /api/channels/bot", `{"type": "telegram", "token": "1:secret-8", "chat_id": 1, "api_url": "http://127.0.0.1:9/secret-9", "enabled": false}`)
	harness.Contains(t, auditor.Run(0, "audit", "--type", "channel_added").Stdout.String(), "http://127.0.0.1:9/***")
	harness.Contains(t, auditor.Run(0, "audit", "--type", "rule_added,key_revokd").Stderr.String(), `no event of the type "key_revokd"`, "key_revoked")

	printed := auditor.Run(0, "audit", "--since", "1h").Stdout.String()
	harness.Contains(t, printed, "name=ops by=ann person=ann via=api", "role: (unset) -> operator", "path="+h.ConfigPath(), "server_stopping")
	all := printed + auditor.Run(0, "audit", "--json").Stdout.String()
	for _, secret := range []string{"secret-", operatorKey, auditorKey, fmt.Sprintf("%.4x", sha256.Sum256([]byte(operatorKey)))} {
		if strings.Contains(all, secret) {
			t.Errorf("the log has %s:\n%s", secret, all)
		}
	}
}

func TestAChangeOutlastsAFloodAndRetention(t *testing.T) {
	t.Parallel()
	h := withKeys(harness.NewHome(t))
	h.Configure("[people.audrey]\nrole = 'auditor'\napi_key = '" + auditorKey + "'")
	h.Serve()
	event := func(at time.Time, kind string) string {
		return fmt.Sprintf(`{"askbridge": 2, "event": {"at": %q, "type": %q, "data": {"by": "ann"}}}`+"\n", at.Format(time.RFC3339Nano), kind)
	}
	var lines strings.Builder
	longAgo := time.Now().AddDate(-1, 0, 0).UTC()
	lines.WriteString(event(longAgo, "rule_removed") + event(longAgo, "auth_reject"))
	const flood = 10_010
	for i := range flood {
		lines.WriteString(event(time.Now().Add(time.Duration(i-flood)*time.Millisecond), "auth_reject"))
	}
	_, err := h.Client().Import(t.Context(), strings.NewReader(lines.String()))
	harness.Must(t, err)

	page := func(query string) string {
		reply := h.Expect(200, "GET /api/events?"+query, "", bearer(auditorKey)...).JSON
		return fmt.Sprint(reply["count"], " exact=", reply["exactTotal"], " more=", reply["pagination"].(harness.Args)["hasMore"])
	}
	for query, want := range map[string]string{
		"changes=true":                          "5 exact=true more=false",
		"type=auth_reject&limit=2&offset=10003": "2 exact=false more=true",
		"by=ann&until=" + longAgo.AddDate(0, 0, 1).Format(time.RFC3339): "1 exact=true more=false",
	} {
		if got := page(query); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
	if got := strings.Count(h.Expect(200, "GET /api/events/export?type=auth_reject,rule_removed", "", bearer(auditorKey)...).Body, "\n"); got != flood+1 {
		t.Errorf("the export has %d lines, want %d", got, flood+1)
	}
	harness.Contains(t, h.Expect(400, "GET /api/events/export?since=yesterday", "", bearer(auditorKey)...).Body, "since must be a time")
	// The same path streams waits to those who may see them.
	harness.Contains(t, h.Expect(200, "GET /api/events?limit=1", "", append(bearer(auditorKey), "Accept", "text/event-stream")...).Body, `"pagination"`)
}
