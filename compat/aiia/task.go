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

// reader gives the waits that the caller may see.
func (a *API) reader(who rest.Identity) archive.Reader { return a.Archive.For(who.Caller("")) }

// find returns the wait that a task's id names: the open or else the latest one that
// was created with that id, or the wait whose own id it is.
func (a *API) find(ctx context.Context, who rest.Identity, id string) (bridge.Wait, error) {
	return findAmong(ctx, a.reader(who), id, func(bridge.Wait) bool { return true })
}

// findAmong is find, among the waits that match. It never guesses between the open tasks of two owners.
func findAmong(ctx context.Context, reader archive.Reader, id string, match func(bridge.Wait) bool) (bridge.Wait, error) {
	other := func(w bridge.Wait) bool { return taskID(w) != id || !match(w) }
	w, err := reader.Get(ctx, id)
	if err != nil && !errors.Is(err, bridge.ErrNotFound) {
		return w, err
	}
	if err != nil || !match(w) {
		// A wait that closes between the two reads is in the second.
		waits, err := reader.OpenWaits(ctx)
		if waits = slices.DeleteFunc(waits, other); err == nil && len(waits) == 0 {
			waits, err = reader.Timeline(ctx, taskSessionPrefix+id)
			slices.Reverse(waits)
			waits = slices.DeleteFunc(waits, other)
		} else if len(waits) > 1 {
			return bridge.Wait{}, rest.Refusal(http.StatusConflict, "ambiguous_task", "several people have an open task with this id; use its wait's id, from GET /api/waits")
		}
		if err != nil || len(waits) == 0 {
			return bridge.Wait{}, cmp.Or(err, bridge.ErrNotFound)
		}
		w = waits[0]
	}
	if (board{}).status(w) == taskRemoved {
		return bridge.Wait{}, bridge.ErrNotFound
	}
	return w, nil
}

// findOwn is find, among the tasks of the key's owner.
func findOwn(ctx context.Context, reader archive.Reader, who rest.Identity, id string) (bridge.Wait, error) {
	return findAmong(ctx, reader, id, func(w bridge.Wait) bool { return w.Asker.Owner == who.Owner })
}

func (a *API) alive(_ http.ResponseWriter, _ *http.Request, _ rest.Identity) (object, error) {
	return object{"status": "ok"}, nil
}

// health is unhealthy when the store fails, and degraded when a channel does.
func (a *API) health(w http.ResponseWriter, r *http.Request, who rest.Identity) (object, error) {
	ctx, cancel := context.WithTimeout(r.Context(), healthTimeout)
	defer cancel()
	counts, storeErr := a.Archive.Counts(ctx)
	channels, err := a.Delivery.Channels(ctx)
	channelsOK := err == nil && !slices.ContainsFunc(channels, func(c delivery.ChannelHealth) bool { return c.State == delivery.ChannelFailing })
	queue := object{"ok": storeErr == nil}
	if policy := a.Policy.Policy(); who.SeesAll(policy) {
		queue["total"] = counts.Open
	} else if who.GetsCounts(policy) {
		open, _ := a.reader(who).OpenWaits(ctx) // storeErr tells of a store that fails.
		queue["total"] = len(open)
	}
	code, status := http.StatusOK, "healthy"
	switch {
	case storeErr != nil:
		code, status = http.StatusServiceUnavailable, "unhealthy"
	case !channelsOK:
		status = "degraded"
	}
	return nil, rest.Reply(w, code, object{
		"status": status, "ts_unix": time.Now().Unix(), "version": a.Version, "uptime_seconds": time.Since(a.StartedAt).Seconds(),
		"checks": object{"task_queue": queue, "notification": object{"ok": channelsOK}},
	})
}
