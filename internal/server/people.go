package server

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/people"
)

// pairFunc is [people.People.Pair].
type pairFunc func(ctx context.Context, code string, account bridge.Account, bot string) (person string, err error)

func (s *server) newPeople() *people.People {
	return &people.People{
		Server: s, File: s.config, Kinds: Kinds(), Address: s.joinAddress,
		Policy: s.core.Policy, Keys: s.core.Keys, Waits: s.core.Waits, Archive: s.core.Archive,
	}
}

// Team implements people.Server.
func (s *server) Team() *configs.Config { return s.team.Load() }

// People returns the people whose channels these are.
func (s *ChannelSet) People() map[string]bridge.Person {
	return s.cfg.BridgePeople(slices.Concat(s.read, s.unusable))
}

// keyHolders names those who have, or have had, a stored key of their own.
func keyHolders(stored []keys.Key) (names []string) {
	for _, key := range stored {
		if key.Kind == keys.Personal {
			names = append(names, key.Owner)
		}
	}
	return names
}

// addPrivateChats gives each person who has paired with a bot a channel on it, unless they have that chat already.
func (s *ChannelSet) addPrivateChats() {
	for _, name := range s.cfg.Answerers() {
		person := s.cfg.People[name]
		for _, channelType := range slices.Sorted(maps.Keys(person.Bots)) {
			user := person.IDs[channelType]
			// One that is turned off counts, or turning it off would do nothing.
			has := slices.ContainsFunc(s.read, func(c *configs.Channel) bool {
				return s.cfg.ChatOf(c) == bridge.Account{Type: channelType, User: user} && (c.Person == "" || c.Person == name)
			})
			if !has {
				s.LeftOut[configs.PrivateChannelName(name, channelType)] = s.addPrivateChat(name, channelType, user, person.Bots[channelType])
			}
		}
	}
}

// addPrivateChat uses the bot of the named channel, even if that is turned off. If it has been
// renamed, the first channel of its type will do.
func (s *ChannelSet) addPrivateChat(person, channelType, user, botOf string) error {
	kind := s.kinds.Find(channelType)
	bots := slices.DeleteFunc(slices.Clone(s.read), func(c *configs.Channel) bool { return c.Type != channelType || c.BotOf != "" })
	if len(bots) == 0 || kind.Private == nil {
		return fmt.Errorf("%s paired with the bot of the channel %s, which has gone; add it again", person, botOf)
	}
	bot := bots[max(slices.IndexFunc(bots, func(c *configs.Channel) bool { return c.Name == botOf }), 0)]
	c, err := s.cfg.PrivateChannel(person, bot, kind.Private.BotKeys, map[string]any{kind.ChatKey: user})
	if err != nil {
		return err
	}
	return s.add(c, sourcePaired)
}

// restrict narrows a policy to shut out the removed people, and those whom a rejected edit drops or demotes. edit may be nil.
func restrict(policy *bridge.Policy, team, edit *configs.Config, routes []bridge.Route) {
	var byEdit func(bridge.Actor, bridge.Wait) bool
	if edit != nil {
		byEdit = team.Dropped(edit, routes)
		for name, person := range policy.People {
			if person.Role == bridge.RoleOperator && edit.People[name].BridgeRole() != bridge.RoleOperator {
				person.Role = bridge.RoleMember
				policy.People[name] = person
			}
		}
	}
	former := team.FormerAccounts()
	if policy.Dropped = byEdit; len(former) == 0 {
		return
	}
	// A group's allow list may still have a removed person's id, which is refused there. A private chat
	// with that id is let through: it runs only if an operator has set it up again.
	policy.Dropped = func(by bridge.Actor, w bridge.Wait) bool {
		return byEdit != nil && byEdit(by, w) || slices.ContainsFunc(routes, func(r bridge.Route) bool {
			return r.Name == by.Via && r.Reader != by.User && former[bridge.Account{Type: r.Type, User: by.User}] != ""
		})
	}
}
