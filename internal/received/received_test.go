package received

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue/storetest"
)

func save(dir, name string) (string, error) {
	return Save(dir, bridge.Attachment{ID: "../" + name, Name: name, Size: 2}, strings.NewReader("!*"))
}

func TestANameNeverChoosesAFolderAndGitSeesNothing(t *testing.T) {
	dir := t.TempDir()
	storetest.Check(t, exec.Command("git", "init", "--quiet", dir).Run())
	for sent, want := range map[string]string{
		"build.log": "build.log", "../../.bashrc": ".bashrc", `C:\Users\a\报告 1.txt`: "报告 1.txt", "/etc/hosts": "hosts", "..": "file", "": "file",
		".gitignore": ".gitignore", "a\nb$(id).txt": "ab_(id).txt", strings.Repeat("长", 300) + ".log": strings.Repeat("长", 65) + ".log",
	} {
		path := storetest.Must(save(dir, sent))
		storetest.Equal(t, []string{filepath.Dir(filepath.Dir(path)), filepath.Base(path)}, []string{filepath.Join(dir, Folder), want})
		storetest.Equal(t, string(storetest.Must(os.ReadFile(path))), "!*")
	}
	storetest.Equal(t, string(storetest.Must(exec.Command("git", "-C", dir, "status", "--porcelain", "--untracked-files=all").Output())), "")
}

func TestWithNoFolderOfItsOwnAFileGoesToTheTemporaryOne(t *testing.T) {
	linked, elsewhere, temp := t.TempDir(), t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temp)
	storetest.Check(t, os.Symlink(elsewhere, filepath.Join(linked, Folder)))
	for _, dir := range []string{linked, ""} {
		storetest.Equal(t, strings.HasPrefix(storetest.Must(save(dir, "a.log")), os.TempDir()), true)
	}
	storetest.Equal(t, len(storetest.Must(os.ReadDir(elsewhere))), 0)
}

func TestAFileThatIsNotWholeGetsNoPath(t *testing.T) {
	dir := t.TempDir()
	for _, a := range []bridge.Attachment{{Name: "short.log", Size: 3}, {Name: "changed.log", Size: 2, SHA256: "00"}} {
		if path, err := Save(dir, a, strings.NewReader("ab")); err == nil {
			t.Errorf("saved %s", path)
		}
	}
	storetest.Equal(t, len(storetest.Must(filepath.Glob(filepath.Join(dir, Folder, "*", "*")))), 0)
}

func TestOldCopiesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	old, recent := storetest.Must(save(dir, "old.log")), storetest.Must(save(dir, "recent.log"))
	storetest.Check(t, os.Chtimes(filepath.Dir(old), time.Time{}, time.Now().Add(-keep-time.Hour)))
	storetest.Must(save(dir, "new.log"))
	_, oldErr := os.Stat(old)
	_, recentErr := os.Stat(recent)
	storetest.Equal(t, []bool{os.IsNotExist(oldErr), recentErr == nil}, []bool{true, true})
}
