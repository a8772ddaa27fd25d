package rest

import (
	"context"
	"net/http"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/calls"
)

// Await makes a call, and replies with what view makes of its end. If the reply does not get out, the answer stays uncollected.
func Await(w http.ResponseWriter, r *http.Request, waiter *calls.Waiter, call bridge.Call, view func(bridge.Result, error) (any, error)) error {
	reply, err := view(waiter.Result(r.Context(), call))
	if err == nil && (r.Context().Err() != nil || Send(w, http.StatusOK, reply) != nil) {
		// If the store is down too, the answer can still be read by its id.
		_ = waiter.Abandon(context.WithoutCancel(r.Context()), call)
	}
	return err
}
