package setup_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

func TestAClientIsPreviewedConnectedAndRemoved(t *testing.T) {
	h := newHome(t)
	path, hooks := filepath.Join(h.Dir, ".codex", "config.toml"), filepath.Join(h.Dir, ".codex", "hooks.json")
	const before = "# Mine.\nmodel = \"o3\"\n"
	h.Write(path, before)
	elsewhere := filepath.Join(h.Dir, "my team.toml")
	h.Write(elsewhere, "")
	command := []string{"setup", "client", "codex", "--hooks", "--config", elsewhere}

	harness.Contains(t, h.Run(0, append(command, "--dry-run")...).Stdout.String(), "would write the entry", "tool_timeout_sec = 90000", "would write the hooks")
	if _, err := os.Stat(hooks); err == nil || read(t, path) != before {
		t.Fatal("a dry run wrote")
	}
	h.Run(0, command...)
	harness.Contains(t, read(t, path), before, `["mcp", "--tools", "ask", "--call-limit", "24h", "--config", `)
	harness.Contains(t, read(t, hooks), "hook codex --follow --timeout 12h --config ", `"timeout": 43500`)
	harness.Contains(t, h.Run(0, "setup", "client", "codex", "--remove").Stdout.String(), "Its hooks stay")
	h.Run(0, append(command, "--remove")...)
	if got := read(t, path) + read(t, hooks); got != before+"{}\n" {
		t.Errorf("what is left is:\n%s", got)
	}
}

func TestLinksLeadToTheBinaryAndReplaceNoOtherProgram(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("commands have other names on Windows")
	}
	h := newHome(t)
	dir := filepath.Join(h.Dir, "bin")
	h.Write(filepath.Join(dir, "interactive-mcp"), "the original")
	harness.Contains(t, h.Run(2, "setup", "links", "--dir", dir).Stderr.String(), "interactive-mcp is another program")
	if read(t, filepath.Join(dir, "interactive-mcp")) != "the original" {
		t.Fatal("the original was replaced")
	}
	harness.Must(t, os.Remove(filepath.Join(dir, "interactive-mcp")))
	harness.Contains(t, h.Run(0, "setup", "links", "--dir", dir).Stdout.String(), "turn-mcp-web is already there", "to your PATH")
	binary, err := os.Stat(harness.Binary())
	harness.Must(t, err)
	for _, name := range []string{"turn-mcp-web", "turn-mcp-web-stdio", "ai-intervention-agent", "interactive-mcp"} {
		path, err := exec.LookPath(filepath.Join(dir, name))
		harness.Must(t, err)
		if link, _ := os.Stat(path); !os.SameFile(link, binary) {
			t.Errorf("%s is not the binary", name)
		}
	}
}
