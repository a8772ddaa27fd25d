package api

import (
	"net/http"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

func (a *API) listGrants(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	agents, err := a.agents(r.Context(), who)
	views := []client.Grant{}
	for _, agent := range agents {
		grants, err := a.Waits.Grants(r.Context(), agent)
		if err != nil {
			return err
		}
		for _, g := range grants {
			views = append(views, client.Grant{
				ID: g.ID, Agent: client.AgentRef(agent.Ref()), Scope: client.Scope(g.Question.Scope),
				By: g.ClosedBy.By, Via: g.ClosedBy.Via, At: bridge.Millis(g.ClosedAt),
			})
		}
	}
	return reply(w, rest.Object{"grants": views}, err)
}

func (a *API) revokeGrant(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	return reply(w, rest.Object{"ok": true}, a.Waits.Revoke(r.Context(), r.PathValue("id"), who.Actor(r)))
}
