package api

import (
	"context"
	"net/http"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

// parkAfter lets a call that a program answers keep its connection. One that waits for a person is parked.
const parkAfter = 200 * time.Millisecond

// view turns the end of a call into its reply.
type view func(bridge.Result, error) (any, error)

// await makes a call and replies to it.
func (a *API) await(w http.ResponseWriter, r *http.Request, call bridge.Call, view view) {
	ongoing := a.Service.Begin(r.Context(), call)
	if ongoing.Block(r.Context(), parkAfter) {
		hand(r.Context(), w, ongoing, view)
		return
	}
	a.Lot.Park(w, r, func(ctx context.Context, w http.ResponseWriter) {
		// Blocking here, and not under hand's large frames, keeps the goroutine's stack small.
		ongoing.Block(ctx, bridge.Forever)
		hand(ctx, w, ongoing, view)
	})
}

// hand sends a call its reply, and leaves the answer uncollected if that fails.
func hand(ctx context.Context, w http.ResponseWriter, ongoing *bridge.Ongoing, view view) {
	reply, err := view(ongoing.Result(ctx))
	if err != nil {
		rest.WriteError(w, err)
	} else if ctx.Err() != nil || rest.Send(w, http.StatusOK, reply) != nil {
		ongoing.Abandon(ctx)
	}
}
