// Package console serves the web console: its files, sign-in, and the two views
// of waits that the page needs beyond the REST API.
//
// The page is native ES modules under static/, embedded as they are written.
package console

import (
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/waits"
	"github.com/askbridge/askbridge/web/guard"
	"github.com/askbridge/askbridge/web/rest"
)

type console struct {
	waits   *waits.Manager
	archive *archive.Archive
	policy  *policy.Holder
	guard   *guard.Guard
}

// Routes lists the console's routes, with who may call each. Its files hold no
// data, so they need no key.
func Routes(manager *waits.Manager, history *archive.Archive, stored *policy.Holder, g *guard.Guard) []rest.Route {
	route := func(pattern string, allow rest.Role, handle rest.Handler) rest.Route {
		return rest.Route{Pattern: pattern, Allow: allow, Handle: handle}
	}
	c, s := console{manager, history, stored, g}, newSite()
	return []rest.Route{
		route("GET /{$}", rest.Anyone, s.named(pageFile)),
		route("GET /"+manifestFile, rest.Anyone, s.named(manifestFile)),
		route("GET /"+workerFile, rest.Anyone, s.named(workerFile)),
		route("GET /assets/{version}/{name...}", rest.Anyone, s.asset),

		route("GET /api/console/access", rest.Anyone, c.access),
		route(guard.SignIn, rest.Anyone, c.signIn),
		route("GET "+guard.SignInPath, rest.Public, c.followLink),
		route("POST /api/console/sign-out", rest.Anyone, c.signOut),

		route("GET /api/console/waits", rest.Readers, c.list),
		route("GET /api/console/waits/{id}", rest.Readers, c.show),
	}
}
