package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

const module = "github.com/askbridge/askbridge/"

// core lists the packages under bridge. Each may import only those before it.
var core = []string{
	"bridge/mask", "bridge", "bridge/internal/run", "bridge/internal/lanes", "bridge/records", "bridge/files", "bridge/events", "bridge/keys", "bridge/policy",
	"bridge/presence", "bridge/roster", "bridge/calls", "bridge/waits", "bridge/delivery", "bridge/archive", "bridge/node",
}

// wiring lists what puts the adapters together, for the server or for a command. No adapter may import it.
var wiring = []string{
	"cmd/askbridge", "internal/server", "internal/daemon", "internal/remote", "internal/setup", "internal/people", "internal/wizard", "internal/doctor", "internal/autostart", "internal/inbox", "internal/cli",
}

// mayImport is the rule that docs/architecture.md states.
func mayImport(from, to string) bool {
	top := func(path string) string {
		first, _, _ := strings.Cut(path, "/")
		return first
	}
	ours, isOurs := strings.CutPrefix(to, module)
	testOnly := func(path string) bool { return strings.HasSuffix(path, "test") || path == "internal/harness" }
	switch {
	case !isOurs:
		return !strings.Contains(top(to), ".") || top(from) != "bridge" && from != "web/client"
	case testOnly(from):
		return true
	case from == "web/client" || testOnly(ours):
		return false
	case top(from) == "bridge":
		return slices.Contains(core[:max(slices.Index(core, from), 0)], ours)
	case top(ours) == "compat":
		return from == "cmd/askbridge" || from == "internal/server"
	case slices.Contains(wiring, from):
		return true
	case slices.Contains(wiring, ours) || ours == "bridge/node":
		return false
	case top(from) == "compat":
		return true
	case top(from) == "channels" && top(ours) == "channels":
		return slices.Contains([]string{"channels", "channels/card", "channels/chat", "channels/markup"}, ours)
	case top(from) == "agents" && ours == "configs":
		return true
	default:
		return slices.Contains([]string{top(from), "bridge", "internal"}, top(ours))
	}
}

func TestPackagesImportOnlyWhatTheArchitectureAllows(t *testing.T) {
	t.Parallel()
	harness.Binary() // Makes the cached result depend on the source.
	list := exec.Command("go", "list", "-f", "{{.ImportPath}} {{join .Imports \" \"}}", "./...")
	list.Dir = harness.Root()
	output, err := list.Output()
	harness.Must(t, err)
	harness.Contains(t, string(output), module+"bridge ")
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if from := strings.TrimPrefix(paths[0], module); !mayImport(from, imported) {
				t.Errorf("%s may not import %s", from, imported)
			}
		}
	}
	for from, to := range map[string]string{
		"bridge": "go.etcd.io/bbolt", "bridge/waits": module + "bridge/delivery", "mcp": module + "web/api",
		"web/api": module + "internal/server", "channels/bark": module + "channels/slack",
		"configs": module + "compat/turn", "internal/doctor": module + "compat/aiia", "compat/aiia": module + "compat/turn", "compat/turn": module + "internal/server",
	} {
		equal(t, mayImport(from, to), false)
	}
}
