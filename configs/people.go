package configs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// Person is one [people.NAME] table: one person's ids, wherever they have one.
type Person struct {
	APIKey Keys   `toml:"api_key" secret:"true"`
	Role   string `toml:"role"`
	// IDs holds every other key, each of which is a type of channel.
	IDs map[string]string `toml:"*"`
}

// ChatType is what the config needs to know of a type of channel on which people have an id.
type ChatType struct {
	CheckAccount func(id string) error
	// ChatKey is the key that says where a channel posts.
	ChatKey string
}

// Rule is one [[rules]] table.
type Rule struct {
	Projects []string `toml:"projects"`
	// Approvers is every person when it is left out.
	Approvers []string `toml:"approvers"`
	Approvals *int     `toml:"approvals"`
}

// Agent is one [agents.NAME] table: an agent key, which may have an owner and be tied to a project.
type Agent struct {
	Key     Keys   `toml:"key" secret:"true"`
	Project string `toml:"project"`
	Owner   string `toml:"owner"`
}

// AgentCredential names an agent's key in waits and in the log.
func AgentCredential(name string) string { return "agent/" + name }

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

// BridgePeople returns the people by name.
func (c *Config) BridgePeople() map[string]bridge.Person {
	people := map[string]bridge.Person{}
	for name, person := range c.People {
		people[name] = bridge.Person{Role: cmp.Or(bridge.Role(strings.ToLower(person.Role)), bridge.RoleMember)}
	}
	return people
}

// Owners names the owner of each credential that has one.
func (c *Config) Owners() map[string]string {
	owners := map[string]string{}
	for name := range c.People {
		owners[name] = name
	}
	for name, agent := range c.Agents {
		if agent.Owner != "" {
			owners[AgentCredential(name)] = agent.Owner
		}
	}
	return owners
}

// BridgeRules returns the rules with their defaults filled in.
func (c *Config) BridgeRules() (rules []bridge.Rule) {
	for _, r := range c.Rules {
		rule := bridge.Rule{Projects: r.Projects, Approvers: slices.Compact(slices.Sorted(slices.Values(r.Approvers))), Approvals: 1}
		if r.Approvers == nil {
			rule.Approvers = slices.Sorted(maps.Keys(c.People))
		}
		if r.Approvals != nil {
			rule.Approvals = *r.Approvals
		}
		rules = append(rules, rule)
	}
	return rules
}

// checkPeople refuses anyone who could count twice or not at all, and any rule that can never be met.
func (c *Config) checkPeople(need func(ok bool, key, rule string)) {
	const nameRule = "needs a name of at most 40 letters, digits, - and _"
	owners, kinds := c.Accounts(), slices.Sorted(maps.Keys(c.from.Chats))
	for _, name := range slices.Sorted(maps.Keys(c.People)) {
		person, key := c.People[name], "people."+name
		need(isName(name, "_-") && !slices.Contains([]string{"operator", "viewer", "agent"}, name), key, nameRule+", other than operator, viewer or agent")
		need(len(person.APIKey) > 0 || person.accounts() != nil, key, "has no way to answer; give "+strings.Join(kinds, ", ")+" or api_key")
		need(slices.Contains([]bridge.Role{bridge.RoleMember, bridge.RoleOperator, bridge.RoleAuditor}, c.BridgePeople()[name].Role), key+".role", `must be "member", "operator" or "auditor"`)
		for _, kind := range slices.Sorted(maps.Keys(person.IDs)) {
			need(slices.Contains(kinds, kind), key+"."+kind, "is not a key here; "+suggest(kind, append([]string{"api_key", "role"}, kinds...)))
		}
		for _, account := range person.accounts() {
			if check := c.from.Chats[account.Type].CheckAccount; check != nil {
				err := check(account.User)
				need(err == nil, key+"."+account.Type, fmt.Sprint(err))
				need(owners[account] == name, key+"."+account.Type, "is another person's id too; one person has one table")
			}
		}
	}
	for name, agent := range c.Agents {
		need(isName(name, "_-"), "agents."+name, nameRule)
		need(len(agent.Key) > 0, "agents."+name, "needs a key")
		_, known := c.People[agent.Owner]
		need(known || agent.Owner == "", "agents."+name+".owner", fmt.Sprintf("names %.40q, who has no [people] table; add one, or mend the name", agent.Owner))
		need(bridge.Label(agent.Project, bridge.MaxLabel) == agent.Project, "agents."+name+".project", "must be one line of at most 200 characters")
	}
	for i, rule := range c.BridgeRules() {
		key := fmt.Sprintf("rules.%d", i+1)
		need(patterns(rule.Projects), key+".projects", patternRule)
		for _, name := range rule.Approvers {
			_, known := c.People[name]
			need(known, key+".approvers", fmt.Sprintf("names %.40q, who has no [people] table; add one, or mend the name", name))
		}
		need(rule.Approvals >= 1, key+".approvals", "must be 1 or more")
		need(rule.Approvals <= len(rule.Approvers), key,
			fmt.Sprintf("can never be met: it needs %d approval(s) from %d people; add approvers, or lower approvals", rule.Approvals, len(rule.Approvers)))
	}
}

// CheckRules refuses a rule that too few of its approvers have a way to meet,
// given the server's channels.
func (c *Config) CheckRules(routes []bridge.Route) error {
	reached := func(a bridge.Account) bool {
		return slices.ContainsFunc(routes, func(r bridge.Route) bool { return r.Type == a.Type && (r.Reader == "" || r.Reader == a.User) })
	}
	for i, rule := range c.BridgeRules() {
		able := slices.DeleteFunc(slices.Clone(rule.Approvers), func(name string) bool {
			person := c.People[name]
			return len(person.APIKey) == 0 && !slices.ContainsFunc(person.accounts(), reached)
		})
		if len(able) < rule.Approvals {
			return c.file.errorAt(fmt.Sprintf("rules.%d", i+1), fmt.Sprintf(
				"can never be met: it needs %d approval(s), and %d of its approvers have a channel or a key to answer with; add the channel, or give them an api_key",
				rule.Approvals, len(able)))
		}
	}
	return nil
}
