// Package clients tests the programs that talk to a server: the inbox, the Go, Python and TypeScript clients, and the VS Code extension.
package clients

import (
	"os"
	"os/exec"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// need skips a test that lacks something, except in CI, where it fails.
func need(t *testing.T, what string, err error) {
	t.Helper()
	switch {
	case err == nil:
	case os.Getenv("CI") == "true":
		t.Fatalf("CI needs %s: %v", what, err)
	default:
		t.Skipf("this test needs %s: %v", what, err)
	}
}

func needProgram(t *testing.T, name string) {
	t.Helper()
	_, err := exec.LookPath(name)
	need(t, name, err)
}

// run runs a program to its end, with the built binary in ASKBRIDGE_BINARY, and returns what it printed.
func run(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Env = dir, append(append(os.Environ(), env...), "ASKBRIDGE_BINARY="+harness.Binary())
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}
