package mcp

import (
	"cmp"
	"slices"
	"sync"
)

// maxBacklog is what a node's SSE streams may hold besides their largest message. It
// has room for a result with the most images, so two of those never disturb each other.
const maxBacklog = 64 << 20

// backlog bounds the memory of the messages that wait for SSE readers. It makes room by ending
// the stream that has gone longest without reading, so a reader that keeps up waits for nobody.
type backlog struct {
	limit int

	mu   sync.Mutex
	held []*heldMessage
	// clock orders the streams' progress.
	clock uint64
}

type heldMessage struct {
	stream *sseSession
	size   int
}

// hold counts a message against its stream until release is called. It may end any stream, that one too.
func (b *backlog) hold(s *sseSession, size int) (release func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !slices.ContainsFunc(b.held, func(m *heldMessage) bool { return m.stream == s }) {
		b.clock++
		s.moved = b.clock
	}
	message := &heldMessage{s, size}
	b.held = append(b.held, message)
	for b.over() {
		slices.MinFunc(b.held, func(x, y *heldMessage) int { return cmp.Compare(x.stream.moved, y.stream.moved) }).stream.end()
	}
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.held = slices.DeleteFunc(b.held, func(m *heldMessage) bool { return m == message })
	}
}

// over forgets the streams that have ended, and reports whether the rest hold too much.
func (b *backlog) over() bool {
	b.held = slices.DeleteFunc(b.held, func(m *heldMessage) bool { return m.stream.open.Err() != nil })
	total, largest := 0, 0
	for _, m := range b.held {
		total, largest = total+m.size, max(largest, m.size)
	}
	return total-largest > b.limit
}

// advance notes that a stream has taken some of what waits for it.
func (b *backlog) advance(s *sseSession) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.clock++
	s.moved = b.clock
}
