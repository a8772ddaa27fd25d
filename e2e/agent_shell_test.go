package e2e

import (
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

func TestAnAgentsShellAsksButDoesNotAnswer(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	h.Env = []string{"CLAUDECODE=1"}
	asker := h.Start("ask", "--yes-no", "Delete the branch?")
	id := h.AwaitOpen(1)[0].ID
	for _, command := range [][]string{{"inbox"}, {"sign-in"}, {"import", "-"}, {"export", "--secrets"}, {"tell", "otter", "Go ahead"}, {"interrupt", "otter"}, {"rename", "otter", "x"},
		{"cover", "on"}, {"hand-over", id, "bob"}} {
		refused := h.Run(2, command...)
		harness.Contains(t, refused.Stderr.String(), "is for people")
		equal(t, refused.Stdout.String(), "")
	}
	h.Run(0, "list")
	h.Run(0, "export")
	for _, marker := range []string{"CLAUDECODE=1", "CODEX_THREAD_ID=0199", "GEMINI_CLI=1", "OPENCODE=1", "CURSOR_AGENT=1", "AGENT=amp"} {
		h.Env = []string{marker}
		name, _, _ := strings.Cut(marker, "=")
		harness.Contains(t, h.Run(2, "answer", id, "yes").Stderr.String(), "`askbridge answer` is for people", name+" is set")
	}

	// A person's own terminal may well have these.
	h.Env = []string{"CODEX_HOME=/opt/codex", "GEMINI_API_KEY=dummy", "CURSOR_TRACE_ID=1", "AGENT=builder-3", "CLAUDECODE="}
	h.Run(0, "answer", id, "no")
	equal(t, asker.Exits(1).Stdout.String(), "no\n")
}
