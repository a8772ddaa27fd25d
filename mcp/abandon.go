package mcp

import (
	"context"
	"errors"
	"sync"
	"time"
)

const abandonCheckEvery = time.Second

// Watcher is for a client that drops a call without a cancel, but leaves some other sign of it.
// It is told of each call as it starts, and returns a check for that sign, or nil for any other client.
type Watcher func(client, tool string, arguments []byte) (abandoned func() bool)

// errAbandoned is read only by a model whose call was mistaken for another.
var errAbandoned = errors.New("this call seemed to have been interrupted. This is not approval, and the question is kept: make the same call again")

// handleWatched runs a tool, and ends it if its client is found to have stopped listening.
func (c *Call) handleWatched(ctx context.Context, t Tool) (*Result, error) {
	var abandoned func() bool
	if c.peer.watch != nil {
		abandoned = c.peer.watch(c.Asker.Client, t.Name, c.Arguments)
	}
	if abandoned == nil {
		return t.Handle(ctx, c)
	}
	ctx, cancel := context.WithCancel(ctx)
	var found bool
	var wg sync.WaitGroup
	wg.Go(func() {
		for ticks := time.Tick(abandonCheckEvery); !found && ctx.Err() == nil; found = abandoned() {
			select {
			case <-ctx.Done():
			case <-ticks:
			}
		}
		cancel()
	})
	result, err := t.Handle(ctx, c)
	cancel()
	// The answer may have come between two checks.
	if wg.Wait(); found || abandoned() {
		return nil, errAbandoned
	}
	return result, err
}
