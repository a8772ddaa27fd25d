package guard

import (
	"net/http"

	"github.com/askbridge/askbridge/web/rest"
)

// LinkHandler serves reply links' routes at an address of their own, to which a tunnel may lead. Their token is all
// that they go by, so any Host or proxy will do and no key is needed. The address lists and the rate still apply.
func (g *Guard) LinkHandler(routes []rest.Route) http.Handler {
	return g.handler(routes, func(_ Rules, r *http.Request) error {
		if !isReplyLink(r) {
			return rest.Refusal(http.StatusNotFound, "not-found", "this address serves only reply links")
		}
		return nil
	})
}
