package hook

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// heading returns the block that goes before a tool's input, so that the whole starts with what
// the call does: "Edit src/cart.go". A command needs none, since [Describe] puts it first.
func heading(tool string, input json.RawMessage, dir string) string {
	var fields Object
	_ = json.Unmarshal(input, &fields) // Input of another shape has no subject but its tool.
	command, _ := fields["command"].(string)
	var subjects []change
	if tool == "apply_patch" {
		subjects = patched(command)
	} else if !bridge.Blank(command) {
		return ""
	}
	for _, name := range []string{"file_path", "filePath", "filepath", "notebook_path", "url", "query", "pattern", "path"} {
		// A part of a longer text could be a part of a secret, which masking would not know.
		if text, _ := fields[name].(string); len(subjects) == 0 && text != "" && !strings.Contains(text, "\n") && len(text) <= bridge.MaxDir {
			subjects = []change{edited(text, fields)}
		}
	}
	for i, c := range subjects {
		// A path is shortened only where that hides no "..".
		if inside, ok := strings.CutPrefix(c.subject, dir+string(filepath.Separator)); ok && dir != "" && filepath.Clean(c.subject) == c.subject {
			subjects[i].subject = inside
		}
	}
	return block("", strings.TrimSpace(bridge.Label(tool, bridge.MaxLabel)+" "+listChanges(subjects))) + "\n"
}
