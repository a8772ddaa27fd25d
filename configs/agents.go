package configs

import (
	"cmp"

	"github.com/askbridge/askbridge/bridge"
)

// Agent is one [agents.NAME] table: an agent key, which may have an owner and be tied to a project.
type Agent struct {
	Key     Keys   `toml:"key" secret:"true"`
	Project string `toml:"project"`
	Owner   string `toml:"owner"`
}

// AgentCredential names an agent's key in waits and in the log.
func AgentCredential(name string) string { return "agent/" + name }

// SharedKeysOwner names the owner of api_key and agent_key, if they have one.
func (c *Config) SharedKeysOwner() string {
	for name, person := range c.People {
		if person.SharedKeys && c.MayAnswer(name) {
			return name
		}
	}
	return ""
}

// Owners names the owner of each credential that has one.
func (c *Config) Owners() map[string]string {
	owners := map[string]string{}
	for name := range c.People {
		owners[name] = name
	}
	// While their owner is not in force, what the shared keys ask must not go to everyone.
	if owner := cmp.Or(c.SharedKeysOwner(), c.team.mayOwnSharedKeys); owner != "" {
		owners["operator"], owners["agent"] = owner, owner
	}
	for name, agent := range c.Agents {
		if agent.Owner != "" {
			owners[AgentCredential(name)] = agent.Owner
		}
	}
	return owners
}

func (c *Config) checkAgents(need func(ok bool, key, rule string)) {
	for name, agent := range c.Agents {
		need(isName(name, "_-"), "agents."+name, nameRule)
		need(len(agent.Key) > 0, "agents."+name, "needs a key")
		need(bridge.Label(agent.Project, bridge.MaxLabel) == agent.Project, "agents."+name+".project", "must be one line of at most 200 characters")
	}
}
