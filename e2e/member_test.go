package e2e

import (
	"io"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

func TestAMembersCommandsShowAndChangeOnlyTheirOwn(t *testing.T) {
	t.Parallel()
	server := harness.NewHome(t)
	server.Configure(keys, "[people.ann]\napi_key = 'the-key-that-ann-has'\n[people.bo]\napi_key = 'the-key-that-bo-has'")
	server.Serve()
	machine := func(key string) *harness.Home {
		h := harness.NewHome(t)
		h.URL, h.Key, h.Env = server.URL, key, []string{"ASKBRIDGE_URL=" + server.URL, "ASKBRIDGE_API_KEY=" + key}
		return h
	}
	ann, bo := machine("the-key-that-ann-has"), machine("the-key-that-bo-has")
	printed := func(h *harness.Home, status int, args ...string) string {
		t.Helper()
		p := h.Run(status, args...)
		return p.Stdout.String() + p.Stderr.String()
	}

	call := ann.Agent(harness.Stdio).Ask(harness.Args{"question": "Ship the parcel?"})
	wait := ann.AwaitOpen(1)[0]
	if wait.Owner != "ann" {
		t.Errorf("the wait's owner is %q", wait.Owner)
	}
	harness.Contains(t, printed(ann, 0, "list"), "parcel")
	harness.Contains(t, printed(ann, 0, "agents"), wait.Agent.Name)
	harness.Contains(t, printed(ann, 0, "status", "--json"), `"openWaits":1`)
	harness.Contains(t, printed(bo, 0, "status", "--json"), `"openWaits":0`)
	for _, args := range [][]string{{"answer", wait.ID, "No"}, {"cancel", wait.ID}, {"tell", wait.Agent.ID, "Stop"}} {
		harness.Contains(t, printed(bo, 2, args...), "no such")
	}
	harness.Contains(t, printed(bo, 2, "export"), "ask an operator")

	cmd := bo.Command("inbox")
	stdin, err := cmd.StdinPipe()
	harness.Must(t, err)
	inbox := harness.Launch(t, cmd)
	asked := bo.Start("ask", "Which colour?")
	inbox.Stdout.Await("│ Which colour")
	_, err = io.WriteString(stdin, "Blue\n")
	harness.Must(t, err)
	harness.Contains(t, asked.Exits(0).Stdout.String(), "Blue")

	ann.Run(0, "answer", wait.ID, "Ship")
	call.Answered("Ship")
	ann.Run(0, "tell", wait.Agent.Name, "Well done")
	harness.Contains(t, printed(ann, 0, "history"), "parcel")
	seen := inbox.Stdout.String() + printed(bo, 0, "list") + printed(bo, 0, "agents") + printed(bo, 0, "history")
	if harness.Contains(t, seen, "colour"); strings.Contains(seen, "parcel") || strings.Contains(seen, wait.Agent.Name) {
		t.Errorf("Bo's commands show Ann's work:\n%s", seen)
	}
}
