package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Link makes askbridge a command of another name in a folder. It replaces a link to another askbridge, and nothing else.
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
