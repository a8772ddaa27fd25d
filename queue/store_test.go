package queue

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue/queuetest"
)

var onCluster = flag.Bool("cluster", false, "also run the stores' suite on a Redis Cluster, which takes seconds to form for each test")

// fixture is a store under test. restart closes it, restarts what is behind it, and opens it again.
type fixture struct {
	Store
	restart func()
}

func eachStore(t *testing.T, test func(t *testing.T, s *fixture)) {
	t.Parallel()
	run := func(t *testing.T, open func() (Store, error), between func()) {
		s := &fixture{Store: must(open())}
		s.restart = func() {
			check(t, s.Close())
			between()
			s.Store = must(open())
		}
		defer func() { check(t, s.Close()) }()
		test(t, s)
	}
	t.Run("embedded", func(t *testing.T) {
		dir := t.TempDir()
		run(t, func() (Store, error) { return OpenEmbedded(dir) }, func() {})
	})
	t.Run("redis", func(t *testing.T) {
		server := queuetest.StartRedis(t)
		run(t, func() (Store, error) { return openRedis(t.Context(), server.URL) }, func() {
			server.Stop()
			server.Start()
		})
	})
	if *onCluster {
		t.Run("cluster", func(t *testing.T) {
			pair, others := queuetest.StartCluster(t, queuetest.Access{})
			run(t, func() (Store, error) { return openRedis(t.Context(), "redis-cluster://"+others[0].Address) }, func() {
				pair.Primary.Stop()
				pair.Primary.Start()
				pair.Primary.Await("cluster_state:ok", "CLUSTER", "INFO")
			})
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

var epoch = time.Date(2030, 1, 2, 3, 4, 5, 678901000, time.UTC)

func openWait(n int) bridge.Wait {
	at := epoch.Add(time.Duration(n) * time.Microsecond)
	return bridge.Wait{
		ID: fmt.Sprintf("wait_%04d", n), Status: bridge.Pending, CreatedAt: at,
		Question: bridge.Question{Text: "Ship it? 发布 🚀 <b>\x00", Options: []string{"Yes", "No"}},
		Events:   []bridge.Event{{Rev: 1, Type: bridge.EventCreated, At: at}},
	}
}

func create(t *testing.T, s bridge.Store, w bridge.Wait) bridge.Wait {
	t.Helper()
	change := bridge.NewChange(bridge.Wait{}, w, nil)
	check(t, s.Put(t.Context(), change))
	return *change.Wait
}

func canceled(w bridge.Wait) bridge.Wait {
	w.Status, w.ClosedAt = bridge.Canceled, w.CreatedAt.Add(time.Hour)
	return w
}

func idsIn(t *testing.T, s bridge.Store, span bridge.Span) (ids []string) {
	for _, e := range must(s.Range(t.Context(), span)) {
		ids = append(ids, e.ID)
	}
	return ids
}

func logOf(t *testing.T, s bridge.Store) (subjects []string) {
	for entry, err := range s.Log(t.Context()) {
		check(t, err)
		subjects = append(subjects, entry.WaitID)
	}
	return subjects
}

func TestEverythingSurvivesARestart(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		w := create(t, s, openWait(1))
		check(t, s.Save(t.Context(), "kind", "name", []byte("value")))
		s.restart()

		equal(t, must(s.Get(t.Context(), "missing", w.ID)), []bridge.Wait{w})
		equal(t, must(s.Range(t.Context(), bridge.Span{Index: "open"})), []bridge.Entry{{ID: w.ID, At: w.CreatedAt}})
		equal(t, logOf(t, s), []string{w.ID})
		equal(t, string(must(s.Load(t.Context(), "kind", "name"))), "value")
	})
}

func TestOneOfManyWritersOfAVersionWins(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		w := create(t, s, openWait(1))
		var wins atomic.Int32
		var wg sync.WaitGroup
		for range 50 {
			wg.Go(func() {
				if err := s.Put(t.Context(), bridge.NewChange(w, canceled(w), nil)); err == nil {
					wins.Add(1)
				} else if !errors.Is(err, bridge.ErrConflict) {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		equal(t, wins.Load(), 1)
		equal(t, s.Put(t.Context(), bridge.NewChange(bridge.Wait{}, w, nil)), bridge.ErrConflict)
	})
}

func TestIndexesFollowTheWait(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		w := create(t, s, openWait(1))
		change := bridge.NewChange(w, canceled(w), nil)
		check(t, s.Put(t.Context(), change))
		equal(t, idsIn(t, s, bridge.Span{Index: "open"}), nil)
		equal(t, idsIn(t, s, bridge.Span{Index: "closed"}), []string{w.ID})

		check(t, s.Put(t.Context(), bridge.NewChange(*change.Wait, bridge.Wait{}, nil)))
		equal(t, must(s.Count(t.Context(), "closed")), 0)
		equal(t, len(must(s.Get(t.Context(), w.ID))), 0)
	})
}

func TestRangePagesBothWays(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		for _, n := range []int{3, 1, 4, 2} {
			create(t, s, openWait(n))
		}
		create(t, s, canceled(openWait(5)))
		equal(t, idsIn(t, s, bridge.Span{Index: "open", Offset: 1, Limit: 2}), []string{"wait_0002", "wait_0003"})
		equal(t, idsIn(t, s, bridge.Span{Index: "open", NewestFirst: true, Offset: 2}), []string{"wait_0002", "wait_0001"})
		equal(t, idsIn(t, s, bridge.Span{Index: "open", Offset: 9}), nil)
		equal(t, idsIn(t, s, bridge.Span{Index: "ope", NewestFirst: true}), nil)
		equal(t, must(s.Count(t.Context(), "open")), 4)
	})
}

func TestCapHoldsUnderARaceAndRefusesTheWholeChange(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		const limit = 2 * cacheCountsFrom
		put := func(n int) error {
			return s.Put(t.Context(), bridge.NewChange(bridge.Wait{}, openWait(n), map[string]int{"open": limit}))
		}
		var wg sync.WaitGroup
		for n := range 3 * limit {
			wg.Go(func() { _ = put(n) })
		}
		wg.Wait()
		stored := idsIn(t, s, bridge.Span{Index: "open"})
		equal(t, len(stored), limit)
		equal[error](t, put(999), &bridge.FullError{Index: "open"})
		equal(t, len(must(s.Get(t.Context(), "wait_0999"))), 0)
		equal(t, len(logOf(t, s)), limit)

		w := must(s.Get(t.Context(), stored[0]))[0]
		check(t, s.Put(t.Context(), bridge.NewChange(w, canceled(w), nil)))
		check(t, put(999))
	})
}

func TestLogReadsNewestFirstAndTrims(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		var entries []bridge.LogEntry
		var want []string
		for n := range 2*logPage + 1 {
			entries = append(entries, bridge.LogEntry{At: time.Now(), Type: "test", WaitID: fmt.Sprint(n)})
			want = append(want, fmt.Sprint(n))
		}
		slices.Reverse(want)
		check(t, s.Append(t.Context(), entries...))
		check(t, s.Trim(t.Context(), time.Now().Add(-time.Hour)))
		equal(t, logOf(t, s), want)

		check(t, s.Trim(t.Context(), time.Now().Add(time.Hour)))
		equal(t, logOf(t, s), nil)
	})
}

func TestWatchHearsWritesInOrder(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		ctx, stop := context.WithCancel(t.Context())
		notices := make(chan bridge.Notice, 8)
		var wg sync.WaitGroup
		wg.Go(func() { s.Watch(ctx, func(n bridge.Notice) { notices <- n }) })
		defer wg.Wait()
		defer stop()
		equal(t, (<-notices).Missed, true)

		w := openWait(1)
		w.Deadline = epoch.Add(time.Hour)
		create(t, s, w)
		check(t, s.Append(ctx, bridge.LogEntry{Type: "test"}))
		first := <-notices
		equal(t, first.WaitID, w.ID)
		equal(t, first.Due, []bridge.Due{{Lane: "lane:clock", At: w.Deadline}})
		equal(t, first.Log[0].Type, bridge.EventCreated)
		equal(t, (<-notices).Log[0].Type, "test")
	})
}

func TestLeaseHasOneHolderUntilItEnds(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		lease := func(holder string, ttl time.Duration) bool { return must(s.Lease(t.Context(), "poller", holder, ttl)) }
		equal(t, lease("a", time.Hour), true)
		equal(t, lease("b", 0), false)
		equal(t, lease("b", time.Hour), false)
		equal(t, lease("a", time.Hour), true)
		equal(t, lease("a", 0), false)
		equal(t, lease("b", time.Millisecond), true)
		for giveUp := time.Now().Add(time.Minute); !lease("a", time.Hour); {
			if time.Now().After(giveUp) {
				t.Fatal("the lease never ran out")
			}
		}
	})
}

func TestDocumentsAreKeptApartByKind(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		for _, doc := range [][2]string{{"a", "y"}, {"a", "x"}, {"a", "gone"}, {"ab", "z"}} {
			check(t, s.Save(t.Context(), doc[0], doc[1], []byte{0, 0xff}))
		}
		check(t, s.Save(t.Context(), "a", "gone", nil))
		equal(t, must(s.Names(t.Context(), "a")), []string{"x", "y"})
		equal(t, must(s.Load(t.Context(), "a", "x")), []byte{0, 0xff})
		equal(t, must(s.Load(t.Context(), "a", "bz")), nil)
	})
}

func TestSiftKeepsTheOrderAskedAndSkipsWhatIsMissing(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		first, open, last := create(t, s, canceled(openWait(1))), create(t, s, openWait(2)), create(t, s, canceled(openWait(3)))
		ids := []string{last.ID, "wait_0002x", open.ID, first.ID, "wait_9999"}
		equal(t, must(s.Sift(t.Context(), bridge.Filter{Text: "IT? 发布"}, ids...)), []string{last.ID, open.ID, first.ID})
		equal(t, must(s.Sift(t.Context(), bridge.Filter{Text: "<B>", Status: bridge.Canceled}, ids...)), []string{last.ID, first.ID})
		equal(t, len(must(s.Sift(t.Context(), bridge.Filter{Text: "u003c"}, ids...))), 0)
	})
}
