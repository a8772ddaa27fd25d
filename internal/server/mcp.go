package server

import (
	"net/http"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/bridge/calls"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/waits"
	"github.com/askbridge/askbridge/mcp"
	"github.com/askbridge/askbridge/web/rest"
)

func (n *server) newMCP() *mcp.HTTP {
	sets := ToolSets(n.config, n.about.Version, func() string { return n.url })
	backend := struct {
		*waits.Manager
		*calls.Waiter
		*policy.Holder
		*archive.Archive
	}{n.core.Waits, n.core.Calls, n.core.Policy, n.core.Archive}
	return mcp.NewHTTP(backend, n.core.Presence, n.about.Version, sets, func() time.Duration { return n.config().Waits.CallLimit }, n.log)
}

func (n *server) mcpRoutes() []rest.Route {
	return []rest.Route{
		{Pattern: n.config().MCPPath, Allow: rest.Askers, Handle: func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
			return n.mcp.Serve(w, r, who.Caller(""))
		}},
		{Pattern: "GET /sse", Allow: rest.Askers, Handle: func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
			return n.mcp.ServeSSE(w, r, who.Caller(""))
		}},
		{Pattern: "POST /sse", Allow: rest.Askers, Handle: func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
			n.mcp.ServeSSEMessage(w, r, who.Caller(""))
			return nil
		}},
	}
}

// logSessions has the MCP route note in the event log when a session over HTTP begins and ends.
func (n *server) logSessions(routes []rest.Route) []rest.Route {
	const header = "Mcp-Session-Id"
	for i, route := range routes {
		if route.Pattern != n.config().MCPPath {
			continue
		}
		routes[i].Handle = func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
			err := route.Handle(w, r, who)
			switch sent, given := r.Header.Get(header), w.Header().Get(header); {
			case err != nil:
			case sent == "" && given != "":
				n.core.Events.Record(r.Context(), bridge.LogEntry{Type: "mcp_session_initialized", Session: given})
			case sent != "" && r.Method == http.MethodDelete:
				n.core.Events.Record(r.Context(), bridge.LogEntry{Type: "mcp_session_closed", Session: bridge.Label(sent, bridge.MaxLabel)})
			}
			return err
		}
	}
	return routes
}
