package redis

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/queue/storetest"
)

func startRedis(t *testing.T) (*store, *queuetest.Redis) {
	t.Parallel()
	server := queuetest.StartRedis(t)
	r := storetest.Must(Open(t.Context(), server.URL)).(*store)
	t.Cleanup(func() { storetest.Check(t, r.Close()) })
	return r, server
}

func TestReplayedChangeSucceedsOnce(t *testing.T) {
	r, _ := startRedis(t)
	change := bridge.NewChange(bridge.Wait{}, storetest.OpenWait(1), nil)
	storetest.Check(t, r.Put(t.Context(), change))
	storetest.Check(t, r.Put(t.Context(), bridge.NewChange(*change.Wait, storetest.Canceled(*change.Wait), nil)))

	storetest.Check(t, r.Put(t.Context(), change))
	change.Stamp = "another"
	storetest.Equal(t, r.Put(t.Context(), change), bridge.ErrConflict)
	storetest.Equal(t, storetest.Must(r.Get(t.Context(), change.ID))[0].Status, bridge.Canceled)
	storetest.Equal(t, len(storetest.LogOf(t, r)), 1)
}

func TestOutageIsRefusedAndThenReportedAsAGap(t *testing.T) {
	r, server := startRedis(t)
	ctx, stop := context.WithCancel(t.Context())
	notices := make(chan bridge.Notice, 8)
	var wg sync.WaitGroup
	wg.Go(func() { r.Watch(ctx, func(n bridge.Notice) { notices <- n }) })
	defer wg.Wait()
	defer stop()
	<-notices

	server.Stop()
	if err := r.Put(ctx, bridge.NewChange(bridge.Wait{}, storetest.OpenWait(1), nil)); !errors.Is(err, bridge.ErrUnavailable) || strings.Contains(err.Error(), "127.0.0.1") {
		t.Fatalf("Put with Redis down: %v", err)
	}
	server.Start()
	storetest.Equal(t, (<-notices).Missed, true)
}

func TestOpenRedisNeverQuotesThePassword(t *testing.T) {
	t.Parallel()
	address := queuetest.FreeAddress(t)
	for _, url := range []string{"redis://:hunter2@" + address, "redis://:hunter2%zz@" + address, "http://:hunter2@" + address} {
		_, err := Open(t.Context(), url)
		if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "redis_url") {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestRedisInANewerFormatIsRefused(t *testing.T) {
	r, server := startRedis(t)
	storetest.Check(t, r.client.Set(t.Context(), keyFormat, queue.Format+1, 0).Err())
	if _, err := Open(t.Context(), server.URL); err == nil || !strings.Contains(err.Error(), "upgrade askbridge") {
		t.Fatal(err)
	}
}

func TestWriteThatFollowsALostOneIsRefused(t *testing.T) {
	t.Parallel()
	r := storetest.Must(Open(t.Context(), queuetest.StartRedis(t).URL)).(*store)
	defer r.Close()
	first := storetest.Create(t, r, storetest.OpenWait(1))
	// One node's second version went with the old primary, and another node has written its own.
	lost := *bridge.NewChange(first, first, nil).Wait
	storetest.Check(t, r.Put(t.Context(), bridge.NewChange(first, storetest.Canceled(first), nil)))

	storetest.Equal(t, r.Put(t.Context(), bridge.NewChange(lost, lost, nil)), bridge.ErrConflict)
	kept := storetest.Must(r.Get(t.Context(), first.ID))[0]
	storetest.Equal(t, kept.Status, bridge.Canceled)
	storetest.Check(t, r.Put(t.Context(), bridge.NewChange(kept, kept, nil)))
}
