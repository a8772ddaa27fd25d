package api

import (
	"net/http"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

func (a *API) colleagues(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	names, err := a.Delivery.Colleagues(r.Context(), r.PathValue("id"), who.Actor(r))
	return reply(w, rest.Object{"colleagues": append([]string{}, names...)}, err)
}

func (a *API) handOver(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body struct {
		To string `json:"to"`
	}
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	if body.To == "" {
		return bridge.Invalid("to", "is required: the name of a person")
	}
	_, err := a.Delivery.HandOver(r.Context(), r.PathValue("id"), body.To, who.Actor(r))
	return done(w, err)
}
