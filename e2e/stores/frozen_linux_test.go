package stores

import (
	"syscall"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

// A primary whose machine has died closes no connection.
func TestNodesLeaveAPrimaryThatHasFrozen(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) *team{"sentinel": onSentinel, "cluster": onCluster} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := start(t)
			m.ridesOut(t, func() { harness.Must(t, m.Primary.Process.Signal(syscall.SIGSTOP)) })
		})
	}
}
