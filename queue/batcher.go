package queue

import (
	"context"
	"errors"
	"runtime"
)

const maxBatch = 512

var errStopping = unavailable(errors.New("the server is stopping"), "try again when it is back")

// batcher writes for everyone. Writes that arrive during one batch share the next,
// so a lone write waits for nobody, and a crowd costs few syncs or round trips.
type batcher[T any] struct {
	// commit makes the writes, and returns the result of each.
	commit func([]T) []error
	queue  chan queued[T]
	quit   chan struct{}
	done   chan struct{}
}

type queued[T any] struct {
	write  T
	result chan error
}

func startBatcher[T any](commit func([]T) []error) *batcher[T] {
	b := &batcher[T]{commit: commit, queue: make(chan queued[T]), quit: make(chan struct{}), done: make(chan struct{})}
	go b.run()
	return b
}

// stop finishes the batch in progress, and refuses later writes.
func (b *batcher[T]) stop() {
	close(b.quit)
	<-b.done
}

// do returns the result of a write. ctx can end it only before it joins a batch.
func (b *batcher[T]) do(ctx context.Context, write T) error {
	q := queued[T]{write, make(chan error, 1)}
	select {
	case b.queue <- q:
		return <-q.result
	case <-ctx.Done():
		return ctx.Err()
	case <-b.quit:
		return errStopping
	}
}

func (b *batcher[T]) run() {
	defer close(b.done)
	for {
		select {
		case first := <-b.queue:
			// On a busy node, this lets those who are about to write join in. On an idle one it takes no time.
			runtime.Gosched()
			writes, results := b.gather(first)
			for i, err := range b.commit(writes) {
				results[i] <- err
			}
		case <-b.quit:
			return
		}
	}
}

func (b *batcher[T]) gather(q queued[T]) (writes []T, results []chan error) {
	for {
		if writes, results = append(writes, q.write), append(results, q.result); len(writes) == maxBatch {
			return writes, results
		}
		select {
		case q = <-b.queue:
		default:
			return writes, results
		}
	}
}
