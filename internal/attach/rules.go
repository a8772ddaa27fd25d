package attach

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/internal/workspace"
)

// Rules say which files one process may send. Make them as it starts, so that the agent cannot move their bounds.
type Rules struct {
	dir, home string
	// folders holds the workspace, if there is one, and then the temporary folder.
	folders []folder
	own     []string
	// noWorkspace is set when dir is too wide to be one.
	noWorkspace bool
}

// folder is one that files may come from, with its links resolved.
type folder struct {
	path string
	info fs.FileInfo
}

// Here returns the rules for this process. own lists askbridge's own files and folders.
func Here(own []string) Rules {
	dir, _ := os.Getwd()
	home, _ := os.UserHomeDir()
	temps := []string{os.TempDir()}
	if runtime.GOOS == "darwin" {
		temps = append(temps, "/tmp") // TMPDIR is elsewhere, and programs use both.
	}
	return New(dir, home, temps, own)
}

// New returns the rules for an agent that works in dir. Its workspace is the git root, or else
// dir. A home or the root folder is no workspace, and no temporary folder either.
func New(dir, home string, temps, own []string) Rules {
	r := Rules{dir: dir, home: home, own: own}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil && !r.allow(workspace.Root(resolved)) {
		r.noWorkspace = !r.allow(resolved)
	}
	for _, temp := range temps {
		r.allow(temp)
	}
	return r
}

// allow adds a folder, unless it is too wide.
func (r *Rules) allow(path string) bool {
	if !filepath.IsAbs(path) {
		return false
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil || path == filepath.Dir(path) || isHome(path) {
		return false
	}
	info, err := os.Stat(path)
	if err != nil || sameAsAny(info, r.home) {
		return false
	}
	r.folders = append(r.folders, folder{path, info})
	return true
}

// isHome reports whether a path is where systems keep someone's home, or all of them.
func isHome(path string) bool {
	names := strings.Split(strings.ToLower(filepath.ToSlash(path[len(filepath.VolumeName(path)):])), "/")[1:]
	return len(names) <= 2 && (names[0] == "home" || names[0] == "users") || slices.Equal(names, []string{"root"})
}

// folderOf returns the innermost allowed folder that holds a resolved path, and the path from there.
func (r Rules) folderOf(path string) (top folder, inside string, ok bool) {
	for _, f := range r.folders {
		if rel, err := filepath.Rel(f.path, path); err == nil && filepath.IsLocal(rel) && len(f.path) > len(top.path) {
			top, inside, ok = f, rel, true
		}
	}
	return top, inside, ok
}

func (r Rules) outside() error {
	var paths []string
	for _, f := range r.folders {
		paths = append(paths, f.path)
	}
	if r.noWorkspace {
		return fmt.Errorf("it is outside the workspace and the temporary folder (%s); a home or the root folder is no workspace, "+
			"so work in a project's folder, or copy the file to the temporary one", strings.Join(paths, ", "))
	}
	return fmt.Errorf("it is outside the workspace and the temporary folder (%s); only files there can be sent", strings.Join(paths, ", "))
}

// isOwn reports whether a resolved path is one of askbridge's own, or under one.
func (r Rules) isOwn(path string) bool {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && sameAsAny(info, r.own...) {
			return true
		}
	}
	return false
}

// sameAsAny compares files and not their names, which can differ by letter case or a link.
func sameAsAny(info fs.FileInfo, paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		other, err := os.Stat(path)
		return err == nil && os.SameFile(info, other)
	})
}
