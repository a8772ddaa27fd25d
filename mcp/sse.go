package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/askbridge/askbridge/bridge"
)

const (
	sseKeepAlive = 25 * time.Second
	// sseLinger lets a client read its last results: go-sdk drops those that arrive with the stream's end.
	sseLinger = 500 * time.Millisecond
)

// sseSession is one stream of the HTTP+SSE transport of 2024-11-05. The library has
// that transport too, but lets a call collect an answer after its stream has dropped.
type sseSession struct {
	server.SessionWithClientInfo
	credential    string
	requests      chan sseMessage
	notifications <-chan mcpgo.JSONRPCNotification

	// open ends with the stream, and end makes it.
	open context.Context
	end  context.CancelFunc
	// moved is when it last read, or began to be waited for, by the backlog's clock.
	moved uint64
}

// ServeSSE holds a client's stream open, as one session. The client posts its messages to
// the same path. Like Serve, it returns an error only when the URL's query is wrong.
func (h *HTTP) ServeSSE(w http.ResponseWriter, r *http.Request, who bridge.Caller) error {
	who.Session = bridge.NewID("sse")
	p, err := h.peer(r, who, transportSSE)
	if err != nil {
		return err
	}
	open, end := context.WithCancel(r.Context())
	defer end()
	session := server.NewInProcessSession(who.Session, nil)
	s := &sseSession{
		SessionWithClientInfo: session, credential: who.Credential, open: open, end: end,
		requests: make(chan sseMessage), notifications: session.ClientNotifications(),
	}
	h.streams.Store(who.Session, s)
	defer h.streams.Delete(who.Session)
	defer h.sessions.Leave(who)
	defer h.sessions.Hold(who)()
	defer p.outbox.dropAll()
	defer interruptWrites(open, w)()

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	out := &httpWriter{watchedResponse{w, func() { h.backlog.advance(s) }}, open, p.outbox}
	if _, err := fmt.Fprintf(out, "event: endpoint\ndata: %s?sessionId=%s\n\n", r.URL.EscapedPath(), who.Session); err == nil {
		h.relay(h.server.WithContext(context.WithValue(open, peerKey{}, p), s), s, out)
	}
	return nil
}

// interruptWrites fails a blocked write to w as soon as ctx ends. Call stop before the handler returns.
func interruptWrites(ctx context.Context, w http.ResponseWriter) (stop func()) {
	done := make(chan struct{})
	prevent := context.AfterFunc(ctx, func() {
		defer close(done)
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now()) // A closed connection blocks no write.
	})
	return func() {
		if !prevent() {
			<-done
		}
	}
}

// watchedResponse calls took after each write that succeeds.
type watchedResponse struct {
	http.ResponseWriter
	took func()
}

func (w watchedResponse) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w watchedResponse) Write(data []byte) (int, error) {
	n, err := w.ResponseWriter.Write(data)
	if err == nil {
		w.took()
	}
	return n, err
}

// relay handles a session's messages until its stream drops, or the server stops and every call has had its reply.
func (h *HTTP) relay(ctx context.Context, s *sseSession, out *httpWriter) {
	var handlers sync.WaitGroup
	defer handlers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	keepAlive := time.Tick(sseKeepAlive)

	replies, draining, handling := make(chan sseMessage), h.sessions.Draining(), 0
	for err := error(nil); err == nil && (draining != nil || handling > 0); {
		select {
		case request := <-s.requests:
			request.release()
			handling++
			handlers.Go(func() {
				reply := h.event(s, h.server.HandleMessage(ctx, request.text))
				select {
				case replies <- reply:
				case <-ctx.Done():
					reply.release()
				}
			})
		case reply := <-replies:
			handling--
			err = reply.send(out)
		case notification := <-s.notifications:
			err = h.event(s, notification).send(out)
		case <-keepAlive:
			_, err = io.WriteString(out, ":keep-alive\n\n")
		case <-draining:
			draining = nil
		case <-ctx.Done():
			return
		}
	}
	cancel()
	select {
	case <-s.open.Done():
	case <-time.After(sseLinger):
	}
}

// sseMessage is on its way to or from a stream, and counts in the backlog until it is released.
type sseMessage struct {
	// text is empty when there is nothing to send.
	text    []byte
	err     error
	release func()
}

// event readies a message for its stream.
func (h *HTTP) event(s *sseSession, message mcpgo.JSONRPCMessage) sseMessage {
	data, err := json.Marshal(message)
	if err != nil || message == nil || answersEndedCall(data) {
		return sseMessage{err: err, release: func() {}}
	}
	return sseMessage{text: slices.Concat([]byte("event: message\ndata: "), data, []byte("\n\n")), release: h.backlog.hold(s, len(data))}
}

func (m sseMessage) send(out *httpWriter) error {
	defer m.release()
	if len(m.text) == 0 {
		return m.err
	}
	_, err := out.Write(m.text)
	return err
}

// ServeSSEMessage passes a client's message to its stream, which must be on this node and opened with the same key.
func (h *HTTP) ServeSSEMessage(w http.ResponseWriter, r *http.Request, who bridge.Caller) {
	const unknown = "no such session; open the stream with GET, and post to the endpoint that it names"
	found, _ := h.streams.Load(r.URL.Query().Get("sessionId"))
	s, ok := found.(*sseSession)
	if !ok || s.credential != who.Credential {
		refuse(w, http.StatusNotFound, unknown)
		return
	}
	message, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, big := errors.AsType[*http.MaxBytesError](err); big {
		refuse(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over the limit of %d MiB; send less", maxBody>>20))
		return
	}
	if err != nil || !json.Valid(message) {
		refuse(w, http.StatusBadRequest, "the body must be one JSON-RPC message")
		return
	}
	// A stream takes no message while it is blocked on its reader.
	release := h.backlog.hold(s, len(message))
	defer release()
	select {
	case s.requests <- sseMessage{text: message, release: release}:
		w.WriteHeader(http.StatusAccepted)
	case <-s.open.Done():
		refuse(w, http.StatusNotFound, unknown)
	case <-r.Context().Done():
	}
}
