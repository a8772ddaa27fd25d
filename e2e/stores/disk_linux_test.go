package stores

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

// smallDisk puts a home's data on a file system of 2 MiB. That is mounted in a namespace
// of its own, and reached through the process which holds the namespace.
func smallDisk(t *testing.T) (h *harness.Home, fill, free func()) {
	const mount = `mount -t tmpfs -o size=2m tmpfs "$0" && echo mounted && `
	point := t.TempDir()
	if output, err := exec.Command("unshare", "-rm", "sh", "-c", mount+"true", point).CombinedOutput(); err != nil && os.Getenv("CI") != "true" {
		t.Skipf("this needs unshare and the right to make a namespace: %v %s", err, output)
	}
	hold := exec.Command("unshare", "-rm", "sh", "-c", mount+"exec cat", point)
	must(hold.StdinPipe())
	holder := harness.Launch(t, hold)
	holder.Stdout.Await("mounted")
	disk := fmt.Sprintf("/proc/%d/root%s", holder.PID(), point)

	h = harness.NewHome(t)
	harness.Must(t, os.Symlink(disk, filepath.Dir(h.DataDir())))
	filler := filepath.Join(disk, "filler")
	return h, func() {
		if err := os.WriteFile(filler, make([]byte, 2<<20+1), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("the disk did not fill: %v", err)
		}
	}, func() { harness.Must(t, os.Remove(filler)) }
}

func TestFullDiskRefusesUntilItHasRoom(t *testing.T) {
	t.Parallel()
	h, fill, free := smallDisk(t)
	ridesOutBeingFull(h, []string{"no space left on device", "free some space"}, fill, free)
	fill()
	harness.Contains(t, h.Run(1, "doctor").Stdout.String(), "no space left on device", "free some space")
}

func TestFirstStartOnAFullDiskLeavesNoHalfMadeStore(t *testing.T) {
	t.Parallel()
	h, fill, free := smallDisk(t)
	fill()
	refusedEverywhere(h, "no space left on device", "free some space")
	equal(t, must(filepath.Glob(storeFile(h)+"*")), nil)
	free()
	h.Run(0, "notify", "Room at last")
}
