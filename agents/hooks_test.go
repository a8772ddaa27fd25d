package agents

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/edit"
)

func TestHooksStandBesideTheUsersOwnAndFollowTheBinary(t *testing.T) {
	m, c := newMachine(t), named(t, "claude-code")
	path := filepath.Join(m.Home, ".claude", "settings.json")
	const before = "{\n  \"hooks\": {\n    \"Stop\": [\n      {\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]}\n    ]\n  }\n}\n"
	write(t, path, before)
	for _, m.Program = range []string{"/old/askbridge", "/Ann's tools/askbridge"} {
		must(t, m.Do(c, Job{Hooks: true}, io.Discard))
	}
	got, err := edit.JSON{}.Decode(read(t, path))
	must(t, err)
	const command = `'/Ann'\''s tools/askbridge' hook claude --follow --timeout 12h`
	group := func(handler map[string]any) any { return map[string]any{"hooks": []any{handler}} }
	if !edit.Equal(edit.Get(got, "hooks", "PermissionRequest"), []any{group(map[string]any{"type": "command", "command": command, "timeout": 43500})}) ||
		!edit.Equal(edit.Get(got, "hooks", "PostToolUse"), []any{group(map[string]any{"type": "command", "command": command})}) ||
		!edit.Equal(list(edit.Get(got, "hooks", "Stop"))[0], group(map[string]any{"type": "command", "command": "say done"})) ||
		strings.Count(read(t, path), " hook claude") != len(c.Hooks.Events) || m.hooksPart(c).alters(false) {
		t.Errorf("the settings are:\n%s", read(t, path))
	}
	if must(t, m.Do(c, Job{Hooks: true, Remove: true}, io.Discard)); read(t, path) != before {
		t.Errorf("what is left is:\n%s", read(t, path))
	}
}

func TestAHookThatTheUserHasAddedToIsLeftAlone(t *testing.T) {
	m, c := newMachine(t), named(t, "claude-code")
	path := m.expand(c.Hooks.File)
	for _, own := range []string{"say done; askbridge hook claude", "KEY=k askbridge hook claude", "askbridge hook claude | tee log"} {
		write(t, path, `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "`+own+`"}]}]}}`)
		for job, hooks := range map[Job]int{{Hooks: true}: len(c.Hooks.Events), {Hooks: true, Remove: true}: 1} {
			must(t, m.Do(c, job, io.Discard))
			if text := read(t, path); !strings.Contains(text, own) || strings.Count(text, " hook claude") != hooks {
				t.Errorf("after %+v the settings are:\n%s", job, text)
			}
		}
	}
}

func TestEarlierHooksAreUpgraded(t *testing.T) {
	m, c := newMachine(t), named(t, "claude-code")
	path := m.expand(c.Hooks.File)
	must(t, m.Do(c, Job{Hooks: true}, io.Discard))
	fresh, err := edit.JSON{}.Decode(read(t, path))
	must(t, err)

	const earlier = `"hooks": [{"type": "command", "command": "/old/askbridge hook claude --timeout 55m", "timeout": 3600}]`
	write(t, path, `{"hooks": {"PermissionRequest": [{`+earlier+`}], "PreToolUse": [{"matcher": "AskUserQuestion", `+earlier+`}], "Stop": [{`+earlier+`}]}}`)
	must(t, m.Do(c, Job{Hooks: true}, io.Discard))
	if upgraded, err := (edit.JSON{}).Decode(read(t, path)); err != nil || !edit.Equal(upgraded, fresh) {
		t.Errorf("the settings are:\n%s", read(t, path))
	}
}

func TestEveryProgramsHooksNameTheBinaryAndCanBeRemoved(t *testing.T) {
	for _, id := range []string{"claude-code", "codex", "gemini", "opencode"} {
		m, c := newMachine(t), named(t, id)
		m.Program, m.ServerURL = "/opt/askbridge", "https://ask.example"
		path := m.expand(c.Hooks.File)
		must(t, m.Do(c, Job{Hooks: true}, io.Discard))
		if text := read(t, path); !strings.Contains(text, m.Program) || !strings.Contains(text, m.ServerURL) || !m.Inspect(c).Hooks {
			t.Errorf("%s has:\n%s", id, text)
		}
		must(t, m.Do(c, Job{Hooks: true, Remove: true}, io.Discard))
		if left, _ := os.ReadFile(path); strings.Contains(string(left), "askbridge") || m.Inspect(c).Hooks {
			t.Errorf("%s is left with:\n%s", id, left)
		}
	}
}

func TestHooksOfABinaryWithAnotherFileNameAreReplaced(t *testing.T) {
	for _, c := range Hooked() {
		for _, old := range []string{"/old/askbridge-linux-amd64", "/old/askbridge_1.2.exe"} {
			m := newMachine(t)
			for _, m.Program = range []string{old, "/new/askbridge"} {
				must(t, m.Do(c, Job{Hooks: true}, io.Discard))
			}
			if text := read(t, m.expand(c.Hooks.File)); strings.Contains(text, "/old/") {
				t.Errorf("%s would send each prompt twice:\n%s", c.ID, text)
			}
		}
	}
}

func TestAllOfSetUpGoesWhereAProgramsVariableLeads(t *testing.T) {
	for id, variable := range map[string]string{"claude-code": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME", "gemini": "GEMINI_CLI_HOME", "opencode": "XDG_CONFIG_HOME"} {
		m, elsewhere := newMachine(t), t.TempDir()
		m.Getenv = func(name string) string { return map[string]string{variable: elsewhere}[name] }
		must(t, m.Do(named(t, id), Job{Hooks: true}, io.Discard))
		if atHome, _ := os.ReadDir(m.Home); len(atHome) > 0 || !m.Inspect(named(t, id)).Hooks {
			t.Errorf("%s does not read %v", id, atHome)
		}
	}
}

func TestTheBackupIsTheUsersFileWhenHooksShareIt(t *testing.T) {
	for _, id := range []string{"claude-code", "gemini"} {
		m, c := newMachine(t), named(t, id)
		const before = `{"theme": "dark"}`
		write(t, m.expand(c.Hooks.File), before)
		must(t, m.Do(c, Job{Hooks: true}, io.Discard))
		if backup := read(t, m.expand(c.Hooks.File)+".askbridge-backup"); backup != before {
			t.Errorf("%s has the backup:\n%s", id, backup)
		}
	}
}
