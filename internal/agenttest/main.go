// Package agenttest runs real coding agents against a scripted model, for end-to-end tests.
//
// A test plays both the model and the person:
//
//	a := agenttest.New(t, agenttest.Codex)
//	a.Setup()
//	run := a.Prompt("Deploy it")
//	a.Model.Connected().Ask(harness.Args{"question": "Where?", "options": []string{"Staging", "Production"}})
//	a.Tap(a.Card("Where?"), "Staging")
//	a.Model.Next().Heard("Staging").Say("Done")
//	run.Exits(0)
package agenttest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

// isolatedVariable tells the test binary that it is the copy inside the namespaces.
const isolatedVariable = "AGENTTEST_ISOLATED"

// The agents call their makers whatever they are told, so they get a network with only
// loopback. They also start daemons, which all end with the process namespace.
var unshare = []string{"--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"}

// Main runs the tests inside new namespaces. Call it from TestMain.
// Where that cannot be done, New skips each test, or fails it when CI=true.
func Main(m *testing.M) {
	if isolated() {
		harness.Main(m)
		return
	}
	if err := missing(); err != nil {
		fmt.Println("the real agents cannot run:", err)
		m.Run()
		return
	}
	// The shell stays as process 1, to reap orphans. Agents mostly wait, so more run at once than there are cores.
	cmd := exec.Command("unshare", append(unshare, "sh", "-c", `ip link set lo up && "$@"; exit $?`, "sh", os.Args[0], "-test.parallel=6")...)
	cmd.Args, cmd.Env = append(cmd.Args, os.Args[1:]...), append(os.Environ(), isolatedVariable+"=1")
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		fmt.Println("the tests in the namespace:", err)
		os.Exit(1)
	}
}

func isolated() bool { return os.Getenv(isolatedVariable) != "" }

// require stops a test that would run an agent outside the namespaces.
func require(t *testing.T) {
	t.Helper()
	switch {
	case isolated():
	case os.Getenv("CI") == "true":
		t.Fatalf("CI must run the real agents: %v", missing())
	default:
		t.Skipf("the real agents cannot run: %v", missing())
	}
}

// missing says what this machine lacks.
func missing() error {
	if runtime.GOOS != "linux" {
		return errors.New("they need Linux's network namespaces")
	}
	pins, err := os.ReadFile(filepath.Join(harness.Root(), "e2e", "agents", "package.json"))
	if installed, _ := os.ReadFile(filepath.Join(cache(), "installed.json")); err != nil || !bytes.Equal(pins, installed) {
		return errors.New("they are not installed at the pinned versions; run e2e/agents/install")
	}
	for _, name := range []string{"node", "git", "tmux"} {
		if _, err := exec.LookPath(name); err != nil {
			return err
		}
	}
	if output, err := exec.Command("unshare", append(unshare, "ip", "link")...).CombinedOutput(); err != nil {
		return fmt.Errorf("they need unshare, ip and the right to make namespaces: %w %s", err, output)
	}
	return nil
}

// cache is where e2e/agents/install puts the agents.
func cache() string {
	dir, _ := os.UserCacheDir() // Without one, nothing is found installed.
	return filepath.Join(dir, "askbridge-agents")
}
