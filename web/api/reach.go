package api

import (
	"context"
	"net/http"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/web/rest"
)

// The routes read waits and agents through this file, which limits them to what the caller may see.
// A change is refused in the core, which is told who makes it.

func (a *API) reader(who rest.Identity) archive.Reader { return a.Archive.For(who.Caller("")) }

// wait returns the wait that the path names.
func (a *API) wait(r *http.Request, who rest.Identity) (bridge.Wait, error) {
	return a.reader(who).Get(r.Context(), r.PathValue("id"))
}

func (a *API) agents(ctx context.Context, who rest.Identity) ([]bridge.Agent, error) {
	agents, err := a.Roster.Agents(ctx)
	reach := a.reader(who).Reach
	return slices.DeleteFunc(agents, func(agent bridge.Agent) bool { return !reach.SeesAgent(agent) }), err
}

// agent returns the agent that the path names.
func (a *API) agent(r *http.Request, who rest.Identity) (bridge.Agent, error) {
	agent, err := a.Roster.Agent(r.Context(), r.PathValue("id"))
	if err == nil && !a.reader(who).Reach.SeesAgent(agent) {
		return bridge.Agent{}, bridge.ErrNoAgent
	}
	return agent, err
}

// checkAgent refuses a path that names an agent out of the caller's reach.
func (a *API) checkAgent(r *http.Request, who rest.Identity) (err error) {
	if !a.reader(who).Reach.All() {
		_, err = a.agent(r, who)
	}
	return err
}

// channelAccess reports whether the caller may know of a channel, which is when it gets the waits of their key.
// A channel that is not their own also carries other people's waits, so its queue and its errors are not theirs to see.
func (a *API) channelAccess(who rest.Identity, name string) (listed, own bool) {
	route, _ := a.Policy.Route(name)
	own = who.SeesAll(a.Policy.Policy()) || who.Owner != "" && who.Owner == route.Plan.Person
	return own || a.Policy.ChannelReach(route).Includes(bridge.Audience{Owner: who.Owner}), own
}
