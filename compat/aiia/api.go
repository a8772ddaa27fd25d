package aiia

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/bridge/calls"
	"github.com/askbridge/askbridge/bridge/delivery"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/presence"
	"github.com/askbridge/askbridge/bridge/waits"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/rest"
)

const (
	// completedShown is how long a task stays in the list once it is completed. By its id it can be read for longer.
	completedShown = 10 * time.Second
	maxCompleted   = 100
)

// API serves ai-intervention-agent's HTTP API, in which every wait is a task.
type API struct {
	Events   *events.Log
	Policy   *policy.Holder
	Presence *presence.Tracker
	Calls    *calls.Waiter
	Waits    *waits.Manager
	Delivery *delivery.Dispatcher
	Archive  *archive.Archive

	Version   string
	StartedAt time.Time
	// Config returns the config in force.
	Config func() *configs.Config

	streams sharedBoard
}

// Routes lists every route but GET /api/events, which web/api has, and hands to Stream.
func (a *API) Routes() []rest.Route {
	route := func(pattern string, allow rest.Role, handle rest.Handler) rest.Route {
		return rest.Route{Pattern: pattern, Allow: allow, Handle: func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
			if err := handle(w, r, who); err != nil {
				writeError(w, err)
			}
			return nil
		}}
	}
	return []rest.Route{
		route("GET /api/tasks", rest.AnyKey, a.list),
		route("POST /api/tasks", rest.Askers, a.create),
		route("GET /api/tasks/export", rest.Readers, a.export),
		route("GET /api/tasks/{id}", rest.AnyKey, a.get),
		route("POST /api/tasks/{id}/submit", rest.Operator, a.submit),
		route("POST /api/submit", rest.Operator, a.submitAny),
		route("POST /api/tasks/{id}/activate", rest.Operator, a.activate),
		route("POST /api/tasks/{id}/extend", rest.Operator, a.extend),
		route("POST /api/tasks/{id}/freeze", rest.Operator, a.freeze),
		route("POST /api/tasks/{id}/close", rest.Askers, a.close),
		route("GET /api/health", rest.Anyone, a.alive),
		route("GET /api/system/health", rest.Anyone, a.health),
	}
}

func writeError(w http.ResponseWriter, err error) {
	refusal := rest.Translate(err)
	body := rest.Object{"success": false, "error": cmp.Or(refusal.Message, refusal.Code)}
	switch {
	case errors.Is(err, bridge.ErrNotFound):
		body["code"] = "task_not_found"
	case refusal.Message != "":
		body["code"] = refusal.Code
	}
	_ = rest.Reply(w, refusal.HTTPStatus, body)
}

// find returns the wait that a task's id names: the open or else the latest one that
// was created with that id, or the wait whose own id it is.
func (a *API) find(ctx context.Context, who rest.Identity, id string) (bridge.Wait, error) {
	visible := func(w bridge.Wait) bool { return TaskID(w) == id && who.Caller("").Sees(w) }
	w, err := a.Waits.Get(ctx, id)
	if err != nil && !errors.Is(err, bridge.ErrNotFound) {
		return w, err
	}
	if err != nil || !who.Caller("").Sees(w) {
		// A wait that closes between the two reads is in the second.
		waits, err := a.Waits.OpenWaits(ctx)
		if err == nil && !slices.ContainsFunc(waits, visible) {
			waits, err = a.Archive.Timeline(ctx, TaskSession(id))
			slices.Reverse(waits)
		}
		i := slices.IndexFunc(waits, visible)
		if err != nil || i < 0 {
			return bridge.Wait{}, cmp.Or(err, bridge.ErrNotFound)
		}
		w = waits[i]
	}
	if (TaskBoard{}).Status(w) == TaskRemoved {
		return bridge.Wait{}, bridge.ErrNotFound
	}
	return w, nil
}

func hasID(id string) func(bridge.Wait) bool { return func(w bridge.Wait) bool { return w.ID == id } }

func (a *API) stats(board TaskBoard, waits []bridge.Wait) map[string]int {
	return board.Stats(waits, a.Policy.Policy().OpenWaits)
}
