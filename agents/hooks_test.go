package agents

import (
	"io"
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
	ours := []any{map[string]any{"type": "command", "command": `'/Ann'\''s tools/askbridge' hook claude --timeout 55m`, "timeout": 3600}}
	if !edit.Equal(got["hooks"], map[string]any{
		"PermissionRequest": []any{map[string]any{"hooks": ours}},
		"PreToolUse":        []any{map[string]any{"matcher": "AskUserQuestion", "hooks": ours}},
		"Stop":              []any{map[string]any{"hooks": []any{map[string]any{"type": "command", "command": "say done"}}}, map[string]any{"hooks": ours}},
	}) || m.hook(c).Action != Present {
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
		for job, hooks := range map[Job]int{{Hooks: true}: 3, {Hooks: true, Remove: true}: 1} {
			must(t, m.Do(c, job, io.Discard))
			if text := read(t, path); !strings.Contains(text, own) || strings.Count(text, " hook claude") != hooks {
				t.Errorf("after %+v the settings are:\n%s", job, text)
			}
		}
	}
}
