package turn

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/calls"
	"github.com/askbridge/askbridge/bridge/presence"
	"github.com/askbridge/askbridge/bridge/waits"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/rest"
)

// API holds what turn-mcp-web's own route needs. Its other routes are askbridge's too, and are in web/api.
type API struct {
	Waits    *waits.Manager
	Calls    *calls.Waiter
	Presence *presence.Tracker
	// Config and Stored return the settings in force.
	Config func() *configs.Config
	Stored func() settings.Values
}

// Routes lists that route.
func (a *API) Routes() []rest.Route {
	return []rest.Route{{Pattern: "POST /api/waits/create-and-wait", Allow: rest.Askers, Handle: a.createAndWait}}
}

// createAndWait asks with the arguments of turn.wait, and blocks until the wait ends.
func (a *API) createAndWait(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	request, err := a.readRequest(w, r, who)
	if err != nil {
		return err
	}
	ticket, err := a.Waits.Ask(r.Context(), request)
	if err != nil {
		return err
	}
	caller := who.Caller(ticket.Session)
	resumable := request.Key != "" || request.Asker.Session != ""
	call := bridge.Call{ID: request.Call, WaitID: ticket.WaitID, Caller: caller, Block: bridge.Forever, Alone: true}
	return rest.Await(w, r, a.Calls, call, func(result bridge.Result, err error) (any, error) {
		if err != nil && !resumable {
			a.Presence.Leave(caller)
		}
		return viewResult(result, caller.Session), err
	})
}

func viewResult(result bridge.Result, session string) rest.Object {
	reply := rest.Object{"ok": true, "resolution": result.Status.Resolution(), "message": nil, "sessionId": session}
	switch result.Status {
	case bridge.Answered:
		if reply["message"] = strings.TrimSpace(result.Message()); len(result.Images) > 0 {
			reply["images"] = rest.ViewImages(result.Images)
		}
		if len(result.Files) > 0 {
			reply["files"] = rest.ViewFiles(result.WaitID, result.Files)
		}
	case bridge.Interrupted:
		reply["reason"] = bridge.ReasonSessionClosed
	case bridge.Pending:
		// Only a shutdown ends this call early. The wait stays open for a repeat.
		reply["resolution"], reply["reason"] = bridge.Interrupted, "shutdown"
	}
	return reply
}

func (a *API) readRequest(w http.ResponseWriter, r *http.Request, who rest.Identity) (bridge.Request, error) {
	data, readErr := rest.ReadBody(w, r)
	arguments, objectErr := jsonarg.Object(data)
	var extra struct {
		SessionID *string `json:"sessionId"`
		Key       string  `json:"key"`
		Project   string  `json:"project"`
	}
	request, err := Request(a.Config(), arguments)
	if err := cmp.Or(readErr, objectErr, err, arguments.DecodeKnown(&extra)); err != nil {
		return request, err
	}
	if extra.SessionID != nil {
		if request.Asker.Session = strings.TrimSpace(*extra.SessionID); request.Asker.Session == "" {
			return request, bridge.Invalid("sessionId", "must not be blank")
		}
	}
	request.Timeout = allowedTimeout(a.Config(), request.Timeout, a.Stored())
	request.Asker.Credential, request.Asker.Project = who.Credential, extra.Project
	request.Key, request.Call = extra.Key, bridge.NewID("call")
	return request, nil
}
