// Package setup serves the routes behind `askbridge setup` and the console's set-up
// buttons: pairing a chat, checking and editing a channel, and connecting agents. All are an operator's.
package setup

import (
	"context"
	"net/http"
	"sync"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/rest"
)

// Channels are the server's channels. Keys are given as a JSON object.
type Channels interface {
	// Running returns the routes in force.
	Running() []bridge.Route
	// Draft opens a channel as ReplaceChannel would, without saving or starting it. One that is turned off has no Channel.
	Draft(name string, keys []byte) (bridge.Route, error)
	// StoredChannel returns the keys of a channel that was added while the server ran, or else nil.
	StoredChannel(ctx context.Context, name string) ([]byte, error)
	// ReplaceChannel stores keys and puts them in force. It returns [bridge.ErrConflict] unless old is what is stored.
	ReplaceChannel(ctx context.Context, name string, old, keys []byte, by bridge.Actor) error
}

// Setup holds what the routes need.
type Setup struct {
	Kinds    channels.Kinds
	Channels Channels
	Config   func() *configs.Config
	// MCPURL is this server's MCP address.
	MCPURL  string
	HasWait func(ctx context.Context, id string) bool

	pairings pairings
	// editing admits one change of the agents' files at a time.
	editing sync.Mutex
}

// Routes lists every route.
func (s *Setup) Routes() (routes []rest.Route) {
	add := func(pattern string, handle rest.Handler) {
		routes = append(routes, rest.Route{Pattern: pattern, Allow: rest.Operator, Handle: handle})
	}
	add("POST /api/channels", s.addChannel)
	add("GET /api/channels/{name}", s.showChannel)
	add("PATCH /api/channels/{name}", s.editChannel)
	add("POST /api/channels/{name}/check", s.check)
	add("POST /api/channels/{name}/pairing", s.startPairing)
	add("POST /api/pairings/{id}/poll", s.pairings.poll)
	add("DELETE /api/pairings/{id}", s.pairings.end)
	add("GET /api/pairings/{id}/qr.png", s.pairings.picture)

	add("GET /api/auto-configure-status", s.onMachine(s.agentStatus))
	add("POST /api/auto-configure", s.onMachine(s.configure))
	add("POST /api/auto-unconfigure", s.onMachine(s.unconfigure))

	for _, k := range s.Kinds {
		if k.App != nil {
			add("GET /api/setup/"+k.Name+"-manifest", func(w http.ResponseWriter, _ *http.Request, _ rest.Identity) error {
				return rest.OK(w, rest.Object{"link": k.App.Link(), "manifest": k.App.Manifest})
			})
		}
		for _, input := range k.Inputs {
			if input.Generate != nil {
				add("POST /api/setup/"+k.Name+"-"+input.Key, func(w http.ResponseWriter, _ *http.Request, _ rest.Identity) error {
					return rest.OK(w, rest.Object{"secret": input.Generate(nil)})
				})
			}
		}
	}
	return routes
}
