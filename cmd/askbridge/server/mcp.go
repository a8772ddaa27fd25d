package server

import (
	"net/http"

	"github.com/askbridge/askbridge/compat/turn"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/mcp"
	"github.com/askbridge/askbridge/web/api"
	"github.com/askbridge/askbridge/web/rest"
)

// MCPConfig returns what the MCP tools need of a config, be it the server's or a stdio process's own.
func MCPConfig(cfg *configs.Config, url func() string) mcp.Config {
	return mcp.Config{CallLimit: cfg.Waits.CallLimit, Turn: turnConfig(cfg), Feedback: mcp.Feedback(cfg.Feedback), URL: url}
}

// turnConfig leaves turn-mcp-web's own time-out in place unless waits.timeout has been set.
func turnConfig(cfg *configs.Config) turn.Config {
	return turn.Config{MaxContext: cfg.Limits.QuestionChars, Timeout: cfg.OwnTimeout()}
}

func (n *node) newMCP() *mcp.HTTP {
	url := func() string { return n.url }
	return mcp.NewHTTP(n.service, n.about.Version, func() mcp.Config { return MCPConfig(n.config(), url) }, n.log)
}

func (n *node) mcpRoutes() []rest.Route {
	return append((&api.API{Service: n.service}).ToolRoutes(),
		rest.Route{Pattern: n.config().MCPPath, Allow: rest.Askers, Handle: func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
			return n.mcp.Serve(w, r, who.Caller(""))
		}},
		rest.Route{Pattern: "GET /sse", Allow: rest.Askers, Handle: func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
			return n.mcp.ServeSSE(w, r, who.Caller(""))
		}},
		rest.Route{Pattern: "POST /sse", Allow: rest.Askers, Handle: func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
			n.mcp.ServeSSEMessage(w, r, who.Caller(""))
			return nil
		}},
	)
}
