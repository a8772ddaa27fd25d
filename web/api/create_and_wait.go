package api

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/web/rest"
)

// createAndWait asks with the arguments of turn.wait, and blocks until the wait ends.
func (a *API) createAndWait(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	request, err := a.readTurnRequest(w, r, who)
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
	return a.await(w, r, call, func(result bridge.Result, err error) (any, error) {
		if err != nil && !resumable {
			a.Presence.Leave(caller)
		}
		return turnReply(result, caller.Session), err
	})
}

func turnReply(result bridge.Result, session string) rest.Object {
	reply := rest.Object{"ok": true, "resolution": result.Status.Resolution(), "message": nil, "sessionId": session}
	switch result.Status {
	case bridge.Answered:
		if reply["message"] = strings.TrimSpace(result.Message()); len(result.Images) > 0 {
			reply["images"] = rest.ViewImages(result.Images)
		}
	case bridge.Interrupted:
		reply["reason"] = bridge.ReasonSessionClosed
	case bridge.Pending:
		// Only a shutdown ends this call early. The wait stays open for a repeat.
		reply["resolution"], reply["reason"] = bridge.Interrupted, "shutdown"
	default:
	}
	return reply
}

func (a *API) readTurnRequest(w http.ResponseWriter, r *http.Request, who rest.Identity) (bridge.Request, error) {
	data, err := rest.ReadBody(w, r)
	if err != nil {
		return bridge.Request{}, err
	}
	arguments, err := jsonarg.Object(data)
	if err != nil {
		return bridge.Request{}, err
	}
	var extra struct {
		SessionID *string `json:"sessionId"`
		Key       string  `json:"key"`
		Project   string  `json:"project"`
	}
	config := a.Configured()
	request, err := config.Turn.Request(arguments)
	if err := cmp.Or(err, arguments.DecodeKnown(&extra)); err != nil {
		return request, err
	}
	if extra.SessionID != nil {
		if request.Asker.Session = strings.TrimSpace(*extra.SessionID); request.Asker.Session == "" {
			return request, &bridge.InvalidError{Field: "sessionId", Rule: "must not be blank"}
		}
	}
	request.Timeout = config.Turn.Allowed(request.Timeout, config.Stored)
	request.Asker.Credential, request.Asker.Project = who.Credential, extra.Project
	request.Key, request.Call = extra.Key, bridge.NewID("call")
	return request, nil
}
