package hook

import "testing"

func TestPermissionLeadsWithItsCommandOrFile(t *testing.T) {
	for _, c := range []struct{ tool, input, want string }{
		{"Bash", `{"command": "npm test", "description": "Run the tests"}`, "npm test"},
		{"Bash", `{"command": "ls\n\nrm -rf data"}`, "ls ⏎ rm -rf data"},
		{"Bash", `{"command": "echo '\n` + "```" + `\n' \u202e"}`, "echo ' ⏎ ``` ⏎ ' ⟨U+202E⟩"},
		{"Edit", `{"file_path": "/shop/src/cart.go", "old_string": "a", "new_string": "b"}`, "Edit src/cart.go"},
		{"Write", `{"file_path": "/shop/../etc/hosts", "content": "a"}`, "Write /shop/../etc/hosts"},
		{"apply_patch", `{"command": "*** Begin Patch\n*** Update File: a.go\n@@\n+x\n*** Delete File: b.go\n*** End Patch"}`, "apply_patch a.go, b.go"},
		{"WebFetch", `{"url": "https://example.com/a", "prompt": "Read it"}`, "WebFetch https://example.com/a"},
		{"mcp__db__drop", `{"table": 1}`, "mcp__db__drop"},
	} {
		if q := Permission(c.tool, []byte(c.input), "/shop"); q.Text != c.want || !q.RepeatsContext() {
			t.Errorf("%s %s asks %q, want %q", c.tool, c.input, q.Text, c.want)
		}
	}
}
