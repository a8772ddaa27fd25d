package api

import (
	"net/http"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/rest"
)

func (a *API) sessions(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	sessions, err := a.Service.Sessions(r.Context())
	if err != nil {
		return err
	}
	names, err := a.Service.Settings(r.Context(), settings.SessionNames)
	if err != nil {
		return err
	}
	views := make([]rest.Object, len(sessions))
	for i, s := range sessions {
		views[i] = rest.Object{
			"sessionId": s.Asker.Session, "interactionCount": s.Waits, "lastActivity": bridge.Millis(s.LastActivity),
			"status": s.Status.Resolution(), "name": names[s.Asker.Session], "agentName": s.Asker.Name(),
			"project": s.Asker.Project, "branch": s.Asker.Branch, "host": s.Asker.Host,
		}
		if open := rest.Views(s.Open); len(open) > 0 {
			views[i]["pendingWaits"], views[i]["pendingWait"] = open, open[0]
		}
	}
	reply := rest.Object{"sessions": views, "count": len(views)}
	if who.Role == rest.Operator {
		stored, err := a.Service.Settings(r.Context(), settings.General)
		if err != nil {
			return err
		}
		a.addWebhook(reply, stored)
	}
	return rest.OK(w, reply)
}

func (a *API) nameSession(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body struct {
		SessionID string `json:"sessionId"`
		Name      string `json:"name"`
	}
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	const rule = "must be one line of at most 200 characters"
	switch body.Name = strings.TrimSpace(body.Name); {
	case body.SessionID == "" || bridge.Label(body.SessionID, bridge.MaxLabel) != body.SessionID:
		return &bridge.InvalidError{Field: "sessionId", Rule: "is required, and " + rule}
	case bridge.Label(body.Name, bridge.MaxLabel) != body.Name:
		return &bridge.InvalidError{Field: "name", Rule: rule}
	}
	return done(w, a.Service.SaveSetting(r.Context(), settings.SessionNames, body.SessionID, body.Name, who.Actor(r)))
}

// presence keeps a session alive for as long as its connection is.
func (a *API) presence(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	session, err := sessionID(r)
	if err != nil {
		return err
	}
	caller := who.Caller(session)
	release := a.Service.Hold(caller)
	a.relay(r.Context(), rest.OpenStream(w), nil)
	if release() {
		a.Service.Leave(caller)
	}
	return nil
}

func sessionID(r *http.Request) (string, error) {
	id := r.URL.Query().Get("sessionId")
	if id == "" {
		return "", &bridge.InvalidError{Field: "sessionId", Rule: "is required in the query"}
	}
	return id, nil
}
