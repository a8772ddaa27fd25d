package e2e

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// simulated is a conversation of Claude Code in a terminal, whose events the test sends.
type simulated struct {
	*harness.Home
	id string
}

func simulate(t *testing.T) (simulated, *harness.Process) {
	t.Parallel()
	s := simulated{Home: harness.NewHome(t)}
	s.Env = append(s.Env, "CLAUDE_CODE_SESSION_ATTENDED=1", "CLAUDE_CODE_ENTRYPOINT=cli")
	server := s.Serve()
	decision(s.send("UserPromptSubmit", `, "prompt": "Fix it"`))
	s.id = s.await("working").ID
	return s, server
}

func (s simulated) send(event, more string, flags ...string) *harness.Process {
	return startHook(s.Home, "claude", fmt.Sprintf(`{"session_id": "s", "hook_event_name": %q%s}`, event, more), append(flags, "--follow")...)
}

func (s simulated) await(state string) (agent client.Agent) {
	s.T.Helper()
	harness.Eventually(s.T, "the agent to be "+state, func() bool {
		if agents, _ := s.Client().Agents(s.T.Context()); len(agents) == 1 {
			agent = agents[0]
		}
		return agent.State == state
	})
	return agent
}

func (s simulated) tell(text string) {
	s.T.Helper()
	_, err := s.Client().Tell(s.T.Context(), s.id, client.NewMessage{Message: text})
	harness.Must(s.T, err)
}

func (s simulated) interrupt() {
	s.T.Helper()
	_, err := s.Client().Interrupt(s.T.Context(), s.id)
	harness.Must(s.T, err)
}

func (s simulated) awaitMessages(states ...string) {
	s.T.Helper()
	awaitMessages(s.Home, client.Agent{ID: s.id}, states...)
}

func TestAnInterruptStopsSubagentsTooAndOnlyALaterMessageWakesTheAgent(t *testing.T) {
	s, _ := simulate(t)
	const subagent = `, "agent_id": "helper"`
	listener := s.send("UserPromptSubmit", "", "--listen")
	s.tell("Before")
	equal(t, decision(s.send("PostToolBatch", subagent)), "")
	equal(t, decision(s.send("PreToolUse", "")), "")
	s.interrupt()
	s.tell("After")

	harness.Contains(t, decision(s.send("PreToolUse", subagent)), `"continue":false`)
	s.awaitMessages(client.Queued, client.Queued, client.Queued)
	printed := decision(s.send("PostToolBatch", ""))
	harness.Contains(t, printed, `"continue":false`, "Before", "An interrupt")
	woken := listener.Exits(2).Stderr.String()
	equal(t, strings.Contains(printed, "After") || strings.Contains(woken, "Before"), false)
	harness.Contains(t, woken, "After")
	s.awaitMessages(client.Delivered, client.Delivered, client.Delivered)
	equal(t, decision(s.send("PreToolUse", "")), "")
}

func TestAnIdleAgentIsWokenAfterItsServerWasKilled(t *testing.T) {
	s, server := simulate(t)
	listener := s.send("Stop", "", "--listen")
	server.Kill()
	// Only the watcher is left to say this, once there is a server again.
	decision(s.send("SessionStart", ""))
	s.Serve()
	s.await("idle")
	s.tell("Now open a PR")
	harness.Contains(t, listener.Exits(2).Stderr.String(), "Now open a PR")
	equal(t, s.await("working").Task, "Now open a PR")
	equal(t, decision(s.send("PostToolBatch", "")), "")
}

func TestASubagentsQuestionLeavesMessagesForItsAgent(t *testing.T) {
	s, _ := simulate(t)
	a := s.Agent(harness.Stdio)
	s.tell("Use the other database")
	decision(s.send("PreToolUse", `, "agent_id": "helper", "tool_name": "mcp__any_name__ask_human", "tool_input": {"question": "Which?"}`))
	call := a.Ask(harness.Args{"question": "Which?"})
	wait := s.AwaitOpen(1)[0]
	s.Respond(wait.ID, "Redis")
	r := call.Result()
	equal(t, fmt.Sprint(wait.Agent.ID, r.Answer, len(r.Messages)), fmt.Sprint(s.id, "Redis", 0))
	equal(t, len(a.Call("notify_human", harness.Args{"message": "Done"}).Messages), 1)
}

func TestAProcessWithAnEarlierAgentsIDIsNotThatAgent(t *testing.T) {
	s, _ := simulate(t)
	// This test is the parent of both the hooks and the MCP process, so ageing the hooks' file makes it a later one.
	harness.Must(t, filepath.WalkDir(s.Dir, func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Ext(path) != ".agent" {
			return nil
		}
		return os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))
	}))
	a := s.Agent(harness.Stdio)
	s.tell("Only for the first")
	equal(t, len(a.Call("notify_human", harness.Args{"message": "Hello"}).Messages), 0)

	// A hook shows that the process is the agent's after all.
	decision(s.send("PreToolUse", ""))
	equal(t, len(a.Call("notify_human", harness.Args{"message": "Again"}).Messages), 1)
}

func TestAnInterruptForATurnThatEndedUnseenSparesTheNextTask(t *testing.T) {
	s, _ := simulate(t)
	s.interrupt() // The person at the desk has pressed Esc, which brings no event.
	s.tell("Mind the tests")
	printed := decision(s.send("UserPromptSubmit", `, "prompt": "Something else"`))
	harness.Contains(t, printed, "Mind the tests")
	equal(t, strings.Contains(printed, "interrupt"), false)
	equal(t, decision(s.send("PreToolUse", "")), "")
	s.awaitMessages(client.Undeliverable, client.Delivered)
}

// proxy returns another address of the server, which is unavailable for the paths that refuse picks.
func (s simulated) proxy(refuse func(path string) bool) string {
	target, err := url.Parse(s.URL)
	harness.Must(s.T, err)
	server := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !refuse(r.URL.Path) {
			server.ServeHTTP(w, r)
			return
		}
		http.Error(w, `{"error": "the store is down"}`, http.StatusServiceUnavailable)
	}))
	s.T.Cleanup(proxy.Close)
	return proxy.URL
}

func TestAMessageWhoseFileCannotBeFetchedWaitsForTheNextStep(t *testing.T) {
	s, _ := simulate(t)
	log := client.Upload{Name: "crash.log", Open: func() io.Reader { return strings.NewReader(strings.Repeat("fatal\n", 10_000)) }}
	_, err := s.Client().Tell(t.Context(), s.id, client.NewMessage{Message: "See this", Attachments: []client.Upload{log}})
	harness.Must(t, err)
	failing := s.proxy(func(path string) bool { return strings.Contains(path, "/files/") })
	equal(t, decision(s.send("PostToolBatch", "", "--url", failing)), "")
	harness.Contains(t, decision(s.send("PostToolBatch", "")), "See this", "Read it at ")
}

func TestAHookHasEndedBeforeItsMessagesCountAsDelivered(t *testing.T) {
	s, _ := simulate(t)
	watched := s.proxy(func(path string) bool {
		if strings.HasSuffix(path, "/settle") {
			t.Error("the hook confirmed a message, and the agent could still have killed it")
		}
		return false
	})
	s.tell("Use the other database")
	harness.Contains(t, decision(s.send("PostToolBatch", "", "--url", watched)), "Use the other database")
	s.awaitMessages(client.Delivered)
	equal(t, decision(s.send("PostToolBatch", "")), "")
}

func TestAStopCardSaysThatAMessageSentItsAgentOn(t *testing.T) {
	h, tg := awayHome(t)
	h.Env = append(h.Env, "CLAUDE_CODE_SESSION_ATTENDED=1", "CLAUDE_CODE_ENTRYPOINT=cli")
	s := simulated{Home: h}
	s.send("Stop", `, "last_assistant_message": "All done."`)
	listener := s.send("Stop", "", "--listen")
	id := h.AwaitOpen(1)[0].ID
	tg.WaitText("All done.")
	s.id = s.await("idle").ID
	s.tell("Now open a PR")
	listener.Exits(2)
	tg.WaitText("All done.", "Continued with a message")
	equal(t, closedWait(h, id).AtDesk, "messaged")
}
