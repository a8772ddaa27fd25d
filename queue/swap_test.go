package queue_test

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue/storetest"
)

func TestSwapChangesAllOfItsDocumentsOrNone(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		swap := func(kind, old, next string) bridge.Swap {
			return bridge.Swap{Kind: kind, Name: "x", Old: []byte(old), New: []byte(next)}
		}
		try := func(subject string, swaps ...bridge.Swap) error {
			return s.Swap(t.Context(), swaps, bridge.LogEntry{At: time.Now(), Type: bridge.EventAgentJoined, WaitID: subject})
		}
		storetest.Check(t, try("made", swap("a", "", "1\x00\xff"), swap("b", "", "2")))
		storetest.Equal(t, try("exists", swap("b", "2", "3"), swap("a", "", "3")), bridge.ErrConflict)
		storetest.Equal(t, try("differs", swap("a", "1\x00\xff", ""), swap("b", "9", "9")), bridge.ErrConflict)
		storetest.Equal(t, try("missing", swap("c", "1", "2")), bridge.ErrConflict)
		storetest.Check(t, try("changed", swap("a", "1\x00\xff", ""), swap("b", "2", "4"), swap("c", "", "")))

		s.restart()
		storetest.Equal(t, len(storetest.Must(s.Names(t.Context(), "a")))+len(storetest.Must(s.Names(t.Context(), "c"))), 0)
		storetest.Equal(t, string(storetest.Must(s.Load(t.Context(), "b", "x"))), "4")
		storetest.Equal(t, storetest.LogOf(t, s), []string{"changed", "made"})
	})
}

func TestRacingSwapsLoseNoUpdateAndEachIsNoticed(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		const writers = 8
		notices := make(chan bridge.Notice, writers+1)
		var wg sync.WaitGroup
		defer wg.Wait()
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		wg.Go(func() { s.Watch(ctx, func(n bridge.Notice) { notices <- n }) })
		storetest.Equal(t, (<-notices).Missed, true)

		for range writers {
			wg.Go(func() {
				for err := bridge.ErrConflict; errors.Is(err, bridge.ErrConflict); {
					old := storetest.Must(s.Load(ctx, "counts", "x"))
					n, _ := strconv.Atoi(string(old))
					err = s.Swap(ctx, []bridge.Swap{{Kind: "counts", Name: "x", Old: old, New: []byte(strconv.Itoa(n + 1))}, {Kind: "counts", Name: "only read"}})
				}
			})
		}
		for range writers {
			storetest.Equal(t, (<-notices).Documents, []string{"counts/x"})
		}
		storetest.Equal(t, string(storetest.Must(s.Load(ctx, "counts", "x"))), strconv.Itoa(writers))
	})
}
