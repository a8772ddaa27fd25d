package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"sync"
	"time"
	"unicode/utf8"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/presence"
	"github.com/askbridge/askbridge/internal/netaddr"
	"github.com/askbridge/askbridge/internal/slowreader"
)

const (
	maxBody = 4 << 20
	// sessionMemory is how long the library remembers an idle session's client. The
	// session itself stays usable after that.
	sessionMemory = 24 * time.Hour
	// maxURLSession leaves room in a session id for a conversation's.
	maxURLSession = 100
)

// HTTP serves Streamable HTTP and the older SSE transport. Whoever mounts it checks the Host, Origin and key.
type HTTP struct {
	sessions  *presence.Tracker
	transport *server.StreamableHTTPServer
	server    *server.MCPServer
	sets      []Set
	callLimit func() time.Duration
	// streams holds each open *sseSession, by its id.
	streams sync.Map
	backlog *backlog
}

// NewHTTP returns the transports. callLimit gives the waits.call_limit in force.
func NewHTTP(backend Backend, sessions *presence.Tracker, version string, sets []Set, callLimit func() time.Duration, log *slog.Logger) *HTTP {
	s := newServer(backend, version, sets)
	// The default session mode is the one that keeps clients apart and accepts their ids after a restart.
	return &HTTP{sessions: sessions, sets: sets, callLimit: callLimit, server: s, backlog: &backlog{limit: maxBacklog}, transport: server.NewStreamableHTTPServer(s,
		server.WithSessionIdManagerResolver(sessionIDs{StatelessGeneratingSessionIdManager: &server.StatelessGeneratingSessionIdManager{}}),
		server.WithSessionIdleTTL(sessionMemory), server.WithMaxRequestBodyBytes(maxBody),
		server.WithDisableLocalhostProtection(true), server.WithStreamableHTTPLogger(log))}
}

// Close ends the streams that clients keep open between calls.
func (h *HTTP) Close(ctx context.Context) error { return h.transport.Shutdown(ctx) }

// Serve handles one request from a caller, whose Session it works out itself. owner is whose
// the caller's key is, if anyone's. It returns an error, having written nothing, when the URL's query is wrong.
func (h *HTTP) Serve(w http.ResponseWriter, r *http.Request, who bridge.Caller, owner string) error {
	if r.Method != http.MethodPost && r.Method != http.MethodGet && r.Method != http.MethodDelete {
		w.Header().Set("Allow", "POST, GET, DELETE")
		refuse(w, http.StatusMethodNotAllowed, "MCP takes POST, GET and DELETE")
		return nil
	}
	modern := mcpgo.IsModernProtocol(r.Header.Get(mcpgo.HeaderProtocolVersion))
	// Closing the stream is what cancels in this revision. Passed on, the notice would
	// be refused, which ends go-sdk's client, or cancel another client's call of the same id.
	if modern && r.Header.Get("Mcp-Method") == "notifications/cancelled" {
		w.WriteHeader(http.StatusAccepted)
		return nil
	}
	if who.Session = r.Header.Get(server.HeaderKeySessionID); modern {
		who.Session = r.URL.Query().Get("session")
	}
	p, err := h.peer(r, who, transportHTTP)
	if err != nil {
		return err
	}

	p.owner = owner
	if (sessionIDs{owner: owner}).foreign(r.Header.Get(server.HeaderKeySessionID)) {
		refuse(w, http.StatusNotFound, "no such session for this key; initialize a new one")
		return nil
	}
	if !modern && who.Session != "" {
		switch r.Method {
		case http.MethodGet:
			defer h.sessions.Hold(who)()
		case http.MethodDelete:
			defer h.sessions.Leave(who)
		default:
			h.sessions.Heard(who)
		}
	}
	defer p.outbox.dropAll()
	h.transport.ServeHTTP(&sizedReply{ResponseWriter: &httpWriter{w, r.Context(), p.outbox}}, r.WithContext(context.WithValue(r.Context(), peerKey{}, p)))
	return nil
}

// peer reads the settings that a client sends in its URL.
func (h *HTTP) peer(r *http.Request, who bridge.Caller, transport string) (*peer, error) {
	query := r.URL.Query()
	sets, err := ChooseSets(h.sets, query.Get("tools"))
	if err != nil {
		return nil, &bridge.InvalidError{Field: "?tools=", Rule: "is wrong: " + err.Error()}
	}
	explicit, err := time.ParseDuration(cmp.Or(query.Get("call_limit"), "0"))
	if err != nil || explicit < 0 {
		return nil, bridge.Invalid("?call_limit=", "must be a length of time such as 10m")
	}
	timeout, err := ParseTimeout(query.Get("timeout"))
	if err != nil {
		return nil, &bridge.InvalidError{Field: "?timeout=", Rule: err.Error()}
	}
	if utf8.RuneCountInString(who.Session) > maxURLSession {
		return nil, bridge.Invalid("the session id", "must be at most 100 characters")
	}
	asker := bridge.Asker{Credential: who.Credential, Session: who.Session, Project: query.Get("project")}
	return &peer{
		base:  netaddr.BaseURL(r),
		asker: func() bridge.Asker { return asker }, caller: who, transport: transport,
		choice: Choice{Listed: sets, Disabled: query.Get("disable_tools"), Timeout: timeout},
		limits: limits{standard: h.callLimit(), explicit: explicit}, outbox: &outbox{}, orphaned: h.sessions.Leave,
	}, nil
}

// refuse writes an error of the transport, in the shape that MCP clients read.
func refuse(w http.ResponseWriter, status int, message string) {
	const serverError = -32000
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// A client that has gone cannot be told anything more.
	_ = json.NewEncoder(w).Encode(map[string]any{"jsonrpc": mcpgo.JSONRPC_VERSION, "error": map[string]any{"code": serverError, "message": message}, "id": nil})
}

// httpWriter flushes each write, which is the only way to learn that it failed.
type httpWriter struct {
	http.ResponseWriter
	request context.Context
	outbox  *outbox
}

func (w *httpWriter) Write(message []byte) (int, error) {
	control := http.NewResponseController(w.ResponseWriter)
	written, err := slowreader.Write(w.ResponseWriter, message, func(deadline time.Time) error {
		_ = control.SetWriteDeadline(deadline) // A closed connection fails the write too.
		// Checked second, so that whoever ends the request and then cuts the deadline short is never missed.
		return w.request.Err()
	})
	if err == nil {
		err = control.Flush()
	}
	if err != nil {
		// The deadline stays, since net/http still writes the end of the reply.
		return written, err
	}
	_ = control.SetWriteDeadline(time.Time{})
	w.outbox.wrote(message)
	return written, nil
}

func (w *httpWriter) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }
