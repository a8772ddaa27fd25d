package configs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

const nameRule = "needs a name of at most 40 letters, digits, - and _"

// Person is one [people.NAME] table, or someone who was added while the server ran.
type Person struct {
	APIKey     Keys          `toml:"api_key" secret:"true"`
	Role       string        `toml:"role"`
	QuietHours string        `toml:"quiet_hours"`
	TimeZone   string        `toml:"time_zone"`
	Cover      string        `toml:"cover"`
	CoverAfter time.Duration `toml:"cover_after"`
	// IDs holds every other key, each of which is a type of channel.
	IDs map[string]string `toml:"*"`

	// Bots and SharedKeys are those of a [StoredPerson].
	Bots       map[string]string
	SharedKeys bool
	// Stored is set when the store has a record of them, and storedID when that gives them an account.
	Stored, storedID bool
}

// ChatType is what the config needs to know of a type of channel on which people have an id.
type ChatType struct {
	CheckAccount func(id string) error
	// ChatKey is the key that says where a channel posts.
	ChatKey string
}

// BridgeRole returns the role, which is a member's unless it is set.
func (p Person) BridgeRole() bridge.Role {
	return cmp.Or(bridge.Role(strings.ToLower(p.Role)), bridge.RoleMember)
}

func (p Person) accounts() (accounts []bridge.Account) {
	for _, kind := range slices.Sorted(maps.Keys(p.IDs)) {
		if id := p.IDs[kind]; id != "" && id != "0" {
			accounts = append(accounts, bridge.Account{Type: kind, User: id})
		}
	}
	return accounts
}

// Accounts names the person behind each id on a chat service.
func (c *Config) Accounts() map[bridge.Account]string {
	people := map[bridge.Account]string{}
	for name, person := range c.People {
		for _, account := range person.accounts() {
			people[account] = name
		}
	}
	return people
}

// MayAnswer reports whether a name is that of a member or an operator.
func (c *Config) MayAnswer(name string) bool {
	person, known := c.People[name]
	return known && (person.BridgeRole() == bridge.RoleMember || person.BridgeRole() == bridge.RoleOperator)
}

// Answerers lists the members and the operators, sorted.
func (c *Config) Answerers() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.People)), func(name string) bool { return !c.MayAnswer(name) })
}

// BridgePeople returns the people by name, given every channel, whether it runs or not. A cover who has gone, or cannot answer, is left out.
func (c *Config) BridgePeople(channels []*Channel) map[string]bridge.Person {
	people, accounts := map[string]bridge.Person{}, c.Accounts()
	// A channel is someone's by its person key, or else by being the private chat of their account.
	byKey, byAccount := map[string]bool{}, map[string]bool{}
	for _, channel := range channels {
		if name := channel.table.text("person"); name != "" {
			byKey[name] = true
		} else {
			byAccount[accounts[c.ChatOf(channel)]] = true
		}
	}
	for name, p := range c.People {
		quiet, _ := quietHours(p.QuietHours, p.TimeZone) // They have been checked.
		person := bridge.Person{Role: p.BridgeRole(), Quiet: quiet, HasChannel: byKey[name] || byAccount[name] || len(p.Bots) > 0}
		// The shared channels were set up for the people of the config and for the server's own keys, and not for a newcomer.
		_, inFile := c.Filed(name)
		person.KeepsShared = (inFile || p.SharedKeys) && c.MayAnswer(name) && !byKey[name] && !p.storedID
		if c.MayAnswer(p.Cover) {
			person.Cover, person.CoverAfter = p.Cover, p.CoverAfter
		}
		people[name] = person
	}
	return people
}

// checkPerson checks all of a person's keys that name nobody else. An empty key stands for the person as a whole.
func (c *Config) checkPerson(name string, p Person, need func(ok bool, key, rule string)) {
	need(isName(name, "_-") && !slices.Contains([]string{"operator", "viewer", "agent", "auditor"}, name), "", nameRule+", other than operator, viewer, agent or auditor")
	roles := []string{string(bridge.RoleMember), string(bridge.RoleOperator), string(bridge.RoleAuditor)}
	need(slices.Contains(roles, string(p.BridgeRole())), "role", "is not a role; "+suggest(string(p.BridgeRole()), roles))
	if _, err := quietHours(p.QuietHours, p.TimeZone); err != nil {
		need(false, err.Field, err.Rule)
	}
	need(!strings.EqualFold(p.Cover, name) || name == "", "cover", "is the person themselves; name a colleague")

	kinds := slices.Sorted(maps.Keys(c.from.Chats))
	for _, kind := range slices.Sorted(maps.Keys(p.IDs)) {
		keys := append([]string{"api_key", "role", "quiet_hours", "time_zone", "cover", "cover_after"}, kinds...)
		need(slices.Contains(kinds, kind), kind, "is not a key here; "+suggest(kind, keys))
	}
	for _, account := range p.accounts() {
		if check := c.from.Chats[account.Type].CheckAccount; check != nil {
			err := check(account.User)
			need(err == nil, account.Type, fmt.Sprint(err))
		}
	}
}

// checkPeople refuses anyone in the file who could count twice, or be taken for someone else.
func (c *Config) checkPeople(need func(ok bool, key, rule string)) {
	owners, names := c.Accounts(), slices.Sorted(maps.Keys(c.People))
	for i, name := range names {
		person, table := c.People[name], "people."+name
		c.checkPerson(name, person, func(ok bool, key, rule string) { need(ok, personKey(name, key), rule) })
		twin := sameName(name, names[:i])
		need(twin == "", table, "differs from "+twin+" only in letter case; one person has one table")
		need(person.CoverAfter == 0 || person.Cover != "", table+".cover_after", "needs cover; name the colleague who gets the questions")
		for _, account := range person.accounts() {
			need(owners[account] == name, table+"."+account.Type, "is another person's id too; one person has one table")
		}
	}
}

func personKey(name, key string) string { return strings.TrimSuffix("people."+name+"."+key, ".") }

// sameName returns the one of names that is name in any letter case, or "".
func sameName(name string, names []string) string {
	if i := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(name, other) }); i >= 0 {
		return names[i]
	}
	return ""
}
