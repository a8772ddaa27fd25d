package people

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/client"
)

// change changes a person's settings. Someone in the config can be given only what their table leaves out.
func (p *People) change(ctx context.Context, name string, c client.PersonChange, by bridge.Actor) (notes []string, err error) {
	before := p.routing()
	err = p.update(ctx, name, by, func(r *record, team *configs.Config) error {
		if err := p.existing(name, r, team); err != nil {
			return err
		}
		return p.apply(name, c, r, team)
	})
	for _, route := range p.Server.Running() {
		wasTheirs := func(old bridge.Route) bool { return old.Name == route.Name && old.Plan.Person == name }
		if route.Plan.Person == "" && slices.ContainsFunc(before.routes, wasTheirs) {
			notes = append(notes, fmt.Sprintf("the channel %s is now shared, and its old account still reads it; remove it if that is not meant", route.Name))
		}
	}
	return append(notes, p.lostChannels(name, before)...), err
}

// existing refuses a name that is nobody's. For someone in the config who has no record yet, it starts one in r.
func (p *People) existing(name string, r *record, team *configs.Config) error {
	if _, known := team.People[name]; !known {
		return errNoPerson
	}
	if _, inFile := p.File().People[name]; inFile && !r.InFile {
		*r = record{StoredPerson: configs.StoredPerson{InFile: true}}
	}
	return nil
}

func (p *People) apply(name string, c client.PersonChange, r *record, team *configs.Config) error {
	filed := p.File().People[name]
	for _, field := range []struct {
		key    string
		to     *string
		stored *string
		inFile bool
	}{
		{"role", c.Role, &r.Role, r.InFile},
		{"quiet_hours", c.QuietHours, &r.QuietHours, filed.QuietHours != ""},
		{"time_zone", c.TimeZone, &r.TimeZone, filed.TimeZone != ""},
		{"cover", c.Cover, &r.Cover, filed.Cover != ""},
		{"cover_after", c.CoverAfter, &r.CoverAfter, filed.CoverAfter != 0},
	} {
		if field.to != nil && field.inFile {
			return setInFile(field.key, name)
		} else if field.to != nil {
			*field.stored = strings.TrimSpace(*field.to)
		}
	}
	if c.Cover != nil && r.Cover != "" && r.Cover != name {
		if rule := team.CheckAnswerer(r.Cover); rule != "" {
			return bridge.Invalid("cover", "%s", rule)
		}
	}
	if r.Cover == "" && filed.Cover == "" {
		if c.CoverAfter != nil && r.CoverAfter != "" && r.CoverAfter != "0" {
			return bridge.Invalid("cover_after", "needs cover; name the colleague who gets the questions")
		}
		r.CoverAfter = ""
	}
	if c.SharedKeys != nil {
		r.SharedKeys = *c.SharedKeys
	}
	if r.SharedKeys && strings.EqualFold(r.Role, string(bridge.RoleAuditor)) {
		return bridge.Invalid("role", "cannot be auditor for the owner of the shared keys, whose questions would go to everyone; add --shared-keys=false if that is meant")
	}
	for _, kind := range slices.Sorted(maps.Keys(c.Accounts)) {
		if err := p.setAccount(name, r, bridge.Account{Type: kind, User: strings.TrimSpace(c.Accounts[kind])}, ""); err != nil {
			return err
		}
	}
	if c.Chat == "" {
		return nil
	}
	route, err := p.privateChat(c.Chat)
	if err != nil {
		return err
	}
	if owner := route.Plan.Person; owner != "" && owner != name {
		return bridge.Invalid("chat", "is already the channel of %s", owner)
	}
	return p.setAccount(name, r, bridge.Account{Type: route.Type, User: route.Reader}, "")
}

// setAccount gives a person an id, or takes one away. With a bot, they get a private channel on that channel's bot.
func (p *People) setAccount(name string, r *record, account bridge.Account, bot string) error {
	filed := p.File().People[name].IDs[account.Type]
	if filed != "" && filed != "0" && filed != account.User {
		return setInFile(account.Type, name)
	}
	if bot != "" || r.IDs[account.Type] != account.User {
		r.IDs, r.Bots = with(r.IDs, account.Type, account.User), with(r.Bots, account.Type, bot)
	}
	return nil
}

// with sets a value in a map that may be nil, or deletes it when it is empty.
func with(m map[string]string, key, value string) map[string]string {
	if m == nil {
		m = map[string]string{}
	}
	if m[key] = value; value == "" {
		delete(m, key)
	}
	return m
}

func setInFile(key, name string) error {
	return bridge.Invalid(key, "is set by [people.%s] in the config file; change it there", name)
}

func (p *People) privateChat(channel string) (bridge.Route, error) {
	var private []string
	for _, route := range p.Server.Running() {
		if route.Reader != "" && route.Name == channel {
			return route, nil
		} else if route.Reader != "" && route.Plan.Person == "" {
			private = append(private, route.Name)
		}
	}
	if private == nil {
		return bridge.Route{}, bridge.Invalid("chat", "must name a channel that is a private chat, and none is free; leave it out, and pair instead")
	}
	return bridge.Route{}, bridge.Invalid("chat", "must name a channel that is a private chat; use one of %s", strings.Join(private, ", "))
}
