package queue

import (
	"context"
	"errors"
	"runtime"
)

const maxBatch = 512

var errStopping = Unavailable(errors.New("the server is stopping"), "try again when it is back")

// Batcher groups concurrent writes, so that they share a disk sync or a round trip. A write starts
// at once when the Batcher is idle. Those that arrive during a batch form the next one.
type Batcher[T any] struct {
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

// StartBatcher returns a running Batcher. It calls commit with one batch at a time.
func StartBatcher[T any](commit func([]T) []error) *Batcher[T] {
	b := &Batcher[T]{commit: commit, queue: make(chan queued[T]), quit: make(chan struct{}), done: make(chan struct{})}
	go b.run()
	return b
}

// Stop finishes the batch in progress, and refuses later writes.
func (b *Batcher[T]) Stop() {
	close(b.quit)
	<-b.done
}

// Do makes a write and returns its result. Once the write is in a batch, ctx cannot cancel it.
func (b *Batcher[T]) Do(ctx context.Context, write T) error {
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

func (b *Batcher[T]) run() {
	defer close(b.done)
	for {
		select {
		case first := <-b.queue:
			// Yield, so that goroutines which are about to write can join this batch.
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

func (b *Batcher[T]) gather(q queued[T]) (writes []T, results []chan error) {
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
