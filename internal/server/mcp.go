package server

import (
	"net/http"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/bridge/calls"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/roster"
	"github.com/askbridge/askbridge/bridge/waits"
	"github.com/askbridge/askbridge/mcp"
	"github.com/askbridge/askbridge/web/rest"
)

func (s *server) newMCP() *mcp.HTTP {
	sets := ToolSets(s.config, s.about.Version, func() string { return s.url })
	backend := struct {
		*waits.Manager
		*calls.Waiter
		*policy.Holder
		*archive.Archive
		*roster.Roster
	}{s.core.Waits, s.core.Calls, s.core.Policy, s.core.Archive, s.core.Roster}
	return mcp.NewHTTP(backend, s.core.Presence, s.about.Version, sets, func() time.Duration { return s.config().Waits.CallLimit }, s.log)
}

func (s *server) mcpRoutes() []rest.Route {
	return []rest.Route{
		{Pattern: s.config().MCPPath, Allow: rest.Askers, Handle: s.serveMCP},
		{Pattern: "GET /sse", Allow: rest.Askers, Handle: func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
			return s.mcp.ServeSSE(w, r, who.Caller(""))
		}},
		{Pattern: "POST /sse", Allow: rest.Askers, Handle: func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
			s.mcp.ServeSSEMessage(w, r, who.Caller(""))
			return nil
		}},
	}
}

// serveMCP also notes in the event log when a session over HTTP begins and ends.
func (s *server) serveMCP(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	if err := s.mcp.Serve(w, r, who.Caller(""), who.Owner); err != nil {
		return err
	}
	const header = "Mcp-Session-Id"
	switch sent, given := r.Header.Get(header), w.Header().Get(header); {
	case sent == "" && given != "":
		s.core.Events.Record(r.Context(), bridge.LogEntry{Type: "mcp_session_initialized", Session: given})
	case sent != "" && r.Method == http.MethodDelete:
		s.core.Events.Record(r.Context(), bridge.LogEntry{Type: "mcp_session_closed", Session: bridge.Label(sent, bridge.MaxLabel)})
	}
	return nil
}
