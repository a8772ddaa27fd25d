package api

import (
	"net/http"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

func (a *API) getAway(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	away, err := a.Policy.Away(r.Context())
	if err != nil {
		return err
	}
	return rest.OK(w, rest.Object{"away": away})
}

func (a *API) postAway(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body struct {
		Away *bool `json:"away"`
	}
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	if body.Away == nil {
		return &bridge.InvalidError{Field: "away", Rule: "is required: true or false"}
	}
	return done(w, a.Policy.SetAway(r.Context(), *body.Away, who.Actor(r)))
}
