package api

import (
	"context"
	"net/http"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

// await makes a call, and replies with what view makes of its end. If the reply does not get out, the answer stays uncollected.
func (a *API) await(w http.ResponseWriter, r *http.Request, call bridge.Call, view func(bridge.Result, error) (any, error)) error {
	reply, err := view(a.Calls.Result(r.Context(), call))
	if err == nil && (r.Context().Err() != nil || rest.Send(w, http.StatusOK, reply) != nil) {
		// If the store is down too, the answer can still be read by its id.
		_ = a.Calls.Abandon(context.WithoutCancel(r.Context()), call)
	}
	return err
}
