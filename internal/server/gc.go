package server

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// A node that allocates more than busyBytes in a second gets headroom more between collections.
	busyBytes, headroom = 8 << 20, 32 << 20
	usualPercent        = 100
	// smallestHeap is the size below which the runtime scales its own minimum by the percentage instead.
	smallestHeap = 4 << 20
)

// paceCollector gives a busy node a fixed allowance of garbage. Its heap is so small that the
// default collects dozens of times a second, while a higher GOGC would multiply a large heap and
// keep an idle node from shrinking. A GOGC in the environment turns it off.
func paceCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for before, set := uint64(0), usualPercent; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		metrics.Read(samples)
		allocated, live := samples[0].Value.Uint64(), samples[1].Value.Uint64()
		percent := usualPercent
		if before > 0 && allocated-before > busyBytes {
			percent += int(100 * headroom / max(live, smallestHeap))
		}
		if before = allocated; percent != set {
			set = percent
			debug.SetGCPercent(percent)
		}
	}
}
