// Package workspace tells where a command runs, so that a person can tell agents apart.
package workspace

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

const shortCommit = 7

// Here returns the asker for a session in the working directory.
func Here(session string) bridge.Asker {
	dir, _ := os.Getwd()
	asker := At(dir)
	asker.Session = session
	return asker
}

// At returns the host, and the project and branch that dir belongs to. It reads
// git's files, which is quicker than running git and works where that is missing.
func At(dir string) bridge.Asker {
	host, _ := os.Hostname()
	project, branch := filepath.Base(dir), ""
	if root, gitDir := findGit(dir); root != "" {
		project, branch = projectOf(root, gitDir), branchOf(gitDir)
	}
	if dir == "" || dir == filepath.Dir(dir) {
		// Some desktop clients start every server in the root, which says nothing of the agent.
		project, dir = "", ""
	}
	label := func(s string) string { return bridge.Label(s, bridge.MaxLabel) }
	return bridge.Asker{Project: label(project), Branch: label(branch), Host: label(host), Dir: bridge.Label(dir, bridge.MaxDir)}
}

// findGit returns the top of the checkout that holds dir, and its git directory.
func findGit(dir string) (root, gitDir string) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		gitDir = filepath.Join(dir, ".git")
		if linked, ok := strings.CutPrefix(read(gitDir), "gitdir: "); ok {
			return dir, under(dir, linked)
		}
		if read(filepath.Join(gitDir, "HEAD")) != "" {
			return dir, gitDir
		}
	}
	return "", ""
}

// projectOf names a worktree after its main repository, so that only the branch differs.
func projectOf(root, gitDir string) string {
	common := read(filepath.Join(gitDir, "commondir"))
	if common == "" {
		return filepath.Base(root)
	}
	if common = under(gitDir, common); strings.HasPrefix(filepath.Base(common), ".") {
		common = filepath.Dir(common)
	}
	return strings.TrimSuffix(filepath.Base(common), ".git")
}

func branchOf(gitDir string) string {
	head := read(filepath.Join(gitDir, "HEAD"))
	switch branch, onBranch := strings.CutPrefix(head, "ref: refs/heads/"); {
	case branch == ".invalid": // The repository keeps its refs in a binary table.
		return ""
	case onBranch:
		return branch
	default:
		return head[:min(len(head), shortCommit)]
	}
}

func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return strings.TrimSpace(string(data))
}

// Root returns the top of the checkout that holds dir, or nothing.
func Root(dir string) string {
	root, _ := findGit(dir)
	return root
}
