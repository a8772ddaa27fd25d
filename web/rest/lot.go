package rest

import (
	"bufio"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"github.com/askbridge/askbridge/internal/patient"
)

// Lot holds requests that wait for a person. net/http keeps two goroutines and three
// buffers for each request, some 70 KB with the stacks that a handler has grown. A
// parked one keeps its socket and little else, and closes it after the reply.
type Lot struct {
	Log *slog.Logger
	// Open must be set. When it ends, the parked connections are closed, even in the middle of a reply.
	Open   context.Context
	parked sync.WaitGroup
}

// Park takes a request from the HTTP server, and has finish reply to it later, with a context that
// ends when the caller hangs up. The handler must have read any body, and then return. Where the
// request cannot be taken, finish runs at once. Its reply needs a Content-Length.
func (l *Lot) Park(w http.ResponseWriter, r *http.Request, finish func(context.Context, http.ResponseWriter)) {
	var conn net.Conn
	header := w.Header().Clone()
	// Counted while the server still knows the request, so that a shutdown misses none.
	l.parked.Add(1)
	// A HEAD reply must lose its body, and the unread body of a GET would end the watch below.
	if r.Method == http.MethodPost || r.Method == http.MethodGet && r.ContentLength == 0 {
		conn, _, _ = http.NewResponseController(w).Hijack()
	}
	if conn == nil {
		defer l.parked.Done()
		finish(r.Context(), w)
		return
	}
	ctx, hangUp := context.WithCancel(context.Background())
	l.parked.Go(func() {
		// As in net/http, an early start of a next request ends the watch.
		if _, err := conn.Read(make([]byte, 1)); err != nil {
			hangUp()
		}
	})
	go func() {
		defer l.parked.Done()
		defer conn.Close()
		defer context.AfterFunc(l.Open, func() { _ = conn.Close() })()
		defer hangUp()
		defer func() {
			// As in net/http, a panic ends only its own request.
			if cause := recover(); cause != nil {
				l.Log.Error("panic in a parked request", "cause", cause, "stack", string(debug.Stack()))
			}
		}()
		finish(ctx, &parkedReply{conn: conn, header: header})
	}()
}

// Wait returns once every parked request has ended. Call it only when no handler is left to park one.
func (l *Lot) Wait() { l.parked.Wait() }

// parkedReply writes an HTTP/1.1 reply straight to its socket.
type parkedReply struct {
	conn   net.Conn
	header http.Header
	// out is nil until the header has been written. It keeps the first error.
	out *bufio.Writer
}

func (p *parkedReply) Header() http.Header { return p.header }

func (p *parkedReply) WriteHeader(status int) {
	if p.out != nil {
		return
	}
	p.out = bufio.NewWriter(p.conn)
	p.header.Set("Connection", "close")
	p.header.Set("Date", time.Now().UTC().Format(http.TimeFormat))
	_, _ = fmt.Fprintf(p.out, "HTTP/1.1 %d %s\r\n", status, http.StatusText(status))
	_ = p.header.Write(p.out)
	_, _ = p.out.WriteString("\r\n")
}

func (p *parkedReply) Write(data []byte) (int, error) {
	p.WriteHeader(http.StatusOK)
	written, err := patient.Write(p.out, data, p.conn.SetWriteDeadline)
	if err != nil {
		return written, err
	}
	return written, p.out.Flush()
}

// Flush has nothing to do, since each Write has gone out.
func (*parkedReply) Flush() {}
