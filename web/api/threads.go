package api

import (
	"errors"
	"net/http"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

func (a *API) openThread(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body client.NewThread
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	thread, err := a.Waits.OpenThread(r.Context(), who.Asker(body.Origin), body.Title)
	if err != nil {
		return err
	}
	return rest.Reply(w, http.StatusCreated, rest.Object{"thread": client.Thread(thread)})
}

func (a *API) getThread(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	thread, err := a.Waits.Thread(r.Context(), who.Caller(""), r.PathValue("id"))
	if err != nil {
		return threadError(err)
	}
	return rest.OK(w, rest.Object{"thread": client.Thread(thread)})
}

func (a *API) closeThread(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	return done(w, threadError(a.Waits.CloseThread(r.Context(), who.Caller(""), r.PathValue("id"), who.Actor(r))))
}

func threadError(err error) error {
	if errors.Is(err, bridge.ErrNotFound) {
		return rest.Refusal(http.StatusNotFound, "thread-not-found", "no such thread is open for this key; open one with POST /api/threads")
	}
	return err
}
