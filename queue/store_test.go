package queue_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue"
	"github.com/askbridge/askbridge/queue/bolt"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/queue/redis"
	"github.com/askbridge/askbridge/queue/storetest"
)

var onCluster = flag.Bool("cluster", false, "also run the stores' suite on a Redis Cluster, which takes seconds to form for each test")

// fixture is a store under test. restart closes it, restarts what is behind it, and opens it again.
type fixture struct {
	queue.Store
	restart func()
}

func eachStore(t *testing.T, test func(t *testing.T, s *fixture)) {
	t.Parallel()
	run := func(t *testing.T, open func() (queue.Store, error), between func()) {
		s := &fixture{Store: storetest.Must(open())}
		s.restart = func() {
			storetest.Check(t, s.Close())
			between()
			s.Store = storetest.Must(open())
		}
		defer func() { storetest.Check(t, s.Close()) }()
		test(t, s)
	}
	t.Run("embedded", func(t *testing.T) {
		dir := t.TempDir()
		run(t, func() (queue.Store, error) { return bolt.Open(dir) }, func() {})
	})
	t.Run("redis", func(t *testing.T) {
		server := queuetest.StartRedis(t)
		run(t, func() (queue.Store, error) { return redis.Open(t.Context(), server.URL) }, func() {
			server.Stop()
			server.Start()
		})
	})
	if *onCluster {
		t.Run("cluster", func(t *testing.T) {
			pair, others := queuetest.StartCluster(t, queuetest.Access{})
			run(t, func() (queue.Store, error) { return redis.Open(t.Context(), "redis-cluster://"+others[0].Address) }, func() {
				pair.Primary.Stop()
				pair.Primary.Start()
				pair.Primary.Await("cluster_state:ok", "CLUSTER", "INFO")
			})
		})
	}
}

func idsIn(t *testing.T, s bridge.Store, span bridge.Span) (ids []string) {
	for _, e := range storetest.Must(s.Range(t.Context(), span)) {
		ids = append(ids, e.ID)
	}
	return ids
}

func TestEverythingSurvivesARestart(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		w := storetest.Create(t, s, storetest.OpenWait(1))
		storetest.Check(t, s.Save(t.Context(), "kind", "name", []byte("value")))
		s.restart()

		storetest.Equal(t, storetest.Must(s.Get(t.Context(), "missing", w.ID)), []bridge.Wait{w})
		storetest.Equal(t, storetest.Must(s.Range(t.Context(), bridge.Span{Index: "open"})), []bridge.Entry{{ID: w.ID, At: w.CreatedAt}})
		storetest.Equal(t, storetest.LogOf(t, s), []string{w.ID})
		storetest.Equal(t, string(storetest.Must(s.Load(t.Context(), "kind", "name"))), "value")
	})
}

func TestOneOfManyWritersOfAVersionWins(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		w := storetest.Create(t, s, storetest.OpenWait(1))
		var wins atomic.Int32
		var wg sync.WaitGroup
		for range 50 {
			wg.Go(func() {
				if err := s.Put(t.Context(), bridge.NewChange(w, storetest.Canceled(w), nil)); err == nil {
					wins.Add(1)
				} else if !errors.Is(err, bridge.ErrConflict) {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		storetest.Equal(t, wins.Load(), 1)
		storetest.Equal(t, s.Put(t.Context(), bridge.NewChange(bridge.Wait{}, w, nil)), bridge.ErrConflict)
	})
}

func TestIndexesFollowTheWait(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		w := storetest.Create(t, s, storetest.OpenWait(1))
		change := bridge.NewChange(w, storetest.Canceled(w), nil)
		storetest.Check(t, s.Put(t.Context(), change))
		storetest.Equal(t, idsIn(t, s, bridge.Span{Index: "open"}), nil)
		storetest.Equal(t, idsIn(t, s, bridge.Span{Index: "closed"}), []string{w.ID})

		storetest.Check(t, s.Put(t.Context(), bridge.NewChange(*change.Wait, bridge.Wait{}, nil)))
		storetest.Equal(t, storetest.Must(s.Count(t.Context(), "closed")), 0)
		storetest.Equal(t, len(storetest.Must(s.Get(t.Context(), w.ID))), 0)
	})
}

func TestRangePagesBothWays(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		for _, n := range []int{3, 1, 4, 2} {
			storetest.Create(t, s, storetest.OpenWait(n))
		}
		storetest.Create(t, s, storetest.Canceled(storetest.OpenWait(5)))
		storetest.Equal(t, idsIn(t, s, bridge.Span{Index: "open", Offset: 1, Limit: 2}), []string{"wait_0002", "wait_0003"})
		storetest.Equal(t, idsIn(t, s, bridge.Span{Index: "open", NewestFirst: true, Offset: 2}), []string{"wait_0002", "wait_0001"})
		storetest.Equal(t, idsIn(t, s, bridge.Span{Index: "open", Offset: 9}), nil)
		storetest.Equal(t, idsIn(t, s, bridge.Span{Index: "ope", NewestFirst: true}), nil)
		storetest.Equal(t, storetest.Must(s.Count(t.Context(), "open")), 4)
	})
}

func TestCapHoldsUnderARaceAndRefusesTheWholeChange(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		const limit = 64 // Enough for the embedded store to cache the size of the index.
		put := func(n int) error {
			return s.Put(t.Context(), bridge.NewChange(bridge.Wait{}, storetest.OpenWait(n), map[string]int{"open": limit}))
		}
		var wg sync.WaitGroup
		for n := range 3 * limit {
			wg.Go(func() { _ = put(n) })
		}
		wg.Wait()
		stored := idsIn(t, s, bridge.Span{Index: "open"})
		storetest.Equal(t, len(stored), limit)
		storetest.Equal[error](t, put(999), &bridge.FullError{Index: "open"})
		storetest.Equal(t, len(storetest.Must(s.Get(t.Context(), "wait_0999"))), 0)
		storetest.Equal(t, len(storetest.LogOf(t, s)), limit)

		w := storetest.Must(s.Get(t.Context(), stored[0]))[0]
		storetest.Check(t, s.Put(t.Context(), bridge.NewChange(w, storetest.Canceled(w), nil)))
		storetest.Check(t, put(999))
	})
}

func TestLogReadsNewestFirstAndTrims(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		var entries []bridge.LogEntry
		var want []string
		for n := range 2*queue.LogPage + 1 {
			entries = append(entries, bridge.LogEntry{At: time.Now(), Type: "test", WaitID: fmt.Sprint(n)})
			want = append(want, fmt.Sprint(n))
		}
		slices.Reverse(want)
		storetest.Check(t, s.Append(t.Context(), entries...))
		storetest.Check(t, s.Trim(t.Context(), time.Now().Add(-time.Hour)))
		storetest.Equal(t, storetest.LogOf(t, s), want)

		storetest.Check(t, s.Trim(t.Context(), time.Now().Add(time.Hour)))
		storetest.Equal(t, storetest.LogOf(t, s), nil)
	})
}

func TestTrimKeepsChanges(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		var entries []bridge.LogEntry
		var want []string
		for n := range queue.LogPage + 1 {
			entries = append(entries, bridge.LogEntry{At: time.Now(), Type: "person_added", WaitID: fmt.Sprint(n)}, bridge.LogEntry{At: time.Now(), Type: "auth_reject"})
			want = append(want, fmt.Sprint(n))
		}
		slices.Reverse(want)
		storetest.Check(t, s.Append(t.Context(), entries...))
		storetest.Check(t, s.Trim(t.Context(), time.Now().Add(time.Hour)))
		storetest.Equal(t, storetest.LogOf(t, s), want)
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
		storetest.Equal(t, (<-notices).Missed, true)

		w := storetest.OpenWait(1)
		w.Deadline = w.CreatedAt.Add(time.Hour)
		storetest.Create(t, s, w)
		storetest.Check(t, s.Append(ctx, bridge.LogEntry{Type: "test"}))
		first := <-notices
		storetest.Equal(t, first.WaitID, w.ID)
		storetest.Equal(t, first.Due, []bridge.Due{{Lane: "lane:clock", At: w.Deadline}})
		storetest.Equal(t, first.Log[0].Type, bridge.EventCreated)
		storetest.Equal(t, (<-notices).Log[0].Type, "test")
	})
}

func TestLeaseHasOneHolderUntilItEnds(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		lease := func(holder string, ttl time.Duration) bool {
			return storetest.Must(s.Lease(t.Context(), "poller", holder, ttl))
		}
		storetest.Equal(t, lease("a", time.Hour), true)
		storetest.Equal(t, lease("b", 0), false)
		storetest.Equal(t, lease("b", time.Hour), false)
		storetest.Equal(t, lease("a", time.Hour), true)
		storetest.Equal(t, lease("a", 0), false)
		storetest.Equal(t, lease("b", time.Millisecond), true)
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
			storetest.Check(t, s.Save(t.Context(), doc[0], doc[1], []byte{0, 0xff}))
		}
		storetest.Check(t, s.Save(t.Context(), "a", "gone", nil))
		storetest.Equal(t, storetest.Must(s.Names(t.Context(), "a")), []string{"x", "y"})
		storetest.Equal(t, storetest.Must(s.Load(t.Context(), "a", "x")), []byte{0, 0xff})
		storetest.Equal(t, storetest.Must(s.Load(t.Context(), "a", "bz")), nil)
	})
}

func TestFilterKeepsTheOrderAskedAndSkipsWhatIsMissing(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		first, open, last := storetest.Create(t, s, storetest.Canceled(storetest.OpenWait(1))), storetest.Create(t, s, storetest.OpenWait(2)), storetest.Create(t, s, storetest.Canceled(storetest.OpenWait(3)))
		ids := []string{last.ID, "wait_0002x", open.ID, first.ID, "wait_9999"}
		storetest.Equal(t, storetest.Must(s.Filter(t.Context(), bridge.Filter{Query: bridge.ParseQuery("IT? 发布")}, ids...)), []string{last.ID, open.ID, first.ID})
		storetest.Equal(t, storetest.Must(s.Filter(t.Context(), bridge.Filter{Query: bridge.ParseQuery("<B>"), Status: bridge.Canceled}, ids...)), []string{last.ID, first.ID})
		storetest.Equal(t, len(storetest.Must(s.Filter(t.Context(), bridge.Filter{Query: bridge.ParseQuery("u003c")}, ids...))), 0)
	})
}

func TestFilterKeepsToAReach(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		var ids []string
		for i, a := range []bridge.Audience{
			{},
			{Owner: "安"},
			{Owner: "bob"},
			{Owner: "bob", SharedWith: []string{"cy", "安"}},
			{Owner: "bob", Approvers: []string{"安", "cy"}},
			{Approvers: []string{"cy"}},
			{Owner: "安娜"},
		} {
			w := storetest.Canceled(storetest.OpenWait(i + 1))
			w.Asker.Owner, w.Quorum.Approvers, w.SharedWith = a.Owner, a.Approvers, a.SharedWith
			ids = append(ids, storetest.Create(t, s, w).ID)
		}
		reach := bridge.Policy{}.Reach("安")
		for _, f := range []bridge.Filter{{Reach: reach}, {Reach: reach, Status: bridge.Canceled}, {Reach: reach, Query: bridge.ParseQuery("发布")}} {
			storetest.Equal(t, storetest.Must(s.Filter(t.Context(), f, ids...)), []string{ids[0], ids[1], ids[3], ids[4]})
		}
	})
}

func TestSearchFindsWhatWasTypedToChooseAndWhatCameLate(t *testing.T) {
	eachStore(t, func(t *testing.T, s *fixture) {
		w := storetest.Canceled(storetest.OpenWait(1))
		w.Answer = bridge.Answer{Selected: []string{"Yes"}, TypedAs: "LGTM"}
		w.Late = []bridge.LateReply{{Text: "Wait a moment"}, {Text: "Use staging"}}
		storetest.Create(t, s, w)
		other := storetest.Create(t, s, storetest.OpenWait(2))
		for _, text := range []string{"lgtm", "yes", "a moment", "use staging"} {
			storetest.Equal(t, storetest.Must(s.Filter(t.Context(), bridge.Filter{Query: bridge.ParseQuery(text)}, w.ID, other.ID)), []string{w.ID})
		}
	})
}
