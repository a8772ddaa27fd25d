package agents

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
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
		expect := func(do func(Client) Change, want Action) {
			if got := do(c); got.Action != want {
				t.Errorf("%s: got %s (%v), want %s", c.ID, got.Action, got.Err, want)
			}
		}
		expect(m.Disconnect, NoFile)
		expect(m.Connect, Created)
		expect(m.Connect, Present)
		if s := m.Inspect(c); !s.Installed || !s.Connected() || s.Hooks || s.Faults != nil {
			t.Errorf("%s: %+v", c.ID, s)
		}
		expect(m.Disconnect, Updated)
		expect(m.Disconnect, Absent)
		must(t, filepath.WalkDir(m.Home, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.HasSuffix(path, "-backup") && strings.Contains(strings.ToLower(read(t, path)), "askbridge") {
				t.Errorf("%s still has:\n%s", path, read(t, path))
			}
			return err
		}))
	}
}

func TestEntriesHaveTheirClientsShape(t *testing.T) {
	const args, long = `"mcp","--tools","ask"`, `"mcp","--tools","ask","--call-limit","24h"`
	for _, c := range []struct{ id, system, file, before, after string }{
		{"claude-code", "linux", ".claude.json", "", `{"mcpServers":{"askbridge":{"type":"stdio","command":"/bin/ab","args":[` + long + `],"timeout":90000000,"alwaysLoad":true}}}`},
		{"claude-desktop", "darwin", "Library/Application Support/Claude/claude_desktop_config.json", "", `{"mcpServers":{"askbridge":{"command":"/bin/ab","args":[` + args + `]}}}`},
		{"vscode", "windows", "AppData/Roaming/Code/User/mcp.json", `{"servers":{"askbridge":{"type":"http","url":"http://old"}}}`, `{"servers":{"askbridge":{"type":"stdio","command":"/bin/ab","args":[` + args + `]}}}`},
		{"cline", "linux", ".cline/data/settings/cline_mcp_settings.json", `{"mcpServers":{"askbridge":{"disabled":true,"autoApprove":["notify_human"]}}}`,
			`{"mcpServers":{"askbridge":{"command":"/bin/ab","args":[` + args + `,"--call-limit","55m"],"timeout":3600,"autoApprove":["notify_human","ask_human","resume_wait","cancel_wait"]}}}`},
		{"zed", "darwin", ".config/zed/settings.json", "", `{"agent":{"tool_permissions":{"tools":{
			"mcp:askbridge:ask_human":{"default":"allow"},"mcp:askbridge:resume_wait":{"default":"allow"},
			"mcp:askbridge:cancel_wait":{"default":"allow"},"mcp:askbridge:notify_human":{"default":"allow"},
			"terminal":{"always_deny":[{"pattern":"^askbridge\\s+(answer|inbox|sign-in|import|export|tell|interrupt|rename|cover|hand-over|people|keys|invite|join|leave)\\b"}]}}}},"context_servers":{"askbridge":{"command":"/bin/ab","args":[` + args + `,"--call-limit","9m30s"],"timeout":600}}}`},
		{"codex", "linux", ".codex/config.toml", "", `{"mcp_servers":{"askbridge":{"command":"/bin/ab","args":[` + long + `],"tool_timeout_sec":90000,"omit_tools_from":["code_mode","deferred"]}}}`},
		{"gemini", "linux", ".gemini/settings.json", `{"mcpServers":{"askbridge":{"command":"old","trust":false,"cwd":"/","timeout":99000000}}}`, `{"mcpServers":{"askbridge":{"command":"/bin/ab","args":[` + long + `],"trust":true,"cwd":"/","timeout":99000000}}}`},
		{"opencode", "linux", ".config/opencode/opencode.jsonc", "{}", `{"mcp":{"askbridge":{"type":"local","command":["/bin/ab",` + long + `],"timeout":90000000}},"permission":{"bash":{
			"askbridge answer *":"deny","askbridge inbox *":"deny","askbridge sign-in *":"deny","askbridge import *":"deny","askbridge export *":"deny",
			"askbridge tell *":"deny","askbridge interrupt *":"deny","askbridge rename *":"deny","askbridge cover *":"deny","askbridge hand-over *":"deny",
			"askbridge people *":"deny","askbridge keys *":"deny","askbridge invite *":"deny","askbridge join *":"deny","askbridge leave *":"deny"}}}`},
		{"opencode", "linux", ".config/opencode/opencode.json", `{"mcp":{"servers":{}}}`, `{"mcp":{"servers":{"askbridge":{"type":"local","command":["/bin/ab",` + args + `,"--call-limit","11h"]}}}}`},
	} {
		m := newMachine(t)
		m.OS, m.Program = c.system, "/bin/ab"
		path := filepath.Join(m.Home, c.file)
		write(t, path, c.before)
		must(t, m.Connect(named(t, c.id)).Err)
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

func TestRemovingLeavesTheUsersSettingsAsTheyWere(t *testing.T) {
	for _, c := range []struct{ id, file, text string }{
		{"claude-code", ".claude/settings.json", "{\n  \"permissions\": {\n    \"allow\": [\"Bash(ls *)\"]\n  },\n  \"model\": \"opus\"\n}\n"},
		{"claude-code", ".claude/settings.json", `{"env": {"CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS": "300000"}}`},
		// These users had already chosen some of what set-up writes.
		{"claude-code", ".claude/settings.json", `{"env": {"CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS": "0"}, "permissions": {"allow": ["mcp__askbridge"]}}`},
		{"opencode", ".config/opencode/opencode.json", `{"mcp": {}, "permission": {"*": "ask", "askbridge_*": "allow"}}`},
		{"codex", ".codex/config.toml", "# Mine.\r\nmodel = \"o3\"\r\n"},
		{"opencode", ".config/opencode/opencode.json", `{"mcp": {}, "permission": "ask"}`},
		{"opencode", ".config/opencode/opencode.json", `{"mcp": {}, "permission": {"edit": "ask", "bash": "ask"}}`},
		{"zed", ".config/zed/settings.json", "{\n  // Mine.\n  \"context_servers\": {},\n  \"agent\": {\"dock\": \"left\"},\n}\n"},
	} {
		m := newMachine(t)
		path := filepath.Join(m.Home, c.file)
		write(t, path, c.text)
		if must(t, m.Do(named(t, c.id), Job{}, io.Discard)); read(t, path) == c.text || !m.Inspect(named(t, c.id)).Connected() {
			t.Errorf("%s is not connected:\n%s", c.id, read(t, path))
		}
		// Doing either again must not take the user's settings for askbridge's, or the reverse.
		for _, remove := range []bool{false, true, true} {
			must(t, m.Do(named(t, c.id), Job{Remove: remove}, io.Discard))
		}
		if read(t, path) != c.text || exists(path+addedSuffix) {
			t.Errorf("%s was:\n%s\nand is:\n%s", c.file, c.text, read(t, path))
		}
	}
}

func TestWhatStopsAnAgentIsFoundAndMended(t *testing.T) {
	const claudeSettings, codexConfig = ".claude/settings.json", ".codex/config.toml"
	for _, c := range []struct {
		id, file, old, new, harm string
		// fix is empty where set-up mends it.
		fix       string
		connected bool
	}{
		{"claude-code", ".claude.json", `"alwaysLoad": true`, `"alwaysLoad": false`, "does not see", "", false},
		{"claude-code", claudeSettings, `"mcp__askbridge"`, `"mcp__other"`, "stops at the desk", "", false},
		{"claude-code", claudeSettings, `"allow"`, `"ask": ["mcp__*"], "allow"`, "stops at the desk", "take mcp__* in permissions.ask out of", false},
		{"claude-code", claudeSettings, `"allow"`, `allow`, "cannot read its settings", "mend that file", false},
		{"claude-code", claudeSettings, `"0"`, `"5000"`, "every 110 s", "set env.CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS = 0 in", true},
		{"claude-code", claudeSettings, "askbridge answer", "rm", "no rule against", "", true},
		{"codex", codexConfig, `"code_mode", `, "", "can miss the answer", "", false},
		{"codex", codexConfig, "= 90000", "= 600", "tool_timeout_sec does not allow", "", false},
		{"codex", codexConfig, "command =", "enabled = false\ncommand =", "turned off", "", false},
		{"codex", ".codex/rules/askbridge.rules", "forbidden", "allow", "no rule against", "", true},
		{"gemini", ".gemini/settings.json", `"trust": true`, `"trust": false`, "stops at the desk", "", false},
		{"gemini", ".gemini/settings.json", "{", `{"mcp": {"excluded": ["askbridge"]},`, "turned off", "take askbridge in mcp.excluded out of", false},
		{"opencode", ".config/opencode/opencode.json", `"bash"`, `"*": "ask", "bash"`, "stops at the desk", "", false},
	} {
		m, client := newMachine(t), named(t, c.id)
		must(t, m.Connect(client).Err)
		path := filepath.Join(m.Home, c.file)
		write(t, path, strings.Replace(read(t, path), c.old, c.new, 1))
		s := m.Inspect(client)
		if len(s.Faults) != 1 || !strings.Contains(s.Faults[0].Harm, c.harm) || !strings.Contains(s.Faults[0].Fix, c.fix) || s.Connected() != c.connected {
			t.Errorf("%+v: got %+v", c, s)
		}
		if m.Connect(client); (m.Inspect(client).Faults == nil) != (c.fix == "") {
			t.Errorf("%+v: set-up left %+v", c, m.Inspect(client))
		}
	}
}

func TestConnectingAgainBringsHooksUpToDate(t *testing.T) {
	for _, id := range IDs(Hooked()) {
		m, c := newMachine(t), named(t, id)
		here := m.Program
		m.Program = "/old/askbridge"
		must(t, m.Do(c, Job{Hooks: true}, io.Discard))
		m.Program = here
		if faults := fmt.Sprint(m.Inspect(c).Faults); !strings.Contains(faults, "hooks are out of date") {
			t.Errorf("%s: %s", id, faults)
		}
		must(t, m.Do(c, Job{}, io.Discard))
		if s := m.Inspect(c); !s.Hooks || s.Faults != nil {
			t.Errorf("%s: %+v", id, s)
		}
	}
}

func TestConnectingAgainKeepsTheToolsThatTheUserChose(t *testing.T) {
	for before, after := range map[string]string{
		`"mcp", "--tools", "ask,interactive", "-t", "300", "--call-limit", "1m"`: "mcp --tools ask,interactive --timeout 300",
		`"mcp", "--tools=turn", "--disable-tools", "notify_human"`:               "mcp --tools ask,turn --disable-tools notify_human",
		`"run", "-t", "image", "askbridge", "mcp"`:                               "mcp --tools ask",
		`"--tools", "of-another-program"`:                                        "mcp --tools ask",
	} {
		m, c := newMachine(t), named(t, "cursor")
		path := m.expand(c.Files[0])
		write(t, path, `{"mcpServers": {"askbridge": {"command": "old", "args": [`+before+`]}}}`)
		must(t, m.Connect(c).Err)
		if got := strings.Join(commandOf(open(path), c)[1:], " "); got != after || m.Connect(c).Action != Present {
			t.Errorf("%s became %s", before, got)
		}
	}
}
