package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// saysReceived reports whether the card of the newest closed wait says that the agent has its answer.
func saysReceived(h *harness.Home) bool {
	h.T.Helper()
	var closed struct{ History []client.Wait }
	harness.Must(h.T, h.Client().Do(h.T.Context(), "GET", "/api/history?limit=1", nil, &closed))
	return closed.History[0].CollectedAt != 0
}

func TestAnAnswerIsReceivedOnlyOnceItsFilesAreSaved(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	// Neither the working directory nor the temporary folder can take a file.
	obstacle := filepath.Join(h.Cwd, ".askbridge")
	h.Write(obstacle, "in the way")
	h.Env = append(h.Env, "TMPDIR="+filepath.Join(h.Dir, "missing"))
	agent, question := h.Agent(harness.Stdio), harness.Args{"question": "Deploy?"}

	call := agent.Ask(question)
	first := h.AwaitOpen(1)[0]
	replyWith(h, first.ID, "Yes, with this", upload("core", coreDump()))
	file := call.Answered("Yes, with this").Files[0]
	equal(t, []any{file.Path, file.URL, saysReceived(h)}, []any{"", h.URL + "/api/waits/" + first.ID + "/files/" + filepath.Base(file.URL), false})
	harness.Contains(t, h.Request("GET /api/events?type=notification", "").Body, `"total":1`, "Your file core could not be saved")

	// The agent has had that yes, so the same question is a new one.
	call = agent.Ask(question)
	second := h.AwaitOpen(1)[0]
	harness.Must(t, os.Remove(obstacle))
	holds(h, agent.Call("resume_wait", harness.Args{"wait_id": first.ID}).Files[0].Path, coreDump())
	equal(t, saysReceived(h), true)

	replyWith(h, second.ID, "Again", upload("crash.log", shortLog))
	holds(h, call.Answered("Again").Files[0].Path, shortLog)
	equal(t, saysReceived(h), true)
}

func TestAnAnswerIsKeptForARepeatWhenItsAskerDiesWhileSaving(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	q := client.Question{Prompt: client.Prompt{Question: "Log?"}, Key: "log-1"}
	w, _, err := h.Client().Create(t.Context(), q)
	harness.Must(t, err)
	replyWith(h, w.ID, "Here", upload("crash.log", shortLog))
	harness.Contains(t, h.Expect(200, "GET /api/waits/"+w.ID+"/result?files=saving", "").Body, "crash.log")
	equal(t, saysReceived(h), false)

	r, err := h.Client().Ask(t.Context(), q)
	harness.Must(t, err)
	equal(t, []any{r.WaitID, saysReceived(h)}, []any{w.ID, true})
	harness.Contains(t, h.Expect(400, "GET /api/waits/"+w.ID+"/result?files=yes", "").Body, "saving or unsaved")
}
