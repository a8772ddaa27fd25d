package inbox

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/askbridge/askbridge/web/client"
)

const (
	retryPause = 500 * time.Millisecond
	// readGap keeps a burst of events within the server's rate limit.
	readGap = 200 * time.Millisecond
)

// Connect finds the server. It is called again whenever that is lost, since it may come back on another port.
type Connect func(context.Context) (*client.Client, error)

// update is the open waits, or why they cannot be had.
type update struct {
	server *client.Client
	waits  []client.Wait
	err    error
}

// watch sends an update at each change, across restarts of the server, until ctx ends.
func watch(ctx context.Context, connect Connect, updates chan<- update) {
	for {
		server, err := connect(ctx)
		if err == nil {
			err = follow(ctx, server, updates)
		}
		if ctx.Err() != nil || send(ctx, updates, update{err: err}, retryPause) != nil {
			return
		}
	}
}

// follow reads the list afresh after each event, so that a missed event loses nothing.
func follow(ctx context.Context, server *client.Client, updates chan<- update) error {
	group, ctx := errgroup.WithContext(ctx)
	stale := make(chan struct{}, 1)
	group.Go(func() error { return server.Watch(ctx, func() { signal(stale) }) })
	group.Go(func() error {
		for {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-stale:
			}
			waits, err := server.Waits(ctx)
			if err == nil {
				err = send(ctx, updates, update{server: server, waits: waits}, readGap)
			}
			if err != nil {
				return err
			}
		}
	})
	return group.Wait()
}

// send hands over an update, and then rests.
func send(ctx context.Context, updates chan<- update, u update, rest time.Duration) error {
	select {
	case updates <- u:
	case <-ctx.Done():
	}
	select {
	case <-time.After(rest):
	case <-ctx.Done():
	}
	return ctx.Err()
}

func signal(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}
