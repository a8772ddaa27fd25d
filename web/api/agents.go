package api

import (
	"net/http"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

func (a *API) listAgents(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	agents, err := a.agents(r.Context(), who)
	views := make([]client.Agent, len(agents))
	for i, agent := range agents {
		views[i] = rest.ViewAgent(agent)
	}
	return reply(w, rest.Object{"agents": views}, err)
}

func (a *API) getAgent(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	agent, err := a.agent(r, who)
	return reply(w, rest.Object{"agent": rest.ViewAgent(agent)}, err)
}

func (a *API) renameAgent(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body struct {
		Name string `json:"name"`
	}
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	if _, err := a.Roster.Rename(r.Context(), r.PathValue("id"), body.Name, who.Actor(r)); err != nil {
		return err
	}
	return a.getAgent(w, r, who)
}

func (a *API) listMessages(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	if err := a.checkAgent(r, who); err != nil {
		return err
	}
	messages, err := a.Roster.Messages(r.Context(), r.PathValue("id"))
	return reply(w, rest.Object{"messages": rest.ViewMessages(messages...)}, err)
}

func (a *API) tell(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body client.NewMessage
	files, err := rest.ReadRequest(w, r, a.Files.SaveFile, &body)
	defer a.Files.DiscardFiles(r.Context(), files...)
	if err != nil {
		return err
	}
	return a.send(w, r, who, bridge.Message{Text: body.Message, Attachments: files, About: body.About, Correction: body.Correction, Source: body.Key})
}

func (a *API) getMessageFile(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	if err := a.checkAgent(r, who); err != nil {
		return err
	}
	file, err := a.Roster.File(r.Context(), who.Caller(""), r.PathValue("id"), r.PathValue("message"), r.PathValue("file"))
	if err != nil {
		return err
	}
	return rest.ServeFile(w, r, a.Files, file)
}

func (a *API) interrupt(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	return a.send(w, r, who, bridge.Message{Interrupt: true})
}

func (a *API) send(w http.ResponseWriter, r *http.Request, who rest.Identity, m bridge.Message) error {
	m, err := a.Roster.Tell(r.Context(), r.PathValue("id"), m, who.Actor(r))
	if err != nil {
		return err
	}
	return rest.Reply(w, http.StatusCreated, rest.Object{"ok": true, "message": rest.ViewMessages(m)[0]})
}
