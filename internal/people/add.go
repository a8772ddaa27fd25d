package people

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

// add stores a new person, and returns all that they need to begin.
func (p *People) add(ctx context.Context, n client.NewPerson, by bridge.Actor) (reply client.PersonReply, err error) {
	if file := p.File(); len(file.APIKey) == 0 {
		return reply, rest.Refusal(http.StatusConflict, client.NeedsAPIKey, fmt.Sprintf(
			"people sign in with keys, and this server has none; set api_key in %s to a long random secret, and try again", file.Path))
	}
	before := p.routing()
	err = p.update(ctx, n.Name, by, func(r *record, team *configs.Config) error {
		if err := p.checkFree(ctx, n, *r, team); err != nil {
			return err
		}
		// Keys outlive a [people] table that is deleted, and would work again under the name.
		if err := p.Keys.RevokeOwned(ctx, n.Name, by); err != nil {
			return err
		}
		// Until now the first person's chat got all that the shared keys asked. Owning them keeps that from colleagues.
		*r = record{StoredPerson: configs.StoredPerson{SharedKeys: n.Chat != "" && len(team.People) == 0}}
		return p.apply(n.Name, n.PersonChange, r, team)
	})
	if err != nil {
		return reply, err
	}
	if reply.Welcome, reply.Notes, err = p.welcome(ctx, n.Name, by); err != nil {
		return reply, fmt.Errorf("%[1]s was added, but has no welcome: %[2]w; remove %[1]s, and add them again with --returning", n.Name, err)
	}
	reply.Notes = slices.Concat(reply.Notes, p.consequences(n), p.lostChannels(n.Name, before))
	return reply, nil
}

// checkFree refuses a name that is someone's, or that would show a newcomer the waits of someone who has left.
func (p *People) checkFree(ctx context.Context, n client.NewPerson, r record, team *configs.Config) error {
	if n.Name == "" {
		return bridge.Invalid("name", "is required")
	}
	for other := range team.People {
		if strings.EqualFold(other, n.Name) {
			return rest.Refusal(http.StatusConflict, "name-taken", fmt.Sprintf(
				"%[1]s is already a person here; choose another name, or run `askbridge people pair %[1]s` for a new link", other))
		}
	}
	if n.Returning {
		return nil
	}
	used := r.Removed || r.InFile
	if !used {
		var err error
		if used, err = p.hasWaits(ctx, n.Name); err != nil {
			return err
		}
	}
	if used {
		return rest.Refusal(http.StatusConflict, "name-was-used", fmt.Sprintf(
			"someone called %s was here before, and whoever has the name sees their waits; choose another name, or add --returning if this is the same person", n.Name))
	}
	return nil
}

// hasWaits reports whether any stored wait has the name as its owner, an approver or someone it was given to.
func (p *People) hasWaits(ctx context.Context, name string) (bool, error) {
	reader := p.Archive.For(bridge.Caller{})
	reader.Reach = bridge.Named(name)
	open, err := reader.OpenWaits(ctx)
	if err != nil || len(open) > 0 {
		return true, err
	}
	page, err := reader.History(ctx, archive.Search{Limit: 1, StopEarly: true})
	return page.Total > 0, err
}

// consequences are what an operator might not expect of adding someone.
func (p *People) consequences(n client.NewPerson) (notes []string) {
	team := p.Server.Team()
	if !team.MayAnswer(n.Name) {
		return nil
	}
	for i, rule := range team.Rules {
		if rule.Approvers == nil {
			notes = append(notes, fmt.Sprintf("rules.%d names no approvers, so %s now sees and may approve its waits", i+1, n.Name))
		}
	}
	switch team.SharedKeysOwner() {
	case n.Name:
		notes = append(notes, fmt.Sprintf("what agents ask with api_key or agent_key, as those on the server's machine do, is now %s's", n.Name))
	case "":
		notes = append(notes, "what agents ask with api_key or agent_key, as those on the server's machine do, goes to everyone; `askbridge people set NAME --shared-keys` gives it an owner")
	}
	return notes
}
