//go:build unix

package edit

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, path, want string, mode os.FileMode) {
	t.Helper()
	data, _ := os.ReadFile(path)
	info, err := os.Lstat(path)
	must(t, err)
	if string(data) != want || info.Mode() != mode {
		t.Errorf("%s holds %q with mode %v, want %q with %v", path, data, info.Mode(), want, mode)
	}
}

func rewrite(path string) error {
	f, err := Read(path)
	if err != nil {
		return err
	}
	return f.Write(f.Text + "é")
}

func TestTheEncodingTheModeAndALinkStay(t *testing.T) {
	for before, added := range map[string]string{"a": "é", "caf\xe9": "é", "\ufeffa": "é", "\xff\xfea\x00": "\xe9\x00", "\xfe\xff\x00a": "\x00\xe9"} {
		dir := t.TempDir()
		link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
		must(t, errors.Join(os.WriteFile(target, []byte(before), 0o600), os.Chmod(target, 0o664), os.Symlink("target", link)))
		must(t, rewrite(link))
		holds(t, target, before+added, 0o664)
		holds(t, link+backupSuffix, before, 0o600)
	}
}

func TestALinkToNothingGetsItsFile(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Symlink("dotfiles/new", filepath.Join(dir, "link")))
	must(t, rewrite(filepath.Join(dir, "link")))
	holds(t, filepath.Join(dir, "dotfiles", "new"), "é", 0o600)
}

func TestAFileThatCannotSafelyBeWrittenIsLeftAlone(t *testing.T) {
	for _, c := range []struct {
		data, want string
		mode       os.FileMode
	}{{"a", "read-only", 0o400}, {"\xff\xfea", "encoding", 0o600}, {"a\x00b\x00", "encoding", 0o600}} {
		path := filepath.Join(t.TempDir(), "file")
		must(t, os.WriteFile(path, []byte(c.data), c.mode))
		if err := rewrite(path); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.data, err, c.want)
		}
		holds(t, path, c.data, c.mode)
	}
}

func TestAnotherProgramsWriteIsNotLost(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	f, err := Read(path)
	must(t, errors.Join(err, os.WriteFile(path, []byte("theirs"), 0o600)))
	if f.Write("ours") == nil {
		t.Error("the write was accepted")
	}
	holds(t, path, "theirs", 0o600)
}
