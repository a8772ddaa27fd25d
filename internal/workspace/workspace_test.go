package workspace

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWorktreesShareAProjectAndDifferInBranch(t *testing.T) {
	top := t.TempDir()
	for path, text := range map[string]string{
		"shop/.git/HEAD":                    "ref: refs/heads/main\n",
		"shop/.git/worktrees/fix/HEAD":      "ref: refs/heads/fix/cart\n",
		"shop/.git/worktrees/fix/commondir": "../..\n",
		"fix/.git":                          "gitdir: ../shop/.git/worktrees/fix\n",
		"old/.git/HEAD":                     "0123456789abcdef0123456789abcdef01234567\n",
	} {
		path = filepath.Join(top, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for dir, want := range map[string][2]string{
		"shop/src/cart": {"shop", "main"},
		"fix":           {"shop", "fix/cart"},
		"old":           {"old", "0123456"},
		"plain\nfolder": {"plain folder", ""},
	} {
		if at := At(filepath.Join(top, dir)); [2]string{at.Project, at.Branch} != want {
			t.Errorf("%q is %+v", dir, at)
		}
	}
}
