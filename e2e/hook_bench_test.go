package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
)

// BenchmarkHookAtTheDesk runs a hook and `askbridge --version` in turn, so that any load falls on
// both alike. It reports the hook's time as a multiple of the other's, which should stay under 2.
func BenchmarkHookAtTheDesk(b *testing.B) {
	home := b.TempDir()
	config := filepath.Join(home, "config.toml")
	harness.Must(b, os.WriteFile(config, []byte("listen = '"+queuetest.FreeAddress(b)+"'\ndata_dir = '"+home+"'\n"), 0o600))
	binary := harness.Binary()
	run := func(b *testing.B, stdin string, args ...string) (wall, cpu time.Duration) {
		cmd := exec.Command(binary, args...)
		cmd.Env, cmd.Stdin = []string{"HOME=" + home, "ASKBRIDGE_CONFIG=" + config}, strings.NewReader(stdin)
		started := time.Now()
		if output, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(output), "no decision") {
			b.Fatalf("%v: %v: %s", args, err, output)
		}
		return time.Since(started), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	run(b, "", "away", "off")
	b.Cleanup(func() { run(b, "", "stop") })

	for _, tc := range []struct{ name, agent, event, ends string }{
		{name: "tool call", agent: "claude", event: toolRanEvent},
		// This one asks the server for messages.
		{name: "step", agent: "claude", event: `{"session_id": "s", "hook_event_name": "PostToolBatch"}`},
		{name: "stop", agent: "gemini", event: `{"session_id": "s", "hook_event_name": "AfterAgent", "prompt_response": "Done"}`},
		// This one asks the server and starts a background process, which the next event ends.
		{name: "permission", agent: "codex", event: permissionEvent, ends: toolRanEvent},
	} {
		b.Run(tc.name, func(b *testing.B) {
			var hookWall, hookCPU, versionWall, versionCPU time.Duration
			for b.Loop() {
				wall, cpu := run(b, "", "--version")
				versionWall, versionCPU = versionWall+wall, versionCPU+cpu
				wall, cpu = run(b, tc.event, "hook", tc.agent, "--follow")
				hookWall, hookCPU = hookWall+wall, hookCPU+cpu
				if tc.ends != "" {
					run(b, tc.ends, "hook", tc.agent, "--follow")
				}
			}
			b.ReportMetric(float64(hookWall)/float64(b.N), "ns/op")
			b.ReportMetric(float64(hookWall)/float64(versionWall), "x-version")
			b.ReportMetric(float64(hookCPU)/float64(versionCPU), "x-version-cpu")
		})
	}
}
