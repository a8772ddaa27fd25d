package api

import (
	"net/http"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

// These routes are for an agent's own hooks and MCP process. They take no agent's id: the key and the origin say whose they are.

func (a *API) report(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body client.Report
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	agent, err := a.Roster.Report(r.Context(), bridge.Report{
		Asker: who.Asker(body.Origin), State: bridge.AgentState(body.State), Task: body.Task, LastMessage: body.LastMessage, Wakes: body.Wakes,
	})
	return reply(w, rest.Object{"agent": rest.ViewAgent(agent)}, err)
}

// readAgent decodes a body, of which origin is a part, and returns the asker that it names.
func readAgent(w http.ResponseWriter, r *http.Request, who rest.Identity, body any, origin *client.Origin) (bridge.Asker, error) {
	if err := rest.ReadJSON(w, r, body); err != nil {
		return bridge.Asker{}, err
	}
	from := who.Asker(*origin)
	if from.AgentID() == "" {
		return from, bridge.Invalid("conversation", "is required")
	}
	return from, from.Check()
}

func (a *API) peek(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body client.Peek
	from, err := readAgent(w, r, who, &body, &body.Origin)
	if err != nil {
		return err
	}
	if body.WaitSeconds < 0 {
		return bridge.Invalid("waitSeconds", "must be 0 or more")
	}
	messages, err := a.Roster.Peek(r.Context(), from, body.After, time.Duration(min(body.WaitSeconds, maxBlock.Seconds())*float64(time.Second)))
	return reply(w, rest.Object{"messages": rest.ViewMessages(messages...)}, err)
}

func (a *API) take(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body client.Take
	from, err := readAgent(w, r, who, &body, &body.Origin)
	if err != nil {
		return err
	}
	messages, err := a.Roster.Take(r.Context(), from, body.Claim)
	return reply(w, rest.Object{"messages": rest.ViewMessages(messages...)}, err)
}

func (a *API) settle(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body client.Outcome
	from, err := readAgent(w, r, who, &body, &body.Origin)
	if err != nil {
		return err
	}
	return done(w, a.Roster.Settle(r.Context(), from, bridge.Outcome{IDs: body.IDs, Claim: body.Claim, State: bridge.MessageState(body.State), Reason: body.Reason}))
}
