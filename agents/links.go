package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/askbridge/askbridge/compat/aiia"
	"github.com/askbridge/askbridge/compat/interactive"
	"github.com/askbridge/askbridge/compat/turn"
)

// LinkNames lists the commands that askbridge stands in for when it is run under their names.
func LinkNames() []string {
	return []string{turn.Command, turn.StdioCommand, aiia.Command, interactive.Command}
}

// Link makes one such command in a folder. It replaces a link to another askbridge, and nothing else.
func (m Machine) Link(dir, name string) (path string, made bool, err error) {
	link := os.Symlink
	if m.OS == "windows" {
		// A symbolic link would need an administrator.
		name, link = name+".exe", os.Link
	}
	path = filepath.Join(dir, name)
	switch target, _ := os.Readlink(path); {
	case sameFile(path, m.Program):
		return path, false, nil
	case strings.TrimSuffix(filepath.Base(target), ".exe") == "askbridge":
		err = os.Remove(path)
	case exists(path):
		return path, false, fmt.Errorf("%s is another program; uninstall it, or choose another folder with --dir", path)
	default:
		err = os.MkdirAll(dir, 0o755)
	}
	if err == nil {
		err = link(m.Program, path)
	}
	if err != nil {
		return path, false, fmt.Errorf("%w; choose a folder that you can write to with --dir", err)
	}
	return path, true, nil
}
