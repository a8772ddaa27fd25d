package api

import (
	"cmp"
	"net/http"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

// whose returns the person whose switch a request means: the key's owner, unless someone who sees everything
// names another. It is empty for the shared switch.
func whose(who rest.Identity, named string) (string, error) {
	if named != "" && named != who.Owner && who.Role&(rest.Operator|rest.Viewer) == 0 {
		return "", &bridge.ForbiddenError{Reason: "only an operator may name another person"}
	}
	return cmp.Or(named, who.Owner), nil
}

// whoseInQuery is whose for a request that only reads.
func (a *API) whoseInQuery(r *http.Request, who rest.Identity) (string, error) {
	named := r.URL.Query().Get("person")
	person, err := whose(who, named)
	if err == nil && named != "" {
		err = a.Policy.Policy().CheckPerson("person", named)
	}
	return person, err
}

func (a *API) getAway(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	person, err := a.whoseInQuery(r, who)
	if err != nil {
		return err
	}
	away, err := a.Policy.Away(r.Context(), person)
	return reply(w, client.Away{Away: away, Person: person}, err)
}

func (a *API) postAway(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body struct {
		Away   *bool  `json:"away"`
		Person string `json:"person"`
	}
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	if body.Away == nil {
		return bridge.Invalid("away", "is required: true or false")
	}
	person, err := whose(who, body.Person)
	if err != nil {
		return err
	}
	return done(w, a.Policy.SetAway(r.Context(), person, *body.Away, who.Actor(r)))
}

func (a *API) getCover(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	name, err := a.whoseInQuery(r, who)
	if err != nil {
		return err
	}
	person := a.Policy.Policy().People[name]
	cover := client.Cover{
		Person: name, Cover: a.Policy.CoverOf(name), CoverAfterSeconds: int64(person.CoverAfter.Seconds()), QuietUntil: bridge.Millis(person.Quiet.End(time.Now())),
	}
	cover.On, err = a.Policy.Covered(r.Context(), name)
	return reply(w, cover, err)
}

func (a *API) postCover(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body struct {
		On     *bool  `json:"on"`
		Person string `json:"person"`
	}
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	if body.On == nil {
		return bridge.Invalid("on", "is required: true or false")
	}
	person, err := whose(who, body.Person)
	if err != nil {
		return err
	}
	return done(w, a.Policy.SetCovered(r.Context(), person, *body.On, who.Actor(r)))
}
