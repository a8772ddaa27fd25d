package operations

import (
	"os"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/harness"
)

func TestBackgroundServerSetsALongLogAsideWhileItRuns(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Run(0, "notify", "This starts the server")
	path := daemon.LogPath(h.DataDir())
	h.Write(path, strings.Repeat("an old line\n", 400_000))

	// The server logs a mistyped key by name, so a long one makes it write a long line.
	h.Configure("mistyped_" + strings.Repeat("x", 70_000) + " = 1")
	harness.Eventually(t, "the log to be set aside", func() bool {
		log := h.ServerLog()
		return len(log) < 1<<20 && strings.Contains(log, "mistyped_")
	})
	old, err := os.ReadFile(path + ".1")
	harness.Must(t, err)
	harness.Contains(t, string(old[:100]), "an old line")
}
