package scope

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// ofFile returns the scope of a change to the file that one of the fields names.
func ofFile(fields map[string]any, field, dir string, others ...string) bridge.Scope {
	file, _ := fields[field].(string)
	inside, err := filepath.Rel(dir, file)
	if err != nil || filepath.Clean(file) != file || !only(fields, append(others, field)...) {
		return bridge.Scope{}
	}
	// The project itself may be reached through a link, as /tmp is on a Mac. Nothing inside it may.
	if file, err = filepath.EvalSymlinks(dir); err != nil {
		return bridge.Scope{}
	}
	for name := range strings.SplitSeq(inside, string(filepath.Separator)) {
		file = filepath.Join(file, name)
		// A dot starts "..", and also .git, .env and the agents' own settings, where a change can run code or lift a rule.
		if strings.HasPrefix(name, ".") || name == "opencode.json" || name == "opencode.jsonc" || !ordinary(file) {
			return bridge.Scope{}
		}
	}
	return bridge.Scope{File: file}
}

// ordinary reports whether path is a file, a folder or nothing yet, and so not a link or a device.
func ordinary(path string) bool {
	info, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().Type()&^fs.ModeDir == 0
}
