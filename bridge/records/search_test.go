package records

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// busyIndex gains an entry before each read. Its filter passes the ids that end in "00".
type busyIndex struct {
	bridge.Store
	size int
}

func (b *busyIndex) Range(_ context.Context, s bridge.Span) (entries []bridge.Entry, _ error) {
	b.size++
	for n := b.size - s.Offset; n > 0 && len(entries) < s.Limit; n-- {
		entries = append(entries, bridge.Entry{ID: fmt.Sprintf("%04d", n), At: time.Unix(int64(n/2), 0)})
	}
	return entries, nil
}

func (*busyIndex) Filter(_ context.Context, _ bridge.Filter, ids ...string) ([]string, error) {
	return slices.DeleteFunc(ids, func(id string) bool { return !strings.HasSuffix(id, "00") }), nil
}

func TestMatchingStopsEarlyAndFindsNoWaitTwiceWhileOthersClose(t *testing.T) {
	for enough, want := range map[int]int{10: 10, 11: 29, 30: 40} {
		// The first span ends at 3100, which the next new entry pushes into the second.
		ids, all, err := New(&busyIndex{size: 4098}, nil).Matching(t.Context(), bridge.IndexClosed, bridge.Filter{}, enough)
		if err != nil || len(ids) != want || all != (want == 40) {
			t.Fatalf("asked for %d: got %d, all %v, %v; want %d", enough, len(ids), all, err, want)
		}
		for i, id := range ids {
			if id != fmt.Sprintf("%04d", 4000-100*i) {
				t.Fatalf("asked for %d: got %v", enough, ids)
			}
		}
	}
}
