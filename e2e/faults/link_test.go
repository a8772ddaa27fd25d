package faults

import (
	"net"
	"sync"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

// link is a TCP proxy between one node and Redis.
type link struct {
	address, redis string

	mu sync.Mutex
	// cut is empty while the link is whole, and mended is closed when it is whole again.
	cut    fault
	mended chan struct{}
	open   map[net.Conn]bool
}

func startLink(t *testing.T, redis string) *link {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	l := &link{address: listener.Addr().String(), redis: redis, open: map[net.Conn]bool{}}
	var wg sync.WaitGroup
	wg.Go(func() {
		for {
			node, err := listener.Accept()
			if err != nil {
				return
			}
			wg.Go(func() { l.serve(node) })
		}
	})
	t.Cleanup(func() {
		listener.Close()
		l.sever(linkDrops)
		wg.Wait()
	})
	return l
}

// sever breaks the link in one of the ways that a fault names, until mend is called.
func (l *link) sever(how fault) (mend func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut, l.mended = how, make(chan struct{})
	if how == linkDrops {
		for conn := range l.open {
			conn.Close()
		}
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.cut = ""
		close(l.mended)
	}
}

func (l *link) serve(node net.Conn) {
	defer node.Close()
	if !l.admit(node) {
		return
	}
	defer l.forget(node)
	redis, err := net.Dial("tcp", l.redis)
	if err != nil {
		return
	}
	var wg sync.WaitGroup
	wg.Go(func() { l.carry(redis, node, false) })
	l.carry(node, redis, true)
	wg.Wait()
}

func (l *link) admit(node net.Conn) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cut != linkDrops {
		l.open[node] = true
	}
	return l.open[node]
}

func (l *link) forget(node net.Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.open, node)
}

// carry copies one direction of a connection. What a silent link holds arrives when it is
// mended, as TCP would have it, even if its sender has given up or been killed by then.
func (l *link) carry(to, from net.Conn, replies bool) {
	defer to.Close()
	for buffer := make([]byte, 16<<10); ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		l.mu.Lock()
		cut, mended := l.cut, l.mended
		l.mu.Unlock()
		switch {
		case cut == linkDropsReplies && replies:
			return
		case cut == linkSilent, cut == linkHoldsReplies && replies:
			<-mended
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
