package agents

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/edit"
)

func newMachine(t *testing.T) Machine {
	program, err := os.Executable()
	must(t, err)
	return Machine{OS: "linux", Home: t.TempDir(), Getenv: func(string) string { return "" }, Program: program}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func named(t *testing.T, id string) Client {
	c, err := Find(id)
	must(t, err)
	return c
}

func write(t *testing.T, path, text string) {
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestEveryClientIsConnectedOnceAndRemoved(t *testing.T) {
	for _, c := range Clients() {
		m := newMachine(t)
		if m.Inspect(c).Installed {
			t.Errorf("%s is found in an empty home", c.ID)
		}
		must(t, os.MkdirAll(filepath.Dir(m.expand(c.Files[0])), 0o700))
		expect := func(plan func(Client) Change, want Action) {
			if got := plan(c).Apply(); got.Action != want {
				t.Errorf("%s: got %s (%v), want %s", c.ID, got.Action, got.Err, want)
			}
		}
		expect(m.Disconnect, NoFile)
		expect(m.Connect, Created)
		expect(m.Connect, Present)
		if s := m.Inspect(c); s != (Status{Path: s.Path, Installed: true, Connected: true}) {
			t.Errorf("%s: %+v", c.ID, s)
		}
		expect(m.Disconnect, Updated)
		expect(m.Disconnect, Absent)
	}
}

func TestEntriesHaveTheirClientsShape(t *testing.T) {
	const args, long = `"mcp","--tools","ask"`, `"mcp","--tools","ask","--call-limit","55m"`
	for _, c := range []struct{ id, system, file, before, after string }{
		{"claude-code", "linux", ".claude.json", "", `{"mcpServers":{"askbridge":{"type":"stdio","command":"/bin/ab","args":[` + args + `],"timeout":3600000}}}`},
		{"claude-desktop", "darwin", "Library/Application Support/Claude/claude_desktop_config.json", "", `{"mcpServers":{"askbridge":{"command":"/bin/ab","args":[` + args + `]}}}`},
		{"vscode", "windows", "AppData/Roaming/Code/User/mcp.json", `{"servers":{"askbridge":{"type":"http","url":"http://old"}}}`, `{"servers":{"askbridge":{"type":"stdio","command":"/bin/ab","args":[` + args + `]}}}`},
		{"zed", "darwin", ".config/zed/settings.json", "", `{"context_servers":{"askbridge":{"command":"/bin/ab","args":[` + args + `,"--call-limit","9m30s"],"timeout":600}}}`},
		{"codex", "linux", ".codex/config.toml", "", `{"mcp_servers":{"askbridge":{"command":"/bin/ab","args":[` + long + `],"tool_timeout_sec":3600}}}`},
		{"gemini", "linux", ".gemini/settings.json", `{"mcpServers":{"askbridge":{"command":"old","trust":true,"timeout":7200000}}}`, `{"mcpServers":{"askbridge":{"command":"/bin/ab","args":[` + long + `],"trust":true,"timeout":7200000}}}`},
		{"opencode", "linux", ".config/opencode/opencode.jsonc", "{}", `{"mcp":{"askbridge":{"type":"local","command":["/bin/ab",` + long + `],"timeout":3600000}}}`},
		{"opencode", "linux", ".config/opencode/opencode.json", `{"mcp":{"servers":{}}}`, `{"mcp":{"servers":{"askbridge":{"type":"local","command":["/bin/ab",` + long + `]}}}}`},
	} {
		m := newMachine(t)
		m.OS, m.Program = c.system, "/bin/ab"
		path := filepath.Join(m.Home, c.file)
		write(t, path, c.before)
		must(t, m.Connect(named(t, c.id)).Apply().Err)
		got, err := edit.FormatOf(path).Decode(read(t, path))
		if want, _ := (edit.JSON{}).Decode(c.after); err != nil || !edit.Equal(got, want) {
			t.Errorf("%s has:\n%s", c.file, read(t, path))
		}
	}
}

func TestTheEntryIsPrintedWhenItCannotBeWritten(t *testing.T) {
	m := newMachine(t)
	broken := filepath.Join(m.Home, ".cursor", "mcp.json")
	write(t, broken, "{ oops")
	for id, fails := range map[string]bool{"trae": false, "cursor": true} {
		var out strings.Builder
		if err := m.Do(named(t, id), Job{}, &out); (err != nil) != fails || !strings.Contains(out.String(), `"mcpServers"`) {
			t.Errorf("%s: %v\n%s", id, err, &out)
		}
	}
	if read(t, broken) != "{ oops" || exists(filepath.Join(m.Home, ".config")) {
		t.Error("something was written")
	}
}

func TestACallLimitPastTheClientsTimeOutIsBroken(t *testing.T) {
	m, c := newMachine(t), named(t, "codex")
	write(t, m.expand(c.Files[0]), strings.Replace(m.Entry(c), "= 3600", "= 600", 1))
	if s := m.Inspect(c); !strings.Contains(s.Broken, "tool_timeout_sec") {
		t.Errorf("got %+v", s)
	}
	if must(t, m.Connect(c).Apply().Err); m.Inspect(c).Broken != "" {
		t.Error("connecting did not mend it")
	}
}
