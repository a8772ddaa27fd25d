package e2e

import (
	"fmt"
	"os/exec"
	"syscall"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

func TestAHungServerHoldsUpOneHookAndMessagesResumeWithIt(t *testing.T) {
	s, server := simulate(t)
	s.tell("Still there?")
	harness.Must(t, syscall.Kill(server.PID(), syscall.SIGSTOP))
	resume := func() { harness.Must(t, syscall.Kill(server.PID(), syscall.SIGCONT)) }
	t.Cleanup(resume)
	equal(t, decision(s.send("PostToolBatch", "")), "")

	// A subagent's prompt holds it up, and would otherwise wait for a second server to start.
	prompt := s.send("PermissionRequest", `, "agent_id": "helper", "tool_name": "Bash", "tool_input": {"command": "make"}`)
	equal(t, decision(prompt), "")
	harness.Contains(t, prompt.Stderr.String(), "the server does not reply")

	resume()
	var printed string
	harness.Eventually(t, "a step to get the message", func() bool {
		printed = decision(s.send("PostToolBatch", ""))
		return printed != ""
	})
	harness.Contains(t, printed, "Still there?")
}

func TestNoProcessOutlivesItsAgent(t *testing.T) {
	for name, event := range map[string]string{
		"claude":   stopEvent,
		"opencode": `{"type": "chat.message", "properties": {"sessionID": "s"}, "agent": "s", "pid": %d}`,
	} {
		t.Run(name, func(t *testing.T) {
			h, _ := awayHome(t)
			// The hooks are not its children, as is so for one that starts while its agent is being killed.
			agent := harness.Launch(t, exec.Command("sleep", "600"))
			if name == "opencode" {
				startHook(h, name, fmt.Sprintf(event, agent.PID()), "--follow")
			} else {
				h.Env = append(h.Env, "CLAUDE_CODE_SESSION_ATTENDED=1", "CLAUDE_CODE_ENTRYPOINT=cli", fmt.Sprint("CLAUDE_PID=", agent.PID()))
				startHook(h, name, event, "--follow")
				startHook(h, name, event, "--follow", "--listen")
				h.AwaitOpen(1)
			}
			s := simulated{Home: h}
			s.await(map[string]string{"claude": "idle", "opencode": "working"}[name])
			agent.Kill()
			s.await("gone")
			harness.Eventually(t, "only the server to be left", func() bool { return len(h.Processes()) == 1 })
		})
	}
}
