package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/askbridge/askbridge/queue/queuetest"
)

// otherUID is the second account. It needs no entry in /etc/passwd.
const otherUID = 54321

// NewOtherHome returns the home of another operating-system user, whose commands run as
// that user. Its requests, and those of a browser, are still the tester's. It needs root.
func NewOtherHome(t *testing.T) *Home {
	if os.Geteuid() != 0 {
		if os.Getenv("CI") == "true" {
			t.Fatal("only root can act as a second user; run CI as root")
		}
		t.Skip("only root can act as a second user")
	}
	// Nobody else can enter t.TempDir, nor perhaps the binary's folder.
	dir, err := os.MkdirTemp("", "askbridge-other-")
	Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	Must(t, os.Chown(dir, otherUID, otherUID))
	h := &Home{T: t, Dir: dir, Cwd: dir, URL: "http://" + queuetest.FreeAddress(t), Binary: filepath.Join(dir, "askbridge")}
	Must(t, exec.Command("install", "-m", "755", Binary(), h.Binary).Run())
	h.account = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: otherUID, Gid: otherUID}}
	return h
}
