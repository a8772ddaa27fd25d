package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// failingProxy returns a way to the server on which the first requests to a path get a 503.
// If arrive is set they reach the server all the same.
func failingProxy(h *harness.Home, pathEnd string, failures int32, arrive bool) string {
	target, err := url.Parse(h.URL)
	harness.Must(h.T, err)
	server := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}
	var seen atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, pathEnd) || seen.Add(1) > failures {
			server.ServeHTTP(w, r)
			return
		}
		if arrive {
			server.ServeHTTP(httptest.NewRecorder(), r)
		}
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	h.T.Cleanup(func() { _ = proxy.Config.Close() }) // Unlike the test server's own, it does not wait for a watcher.
	return proxy.URL
}

func npmTestIn(dir string) string {
	return fmt.Sprintf(`{"session_id": "s", "hook_event_name": "PermissionRequest", "cwd": %q, "tool_name": "Bash", "tool_input": {"command": "npm test"}}`, dir)
}

func TestCodexIsOfferedNoGrant(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	h.Run(0, "away", "on")
	hook := startHook(h, "codex", npmTestIn(h.Dir), "--follow")
	w := h.AwaitOpen(1)[0]
	equal(t, w.Scope, client.Scope{})
	h.Expect(400, "POST /api/waits/"+w.ID+"/respond", `{"forSession": true}`)
	h.Respond(w.ID, "yes")
	harness.Contains(t, decision(hook), `"allow"`)
}

func TestAGrantFromBeforeARebootIsNotUsedWhileTheWatcherIsLate(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	h.Run(0, "away", "on")
	h.Env = append(h.Env, fmt.Sprint("CLAUDE_PID=", os.Getpid())) // It is part of the conversation's id, and can recur after a reboot.
	conversation := fmt.Sprint("s/", os.Getpid())
	dir, err := filepath.EvalSymlinks(h.Dir)
	harness.Must(t, err)

	t.Log("The earlier run leaves a grant, and never says that it has gone.")
	h.Expect(200, "POST /api/agent/report", `{"conversation": "`+conversation+`", "sessionId": "before", "state": "working"}`)
	body, _ := json.Marshal(client.Question{
		Prompt: client.Prompt{Question: "npm test", YesNo: true, Permission: true, Scope: client.Scope{Command: "npm test", Dir: dir}},
		Origin: client.Origin{Conversation: conversation},
	})
	h.Expect(201, "POST /api/waits", string(body))
	earlier := h.AwaitOpen(1)[0]
	h.Expect(200, "POST /api/waits/"+earlier.ID+"/respond", `{"forSession": true}`)

	harness.Contains(t, h.Expect(201, "POST /api/waits", string(body)).Body, `"via":"grant"`)

	late := failingProxy(h, "/report", 2, false)
	hook := startHook(h, "claude", npmTestIn(dir), "--follow", "--url", late)
	asked := h.AwaitOpen(1)[0]
	equal(t, asked.Agent.ID, earlier.Agent.ID)
	h.Expect(200, "POST /api/waits/"+asked.ID+"/respond", `{"forSession": true}`)
	harness.Contains(t, decision(hook), `"allow"`)

	t.Log("The new run's own grant holds.")
	harness.Contains(t, decision(startHook(h, "claude", npmTestIn(dir), "--follow", "--url", late)), `"allow"`)
}
