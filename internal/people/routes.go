package people

import (
	"net/http"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

// Routes lists every route.
func (p *People) Routes() []rest.Route {
	return []rest.Route{
		{Pattern: "GET /api/people", Allow: rest.Readers, Handle: p.serveList},
		{Pattern: "POST /api/people", Allow: rest.Operator, Handle: p.serveAdd},
		{Pattern: "PATCH /api/people/{name}", Allow: rest.Answerers, Handle: p.serveChange},
		{Pattern: "DELETE /api/people/{name}", Allow: rest.Operator, Handle: p.serveRemove},
		{Pattern: "POST /api/people/{name}/pairing", Allow: rest.Operator, Handle: p.servePairing},
	}
}

// serveList gives a member the names of those to whom they could hand a question, and no more.
func (p *People) serveList(w http.ResponseWriter, _ *http.Request, who rest.Identity) error {
	team := p.Server.Team()
	people := List(team, p.Policy.Policy(), p.Server.Running())
	warnings := team.Leftovers()
	if who.Role == rest.Member {
		warnings = nil
		people = slices.DeleteFunc(people, func(person client.Person) bool { return !team.MayAnswer(person.Name) })
		for i, person := range people {
			if person.Name != who.Person {
				people[i] = client.Person{Name: person.Name}
			}
		}
	}
	return rest.OK(w, client.Team{People: people, Count: len(people), Warnings: warnings})
}

func (p *People) serveAdd(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var person client.NewPerson
	if err := rest.ReadJSON(w, r, &person); err != nil {
		return err
	}
	reply, err := p.add(r.Context(), person, who.Actor(r))
	if err != nil {
		return err
	}
	reply.Person = p.describe(person.Name)
	return rest.Reply(w, http.StatusCreated, reply)
}

func (p *People) serveChange(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var change client.PersonChange
	if err := rest.ReadJSON(w, r, &change); err != nil {
		return err
	}
	name := r.PathValue("name")
	if who.Role == rest.Member && (name != who.Person || change.Role != nil || change.SharedKeys != nil || len(change.Accounts) > 0 || change.Chat != "") {
		return &bridge.ForbiddenError{Reason: "a member may change only their own quiet hours, time zone and cover; ask an operator"}
	}
	notes, err := p.change(r.Context(), name, change, who.Actor(r))
	if err != nil {
		return err
	}
	return rest.OK(w, client.PersonReply{Person: p.describe(name), Notes: notes})
}

func (p *People) serveRemove(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	notes, err := p.remove(r.Context(), r.PathValue("name"), who.Actor(r))
	if err != nil {
		return err
	}
	return rest.OK(w, rest.Object{"ok": true, "notes": append([]string{}, notes...)})
}

func (p *People) servePairing(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	name := r.PathValue("name")
	welcome, notes, err := p.pairAgain(r.Context(), name, who.Actor(r))
	if err != nil {
		return err
	}
	return rest.Reply(w, http.StatusCreated, client.PersonReply{Person: p.describe(name), Welcome: welcome, Notes: notes})
}

func (p *People) describe(name string) client.Person {
	return describe(p.Server.Team(), p.Policy.Policy(), p.Server.Running(), name)
}
