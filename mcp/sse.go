package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/askbridge/askbridge/bridge"
)

const (
	sseKeepAlive = 25 * time.Second
	// sseLinger lets a client read its last results: go-sdk drops those that arrive with the stream's end.
	sseLinger  = 500 * time.Millisecond
	sseBacklog = 100
)

// sseSession is one stream of the HTTP+SSE transport of 2024-11-05. The library has
// that transport too, but lets a call collect an answer after its stream has dropped.
type sseSession struct {
	id, credential string
	requests       chan json.RawMessage
	notifications  chan mcpgo.JSONRPCNotification
	ended          chan struct{}
	initialized    atomic.Bool
	client         atomic.Pointer[mcpgo.Implementation]
}

var _ server.SessionWithClientInfo = (*sseSession)(nil)

func (s *sseSession) SessionID() string { return s.id }
func (s *sseSession) Initialize()       { s.initialized.Store(true) }
func (s *sseSession) Initialized() bool { return s.initialized.Load() }

func (s *sseSession) NotificationChannel() chan<- mcpgo.JSONRPCNotification { return s.notifications }

func (s *sseSession) SetClientInfo(info mcpgo.Implementation) { s.client.Store(&info) }

func (s *sseSession) GetClientInfo() mcpgo.Implementation {
	return *cmp.Or(s.client.Load(), &mcpgo.Implementation{})
}

// No tool asks anything of a client, so its capabilities are not kept.
func (*sseSession) SetClientCapabilities(mcpgo.ClientCapabilities)         {}
func (*sseSession) GetClientCapabilities() (none mcpgo.ClientCapabilities) { return none }

// ServeSSE holds a client's stream open, as one session. The client posts its messages to
// the same path. Like Serve, it returns an error only when the URL's query is wrong.
func (h *HTTP) ServeSSE(w http.ResponseWriter, r *http.Request, who bridge.Caller) error {
	who.Session = bridge.NewID("sse")
	p, err := h.peer(r, who, transportSSE)
	if err != nil {
		return err
	}
	s := &sseSession{
		id: who.Session, credential: who.Credential, ended: make(chan struct{}),
		requests: make(chan json.RawMessage), notifications: make(chan mcpgo.JSONRPCNotification, sseBacklog),
	}
	h.streams.Store(s.id, s)
	defer h.streams.Delete(s.id)
	defer close(s.ended)
	defer h.service.Leave(who)
	defer h.service.Hold(who)()
	defer p.outbox.dropAll()

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	out := &httpWriter{w, r.Context(), p.outbox}
	if sendEvent(out, "event: endpoint\ndata: %s?sessionId=%s", r.URL.EscapedPath(), s.id) == nil {
		h.relay(h.server.WithContext(context.WithValue(r.Context(), peerKey{}, p), s), s, out)
	}
	return nil
}

// relay handles a session's messages until its stream drops, or the server stops and every call has had its reply.
func (h *HTTP) relay(ctx context.Context, s *sseSession, out *httpWriter) {
	var handlers sync.WaitGroup
	defer handlers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	keepAlive := time.NewTicker(sseKeepAlive)
	defer keepAlive.Stop()

	replies, draining, handling := make(chan mcpgo.JSONRPCMessage), h.service.Draining(), 0
	for err := error(nil); err == nil && (draining != nil || handling > 0); {
		select {
		case request := <-s.requests:
			handling++
			handlers.Go(func() {
				select {
				case replies <- h.server.HandleMessage(ctx, request):
				case <-ctx.Done():
				}
			})
		case reply := <-replies:
			handling--
			err = sendMessage(out, reply)
		case notification := <-s.notifications:
			err = sendMessage(out, notification)
		case <-keepAlive.C:
			err = sendEvent(out, ":keep-alive")
		case <-draining:
			draining = nil
		case <-ctx.Done():
			return
		}
	}
	cancel()
	select {
	case <-out.request.Done():
	case <-time.After(sseLinger):
	}
}

func sendMessage(out *httpWriter, message mcpgo.JSONRPCMessage) error {
	data, err := json.Marshal(message)
	if err != nil || message == nil || answersEndedCall(data) {
		return err
	}
	return sendEvent(out, "event: message\ndata: %s", data)
}

func sendEvent(out *httpWriter, format string, args ...any) error {
	_, err := fmt.Fprintf(out, format+"\n\n", args...)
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
	select {
	case s.requests <- message:
		w.WriteHeader(http.StatusAccepted)
	case <-s.ended:
		refuse(w, http.StatusNotFound, unknown)
	case <-r.Context().Done():
	}
}
