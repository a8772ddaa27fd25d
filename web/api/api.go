// Package api owns the routes of the REST API and its event stream. [API.Routes] lists them.
package api

import (
	"net/http"
	"time"

	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/bridge/calls"
	"github.com/askbridge/askbridge/bridge/delivery"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/bridge/files"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/presence"
	"github.com/askbridge/askbridge/bridge/records"
	"github.com/askbridge/askbridge/bridge/roster"
	"github.com/askbridge/askbridge/bridge/waits"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/guard"
	"github.com/askbridge/askbridge/web/rest"
)

// API holds what the routes need.
type API struct {
	Records  *records.Store
	Files    *files.Store
	Events   *events.Log
	Policy   *policy.Holder
	Presence *presence.Tracker
	Roster   *roster.Roster
	Calls    *calls.Waiter
	Waits    *waits.Manager
	Delivery *delivery.Dispatcher
	Archive  *archive.Archive

	Guard  *guard.Guard
	Admin  Admin
	Server client.Server
	// StoreID is told to anyone, so that a local client can tell whether this server is its own.
	StoreID string
	// MCPPath is where the server takes MCP requests.
	MCPPath string
	// Stop begins a graceful shutdown.
	Stop func()
	// Configured returns the config in force.
	Configured func() Configured
	// EventStream serves GET /api/events to a caller that asks for server-sent events.
	EventStream rest.Handler
}

// Configured is what the routes need of the config. Stored settings outrank it.
type Configured struct {
	// AnswerChars is zero for the built-in limit.
	AnswerChars int
	Countdown   time.Duration
	Webhook     settings.Webhook
}

// Routes lists every route, with who may call it.
func (a *API) Routes() []rest.Route {
	route := func(pattern string, allow rest.Role, handle rest.Handler) rest.Route {
		return rest.Route{Pattern: pattern, Allow: allow, Handle: handle}
	}
	return []rest.Route{
		route("POST /api/waits", rest.Askers, a.create),
		route("GET /api/waits/{id}/result", rest.Readers|rest.Agent|rest.Keyless, a.result),
		route("POST /api/waits/{id}/abandon", rest.Askers|rest.Keyless, a.abandon),
		route("GET /api/presence", rest.Askers, a.presence),
		route("POST /api/notifications", rest.Askers, a.notify),
		route("POST /api/threads", rest.Askers, a.openThread),
		route("GET /api/threads/{id}", rest.Askers, a.getThread),
		route("DELETE /api/threads/{id}", rest.Askers, a.closeThread),

		route("GET /api/waits", rest.Readers|rest.Agent, a.listWaits),
		route("GET /api/waits/{id}", rest.Readers|rest.Agent, a.getWait),
		route("GET /api/waits/{id}/files/{file}", rest.Readers|rest.Agent|rest.Keyless, a.getFile),
		route("GET /api/waits/{id}/images/{file}", rest.Readers|rest.Agent, a.getFile),
		route("POST /api/waits/{id}/respond", rest.Answerers, a.respond),
		route("POST /api/waits/{id}/cancel", rest.Askers|rest.Keyless, a.cancel),
		route("POST /api/waits/cancel-all", rest.Answerers, a.cancelAll),
		route("POST /api/waits/{id}/extend", rest.Answerers, a.extend),
		route("GET /api/waits/{id}/colleagues", rest.Answerers, a.colleagues),
		route("POST /api/waits/{id}/hand-over", rest.Answerers, a.handOver),
		route("POST /api/waits/{id}/freeze", rest.Answerers, countdown(a.Waits.Freeze)),
		route("POST /api/waits/{id}/unfreeze", rest.Answerers, countdown(a.Waits.Unfreeze)),

		route("GET /api/agents", rest.Readers, a.listAgents),
		route("GET /api/agents/{id}", rest.Readers, a.getAgent),
		route("GET /api/agents/{id}/messages", rest.Readers, a.listMessages),
		route("POST /api/agents/{id}/messages", rest.Answerers, a.tell),
		route("GET /api/agents/{id}/messages/{message}/files/{file}", rest.Readers|rest.Agent, a.getMessageFile),
		route("POST /api/agents/{id}/interrupt", rest.Answerers, a.interrupt),
		route("POST /api/agents/{id}/name", rest.Answerers, a.renameAgent),
		route("GET /api/grants", rest.Readers, a.listGrants),
		route("POST /api/grants/{id}/revoke", rest.Answerers, a.revokeGrant),
		route("POST /api/agent/report", rest.Askers, a.report),
		route("POST /api/agent/messages/peek", rest.Askers, a.peek),
		route("POST /api/agent/messages/take", rest.Askers, a.take),
		route("POST /api/agent/messages/settle", rest.Askers, a.settle),

		route("GET /api/history", rest.Readers, a.history),
		route("GET /api/history/timeline", rest.Readers, a.timeline),
		route("GET /api/sessions", rest.Readers, a.sessions),
		route(guard.Events, rest.Answerers|rest.Auditor, a.events),
		route("GET /api/events/export", rest.Answerers|rest.Auditor, a.exportEvents),
		route(guard.Stream, rest.Readers, a.stream),

		route("GET /api/away", rest.Readers|rest.Agent, a.getAway),
		route("POST /api/away", rest.Answerers|rest.Machine, a.postAway),
		route("GET /api/cover", rest.Answerers|rest.Agent, a.getCover),
		route("POST /api/cover", rest.Answerers, a.postCover),
		route("GET /api/settings", rest.Operator, a.getSettings),
		route("GET /api/settings/timeouts", rest.Readers|rest.Agent, a.storedTimeouts),
		route("POST /api/settings", rest.Operator, a.postSettings),
		route("POST /api/sessions/name", rest.Answerers, a.nameSession),
		route("GET /api/channels", rest.Readers|rest.Agent, a.channels),
		route("GET /api/channel-types", rest.Operator, a.channelTypes),
		route("PUT /api/channels/{name}", rest.Operator, a.putChannel),
		route("DELETE /api/channels/{name}", rest.Operator, a.deleteChannel),
		route("POST /api/channels/{name}/test", rest.Answerers, a.testChannel),
		route("POST /api/waits/{id}/deliveries/{channel}/retry", rest.Answerers, a.retryDelivery),

		route("GET /healthz", rest.Public, a.health),
		route("GET /api/public-config", rest.Anyone, a.publicConfig),
		route("GET /api/auth-check", rest.AnyKey, a.authCheck),
		route("GET /api/server", rest.AnyKey, a.server),
		route("POST /api/server/stop", rest.Operator, a.stop),
		route("/api/", rest.AnyKey, unknownRoute),
	}
}

// reply ends a route with its error, or else with body.
func reply(w http.ResponseWriter, body any, err error) error {
	if err != nil {
		return err
	}
	return rest.OK(w, body)
}

// done ends a route that has nothing to say but whether it worked.
func done(w http.ResponseWriter, err error) error { return reply(w, rest.Object{"ok": true}, err) }

func unknownRoute(http.ResponseWriter, *http.Request, rest.Identity) error {
	return rest.Refusal(http.StatusNotFound, "not-found", "no such route; check the method and the path")
}
