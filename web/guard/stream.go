package guard

import (
	"context"
	"errors"
	"net/http"

	"github.com/askbridge/askbridge/web/rest"
)

// The routes that stream what happens for as long as their reader stays.
const (
	Stream = "GET /api/stream"
	Events = "GET /api/events"
)

var errAccessChanged = errors.New("the key's access has changed")

// endOnChange returns a request that ends, and is sent nothing more, once its key is removed or gets another role.
// Its reader then connects again, and is refused or served as what it now is. Call stop when the request is done.
func (g *Guard) endOnChange(w http.ResponseWriter, r *http.Request, route rest.Route, who rest.Identity) (_ http.ResponseWriter, _ *http.Request, stop func()) {
	ctx, cancel := context.WithCancel(r.Context())
	var checked *Rules
	return &checkedWriter{ResponseWriter: w, end: cancel, check: func() error {
		rules := g.rules.Load()
		if rules == checked {
			return nil
		}
		checked = rules
		now, err := g.Identify(r, route)
		if err == nil && (now.Role != who.Role || now.Credential != who.Credential) {
			err = errAccessChanged
		}
		return err
	}}, r.WithContext(ctx), cancel
}
