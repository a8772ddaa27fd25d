package configs

import (
	"cmp"
	"slices"

	"github.com/askbridge/askbridge/bridge"
)

// Dropped returns a [bridge.Policy.Dropped] for an edit of c that parses but is not in force. It reports whether
// c lets someone answer on these routes and the edit does not. A key that cannot be read counts as unset.
func (c *Config) Dropped(edit *Config, routes []bridge.Route) func(bridge.Actor, bridge.Wait) bool {
	before, after, rules := c.Accounts(), edit.Accounts(), edit.rules()
	admitted := map[string][]string{}
	for _, r := range routes {
		if table, ok := edit.Channels[r.Name]; ok {
			admitted[r.Name] = table.admitted(edit.ChannelText(r.Name, c.from.Chats[r.Type].ChatKey))
		}
	}

	return func(by bridge.Actor, w bridge.Wait) bool {
		var account bridge.Account
		if i := slices.IndexFunc(routes, func(r bridge.Route) bool { return r.Name == by.Via }); i >= 0 {
			// A reply link in a private chat stands for the chat's reader.
			account = bridge.Account{Type: routes[i].Type, User: cmp.Or(by.User, routes[i].Reader)}
			_, inFile := c.Channels[by.Via]
			switch users, person := admitted[by.Via], after[account] != ""; {
			case edit.silences(c, routes[i].Plan.Person):
				return true
			case inFile && users == nil:
				return true
			case account.User != "" && !person && !slices.Contains(users, account.User) && (inFile || before[account] != ""):
				return true
			}
		}
		if _, known := edit.People[by.Person]; known && edit.silences(c, by.Person) {
			return true
		}
		if len(w.Quorum.Approvers) == 0 || by.Person == "" {
			return false
		}
		_, known := edit.People[by.Person]
		i := slices.IndexFunc(rules, func(r bridge.Rule) bool { return r.Projects.Match(w.Asker.Project) })
		return !known || by.User != "" && after[account] != by.Person || i >= 0 && !slices.Contains(rules[i].Approvers, by.Person)
	}
}

// silences reports whether a person could answer before this edit, and no longer can.
func (c *Config) silences(before *Config, person string) bool {
	return before.MayAnswer(person) && !c.MayAnswer(person)
}

// admitted returns the users whom a channel's own table lets answer, whatever else is wrong
// with it. It is nil only for a channel that is turned off.
func (t Table) admitted(chat string) []string {
	keys := struct {
		Enabled bool     `toml:"enabled"`
		Allow   []string `toml:"allow"`
	}{Enabled: true}
	_ = t.decode(false, &keys)
	switch {
	case !keys.Enabled:
		return nil
	case len(keys.Allow) > 0:
		return keys.Allow
	default:
		return []string{chat} // A private chat has its user's id.
	}
}
