// Package guard decides which requests reach a route: by address, Host, Origin, account, key and rate.
package guard

import (
	"context"
	"net/http"
	"net/netip"
	"sync/atomic"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/web/rest"
)

// serverError is the JSON-RPC code of a refusal.
const serverError = -32000

// Rules are the settings that the guard enforces.
type Rules struct {
	// Keys is empty when the server is for the account that runs it alone.
	Keys []Key
	// Loopback is set when the server listens on loopback alone. It then answers
	// only to loopback names, the host of PublicURL and TrustedHosts, which stops DNS rebinding.
	Loopback  bool
	PublicURL string
	// TrustedHosts are more names of the server, perhaps with a port. Beyond loopback,
	// where any name passes without them, they leave only themselves and AnnouncedHost.
	TrustedHosts  []string
	AnnouncedHost string
	// Blocked outranks Allowed, which lets everyone in when it is empty.
	Allowed, Blocked []netip.Prefix
	// TrustedProxies are the peers whose X-Forwarded-For and X-Forwarded-Proto are believed.
	TrustedProxies []netip.Prefix
	// MCPPath is where refusals are written as JSON-RPC errors.
	MCPPath string
	// BodyBytes lowers rest.MaxBody, unless it is zero.
	BodyBytes int
	// RequestsPerMinute limits each caller beyond loopback. Zero is off.
	RequestsPerMinute int
}

// Guard stands before every route.
type Guard struct {
	// Token is a secret that only the server's owner can read. While no keys are set, it
	// lets in a caller whose account is another or cannot be told. Set it before serving.
	Token string
	// NotOwnerPage, if set, writes the refusal that the browser of a [rest.NotOwner] gets.
	NotOwnerPage func(w http.ResponseWriter, r *http.Request, knownAccount bool)
	// AskedKeyless, if set, reports whether a wait was asked while the server had no keys.
	AskedKeyless func(ctx context.Context, id string) (bool, error)
	// Stored, if set, holds more keys. IdentifyStored returns whom a live one stands for.
	Stored         *keys.Ring
	IdentifyStored func(context.Context, keys.Key) (rest.Identity, error)

	rules   atomic.Pointer[Rules]
	limiter limiter
	refused func(context.Context, bridge.LogEntry)
}

// New returns a guard that tells refused of each request that lacked the key for its route, or came from a refused address.
func New(rules Rules, refused func(context.Context, bridge.LogEntry)) *Guard {
	g := &Guard{refused: refused}
	g.SetRules(rules)
	return g
}

// Rules returns the settings in force.
func (g *Guard) Rules() Rules { return *g.rules.Load() }

// SetRules changes the settings.
func (g *Guard) SetRules(rules Rules) { g.rules.Store(&rules) }

// Handler serves the routes, each only to those whom it allows.
func (g *Guard) Handler(routes []rest.Route) http.Handler {
	return g.handler(routes, Rules.checkSource)
}

// handler serves the routes to the requests that check lets through.
func (g *Guard) handler(routes []rest.Route, check func(Rules, *http.Request) error) http.Handler {
	mux := http.NewServeMux()
	for _, route := range routes {
		mux.HandleFunc(route.Pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := g.serve(w, r, route); err != nil {
				g.Rules().refuse(w, r, err)
			}
			drain(w, r)
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		rules := g.Rules()
		switch err := check(rules, r); {
		case !rules.serves(r):
			g.refused(r.Context(), bridge.LogEntry{Type: "address_reject", Data: map[string]any{"ip": rules.Client(r).String()}})
			rules.refuse(w, r, rest.Refusal(http.StatusForbidden, "forbidden-address",
				"this address is not served; see network.allowed_networks and network.blocked_networks"))
		case err != nil:
			rules.refuse(w, r, err)
		case r.Method == http.MethodOptions && !isReplyLink(r):
			w.WriteHeader(http.StatusNoContent)
		default:
			mux.ServeHTTP(w, r)
		}
	})
}

// serve hands a request to its route, or returns why not.
func (g *Guard) serve(w http.ResponseWriter, r *http.Request, route rest.Route) error {
	who, err := g.Identify(r, route)
	switch {
	case err != nil:
		return err
	case route.Allow&who.Role != 0, route.Allow&rest.Machine != 0 && who.Role == rest.Agent && who.Stored != "":
	case who.Role == rest.NotOwner:
		return g.RefuseNotOwner(w, r)
	default:
		return g.rejectKey(w, r, who, route.Allow)
	}
	share := caller{credential: who.Credential}
	if who.Role == rest.Nobody {
		share.route = route.Pattern
	}
	if route.Pattern != SignIn {
		if err := g.charge(w, r, share); err != nil {
			return err
		}
	}
	if err := g.Rules().limitBody(w, r); err != nil {
		return err
	}
	if route.Pattern == Stream || route.Pattern == Events {
		var stop func()
		w, r, stop = g.endOnChange(w, r, route, who)
		defer stop()
	}
	g.handle(w, r, route, who)
	return nil
}

// Reject logs a request whose key does not open its route, and returns its refusal.
func (g *Guard) Reject(w http.ResponseWriter, r *http.Request, who rest.Identity, message string) error {
	if err := g.charge(w, r, caller{credential: who.Credential}); err != nil {
		return err
	}
	g.logRejection(r, who)
	return rest.Refusal(http.StatusUnauthorized, "unauthorized", message)
}

func (g *Guard) logRejection(r *http.Request, who rest.Identity) {
	data := map[string]any{"route": r.Pattern, "role": who.Role.String(), "ip": g.Rules().Client(r).String()}
	if who.RefusedKey != "" {
		data["by"], data["reason"] = who.RefusedKey, who.Refused
	}
	g.refused(r.Context(), bridge.LogEntry{Type: "auth_reject", Data: data})
}

// refuse tells a caller why it may not reach a route: an MCP client in JSON-RPC, which is all that it reads.
func (rules Rules) refuse(w http.ResponseWriter, r *http.Request, err error) {
	if r.URL.Path != rules.MCPPath {
		rest.WriteError(w, err)
		return
	}
	refusal := rest.Translate(err)
	_ = rest.Reply(w, refusal.HTTPStatus, rest.Object{
		"jsonrpc": "2.0", "id": nil, "error": rest.Object{"code": serverError, "message": refusal.Code + ": " + refusal.Message},
	})
}
