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
	// taskIDLabel is the label that holds the id which a caller gave its task. The
	// task's session is that id after taskSessionPrefix, by which its wait is found again.
	taskIDLabel       = "task_id"
	taskSessionPrefix = "task-"

	// healthTimeout keeps a store that hangs from holding up a health check.
	healthTimeout = time.Second
)

// API serves ai-intervention-agent's HTTP API, in which every wait is a task.
type API struct {
	Files    bridge.Files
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
	return []rest.Route{
		route("GET /api/tasks", rest.Readers|rest.Agent, a.list),
		route("POST /api/tasks", rest.Askers, a.create),
		route("GET /api/tasks/export", rest.Readers, a.export),
		route("GET /api/tasks/{id}", rest.Readers|rest.Agent, a.get),
		route("POST /api/tasks/{id}/submit", rest.Answerers, a.submit),
		route("POST /api/submit", rest.Answerers, a.submit),
		route("POST /api/tasks/{id}/activate", rest.Answerers, a.activate),
		route("POST /api/tasks/{id}/extend", rest.Answerers, a.extend),
		route("POST /api/tasks/{id}/freeze", rest.Answerers, a.freeze),
		route("POST /api/tasks/{id}/close", rest.Askers, a.close),
		route("GET /api/health", rest.Anyone, a.alive),
		route("GET /api/system/health", rest.Anyone, a.health),
	}
}

// route writes what handle returns in the tool's shapes. A handler that has written its own reply returns nil.
func route(pattern string, allow rest.Role, handle func(http.ResponseWriter, *http.Request, rest.Identity) (object, error)) rest.Route {
	return rest.Route{Pattern: pattern, Allow: allow, Handle: func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
		reply, err := handle(w, r, who)
		switch {
		case err == nil && reply == nil:
			return nil
		case err == nil:
			return rest.OK(w, reply)
		}
		refusal := rest.Translate(err)
		reply = object{"success": false, "error": cmp.Or(refusal.Message, refusal.Code)}
		if errors.Is(err, bridge.ErrNotFound) {
			reply["code"] = "task_not_found"
		} else if refusal.Message != "" {
			reply["code"] = refusal.Code
		}
		return rest.Reply(w, refusal.HTTPStatus, reply)
	}}
}

// taskID returns the id that the caller of POST /api/tasks gave, and for any other wait its own.
func taskID(w bridge.Wait) string {
	if id := w.Question.Labels[taskIDLabel]; id != "" && w.Asker.Session == taskSessionPrefix+id {
		return id
	}
	return w.ID
}

// find returns the wait that a task's id names: the open or else the latest one that
// was created with that id, or the wait whose own id it is.
func (a *API) find(ctx context.Context, who rest.Identity, id string) (bridge.Wait, error) {
	visible := func(w bridge.Wait) bool { return taskID(w) == id && who.Caller("").Sees(w) }
	w, err := a.Waits.Get(ctx, id)
	if err != nil && !errors.Is(err, bridge.ErrNotFound) {
		return w, err
	}
	if err != nil || !who.Caller("").Sees(w) {
		// A wait that closes between the two reads is in the second.
		waits, err := a.Waits.OpenWaits(ctx)
		if err == nil && !slices.ContainsFunc(waits, visible) {
			waits, err = a.Archive.Timeline(ctx, taskSessionPrefix+id)
			slices.Reverse(waits)
		}
		i := slices.IndexFunc(waits, visible)
		if err != nil || i < 0 {
			return bridge.Wait{}, cmp.Or(err, bridge.ErrNotFound)
		}
		w = waits[i]
	}
	if (board{}).status(w) == taskRemoved {
		return bridge.Wait{}, bridge.ErrNotFound
	}
	return w, nil
}

func (a *API) alive(_ http.ResponseWriter, _ *http.Request, _ rest.Identity) (object, error) {
	return object{"status": "ok"}, nil
}

// health is unhealthy when the store fails, and degraded when a channel does.
func (a *API) health(w http.ResponseWriter, r *http.Request, _ rest.Identity) (object, error) {
	ctx, cancel := context.WithTimeout(r.Context(), healthTimeout)
	defer cancel()
	counts, storeErr := a.Archive.Counts(ctx)
	channels, err := a.Delivery.Channels(ctx)
	channelsOK := err == nil && !slices.ContainsFunc(channels, func(c delivery.ChannelHealth) bool { return c.State == delivery.ChannelFailing })
	code, status := http.StatusOK, "healthy"
	switch {
	case storeErr != nil:
		code, status = http.StatusServiceUnavailable, "unhealthy"
	case !channelsOK:
		status = "degraded"
	}
	return nil, rest.Reply(w, code, object{
		"status": status, "ts_unix": time.Now().Unix(), "version": a.Version, "uptime_seconds": time.Since(a.StartedAt).Seconds(),
		"checks": object{"task_queue": object{"ok": storeErr == nil, "total": counts.Open}, "notification": object{"ok": channelsOK}},
	})
}
