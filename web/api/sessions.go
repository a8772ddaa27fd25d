package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/rest"
)

func (a *API) sessions(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	sessions, names, err := a.listSessions(r.Context(), who)
	if err != nil {
		return err
	}
	views := make([]rest.Object, len(sessions))
	for i, s := range sessions {
		views[i] = rest.Object{
			"sessionId": s.Asker.Session, "interactionCount": s.Waits, "lastActivity": bridge.Millis(s.LastActivity),
			"status": s.Status.Resolution(), "agentName": s.Asker.Name(), "credential": s.Asker.Credential,
			"name":    cmp.Or(names[settings.SessionKey(s.Asker.Credential, s.Asker.Session)], names[s.Asker.Session]),
			"project": s.Asker.Project, "branch": s.Asker.Branch, "host": s.Asker.Host,
		}
		if open := rest.Views(s.Open); len(open) > 0 {
			views[i]["pendingWaits"], views[i]["pendingWait"] = open, open[0]
		}
	}
	body := rest.Object{"sessions": views, "count": len(views)}
	if who.Role == rest.Operator {
		var stored settings.Values
		stored, err = a.Policy.Settings(r.Context(), settings.General)
		a.addWebhook(body, stored)
	}
	return reply(w, body, err)
}

// listSessions returns the recent sessions and the named ones, with the names by their keys.
func (a *API) listSessions(ctx context.Context, who rest.Identity) ([]*archive.Session, settings.Values, error) {
	names, err := a.Policy.Settings(ctx, settings.SessionNames)
	if err != nil {
		return nil, nil, err
	}
	var named []bridge.Caller
	for key := range names {
		credential, id := settings.SplitSessionKey(key)
		named = append(named, bridge.Caller{Credential: credential, Session: id})
	}
	sessions, err := a.reader(who).Sessions(ctx, named)
	return sessions, names, err
}

func (a *API) nameSession(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body struct {
		SessionID  string `json:"sessionId"`
		Credential string `json:"credential"`
		Name       string `json:"name"`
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
	case bridge.Label(body.Credential, bridge.MaxLabel) != body.Credential:
		return &bridge.InvalidError{Field: "credential", Rule: rule}
	}
	sessions, _, err := a.listSessions(r.Context(), who)
	if err != nil {
		return err
	}
	latest := slices.IndexFunc(sessions, func(s *archive.Session) bool {
		return s.Asker.Session == body.SessionID && (body.Credential == "" || body.Credential == s.Asker.Credential)
	})
	reach := a.reader(who).Reach
	switch {
	case latest >= 0:
		asker := sessions[latest].Asker
		if body.Credential = asker.Credential; !reach.SeesAgent(bridge.Agent{Owner: asker.Owner, Project: asker.Project}) {
			return &bridge.ForbiddenError{Reason: "only a session's owner or an operator may name it"}
		}
	case !reach.All():
		if body.Credential = cmp.Or(body.Credential, who.Credential); body.Credential != who.Credential {
			return rest.Refusal(http.StatusNotFound, "not-found", "you have no such session; see GET /api/sessions")
		}
	}
	save := func(key string) error {
		return a.Policy.SaveSetting(r.Context(), settings.SessionNames, key, body.Name, who.Actor(r))
	}
	if body.Credential != "" {
		err = save(settings.SessionKey(body.Credential, body.SessionID))
	}
	// A session that has yet to ask has no credential, so its name is stored under the id alone.
	// Removing a name clears that entry too. It would name anyone's session, so it is not for a member.
	if err == nil && reach.All() && (body.Credential == "" || body.Name == "") {
		err = save(body.SessionID)
	}
	return done(w, err)
}

// presence keeps a session alive for as long as its connection is.
func (a *API) presence(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	session, err := sessionID(r)
	if err != nil {
		return err
	}
	caller := who.Caller(session)
	release := a.Presence.Hold(caller)
	a.relay(r.Context(), who, rest.OpenStream(w), nil)
	if release() {
		a.Presence.Leave(caller)
	}
	return nil
}

func sessionID(r *http.Request) (string, error) {
	id := r.URL.Query().Get("sessionId")
	if id == "" {
		return "", bridge.Invalid("sessionId", "is required in the query")
	}
	return id, nil
}
