package hook

import (
	"strings"
	"testing"
)

func TestPermissionLeadsWithItsCommandOrFile(t *testing.T) {
	lines := func(line string, n int) string { return strings.Repeat(line+`\n`, n) }
	for _, c := range []struct{ tool, input, want string }{
		{"Bash", `{"command": "npm test", "description": "Run the tests"}`, "npm test"},
		{"Bash", `{"command": "ls\n\nrm -rf data"}`, "ls ⏎ rm -rf data"},
		{"Bash", `{"command": "echo '\n` + "```" + `\n' \u202e"}`, "echo ' ⏎ ``` ⏎ ' ⟨U+202E⟩"},
		{"Edit", `{"file_path": "/shop/src/cart.go", "old_string": "a", "new_string": "b"}`, "Edit src/cart.go"},
		{"Write", `{"file_path": "/shop/../etc/hosts", "content": "a"}`, "Write /shop/../etc/hosts"},
		{"apply_patch", `{"command": "*** Begin Patch\n*** Update File: a.go\n@@\n+x\n*** Delete File: b.go\n*** End Patch"}`, "apply_patch a.go, b.go"},
		{"Edit", `{"file_path": "/shop/a.go", "old_string": "` + lines("-a", 9) + `", "new_string": "` + lines("b", 30) + `"}`, "Edit a.go +30 −9"},
		{"Write", `{"file_path": "/shop/a.go", "content": "` + lines("b", 30) + `"}`, "Write a.go +30"},
		{"edit", `{"filepath": "/shop/a.go", "diff": "--- a.go\n+++ a.go\n@@ -1 +1 @@\n same\n--- gone\n` + lines("+b", 30) + `"}`, "edit a.go +30 −1"},
		{"apply_patch", `{"command": "*** Update File: a.go\n-a\n` + lines("+b", 30) + `*** Add File: b.go\n+c\n"}`, "apply_patch a.go +30 −1, b.go +1"},
		{"apply_patch", `{"command": "*** Delete File: a\n*** Delete File: b\n*** Delete File: c\n*** Add File: d\n` + lines("+b", 30) + `"}`, "apply_patch 4 files +30: a, b, c, d +30"},
		{"WebFetch", `{"url": "https://example.com/a", "prompt": "Read it"}`, "WebFetch https://example.com/a"},
		{"mcp__db__drop", `{"table": 1}`, "mcp__db__drop"},
	} {
		if q := Permission(c.tool, []byte(c.input), "/shop"); q.Text != c.want || !q.RepeatsContext() || !q.FromContext {
			t.Errorf("%s %s asks %q, want %q", c.tool, c.input, q.Text, c.want)
		}
	}
}

func TestStopSaysWhetherItsQuestionIsTheAgentsWords(t *testing.T) {
	for lastMessage, want := range map[string]bool{"All done.": true, "": false} {
		if q := StopPrompt(lastMessage, nil).Question; q.FromContext != want {
			t.Errorf("after %q it asks %+v", lastMessage, q)
		}
	}
}
