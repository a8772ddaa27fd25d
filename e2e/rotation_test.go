package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

func TestRotatingAKeyStrandsNoAgent(t *testing.T) {
	t.Parallel()
	const oldKey, newKey, newerKey = "the-old-agent-key", "the-new-agent-key", "the-newer-agent-key"
	h := harness.NewHome(t)
	h.Key = operatorKey
	keyFile := filepath.Join(filepath.Dir(h.ConfigPath()), "agent.key")
	configure := func(agentKeys string) { h.Configure("api_key = '"+operatorKey+"'", "agent_key = "+agentKeys) }
	accepts := func(key string, status int) {
		harness.Eventually(t, "the keys to change", func() bool { return h.Request("GET /api/auth-check", "", as(key)...).Status == status })
	}
	configure("'" + oldKey + "'")
	h.Serve()
	agent := h.Connect(harness.Connection{Transport: harness.Stdio, Flags: []string{"--call-limit", "200ms"}})
	agent.Call("ask_human", harness.Args{"question": "Which region?"})
	id := h.AwaitOpen(1)[0].ID

	h.Write(keyFile, newKey)
	configure("['file:agent.key', '" + oldKey + "']")
	accepts(newKey, 200)
	h.Expect(200, "GET /api/waits/"+id, "", as(newKey)...)
	h.Expect(200, "GET /api/waits/"+id, "", as(oldKey)...)

	configure("'file:agent.key'")
	accepts(oldKey, 401)
	// An upload can be sent only once, so it must find the new key beforehand.
	h.Write(filepath.Join(h.Cwd, "plan.txt"), "The plan")
	agent.Call("notify_human", harness.Args{"message": "See the plan", "attachments": []string{"plan.txt"}})
	harness.Contains(t, h.Expect(200, "GET /api/console/notifications?limit=1", "").Body, "plan.txt")

	h.Write(keyFile, newerKey)
	accepts(newerKey, 200)
	accepts(newKey, 401)
	h.Respond(id, "Europe")
	agent.Start("resume_wait", harness.Args{"wait_id": id}).Answered("Europe")

	elsewhere := harness.NewHome(t)
	elsewhere.Env = []string{"ASKBRIDGE_URL=" + h.URL}
	oldFile := filepath.Join(elsewhere.Dir, "old.key")
	elsewhere.Write(oldFile, oldKey)
	elsewhere.Configure("agent_key = 'file:" + oldFile + "'")
	fromFile := "it takes agent_key or api_key; the key that was sent is agent_key, from the file " + oldFile
	harness.Contains(t, elsewhere.Start("ask", "Hello?").Exits(2).Stderr.String(), "does not know this key", fromFile)
	harness.Contains(t, elsewhere.Connect(harness.Connection{Transport: harness.Stdio}).Call("ask_human", harness.Args{"question": "Hello?"}).Text, fromFile)
	elsewhere.Env = append(elsewhere.Env, "ASKBRIDGE_AGENT_KEY="+oldKey)
	harness.Contains(t, elsewhere.Start("notify", "Hello").Exits(2).Stderr.String(), "is agent_key, from ASKBRIDGE_AGENT_KEY")
	if status := elsewhere.Start("status").Exits(2).Stderr.String(); !strings.HasSuffix(status, "from ASKBRIDGE_AGENT_KEY\n") {
		t.Errorf("status names another setting: %s", status)
	}
	elsewhere.Env = append(elsewhere.Env, "ASKBRIDGE_AGENT_KEY="+newerKey)
	harness.Contains(t, elsewhere.Start("history").Exits(2).Stderr.String(), "the agent key may not do this; use viewer_key or api_key")
}
