package server

import (
	"crypto/rand"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/people"
	"github.com/askbridge/askbridge/web/guard"
	"github.com/askbridge/askbridge/web/rest"
)

// setAccess gives the guard and setPolicy the settings in force. The caller holds s.reloading.
func (s *server) setAccess(setPolicy func(bridge.Policy)) {
	cfg := s.Team()
	rules, policy := guardRules(cfg), bridge.Policy{
		Timeout: cfg.Waits.Timeout, SetTimeout: s.general.Load().Timeout(), Grace: cfg.Waits.Grace, Retention: cfg.Waits.Retention,
		OpenWaits: cfg.Limits.OpenWaits, OpenWaitsPerSession: cfg.Limits.OpenWaitsPerSession,
		QuestionChars: cfg.Limits.QuestionChars, AnswerChars: cfg.Limits.AnswerChars, Keyless: len(cfg.APIKey) == 0,
		People: s.channels.Load().People(), Accounts: cfg.Accounts(), Owners: cfg.Owners(), Rules: cfg.BridgeRules(), TiedProjects: map[string]string{},
	}
	for name, agent := range cfg.Agents {
		if agent.Project != "" {
			policy.TiedProjects[configs.AgentCredential(name)] = agent.Project
		}
	}
	bindKeys(policy, s.storedKeys)
	keepOwners(policy, s.core.Policy.Policy(), rules.Keys)
	var edit *configs.Config
	if rejected := s.rejected.Load(); rejected != nil && rejected.parsed != nil {
		edit, _ = people.Merge(rejected.parsed, s.applied.people)
		rules.Keys = withoutDropped(rules.Keys, edit)
	}
	// Only now, or an edit that drops the owner of api_key would lock that key out too.
	for i, key := range rules.Keys {
		rules.Keys[i].Owner = policy.Owners[key.Credential]
	}
	restrict(&policy, cfg, edit, s.Running())
	// The policy comes first, so that it knows a new key's owner and role by the time that key is let in.
	setPolicy(policy)
	s.guard.SetRules(rules)
}

// keepOwners leaves a key that has gone its owner. A request that it was let in for may still be uploading, and would otherwise ask everyone.
func keepOwners(policy, old bridge.Policy, live []guard.Key) {
	for credential, owner := range old.Owners {
		if !policy.Keyless && !slices.ContainsFunc(live, func(key guard.Key) bool { return key.Credential == credential }) {
			policy.Owners[credential] = owner
		}
	}
}

func guardRules(cfg *configs.Config) guard.Rules {
	rules := guard.Rules{
		Loopback: cfg.Loopback(), PublicURL: cfg.PublicConsoleURL(), MCPPath: cfg.MCPPath,
		RequestsPerMinute: cfg.Limits.RequestsPerMinute, BodyBytes: cfg.Limits.BodyBytes,
		Allowed: cfg.Network.AllowedNetworks.Prefixes(), Blocked: cfg.Network.BlockedNetworks.Prefixes(),
		TrustedHosts: cfg.Network.TrustedHosts, TrustedProxies: cfg.Network.TrustedProxies.Prefixes(),
	}
	if cfg.Announced() {
		rules.AnnouncedHost = cfg.Network.MDNSHostname
	}
	add := func(secrets configs.Keys, key guard.Key) {
		for _, key.Secret = range secrets {
			rules.Keys = append(rules.Keys, key)
		}
	}
	for role, secrets := range map[rest.Role]configs.Keys{rest.Operator: cfg.APIKey, rest.Viewer: cfg.ViewerKey, rest.Agent: cfg.AgentKey, rest.Auditor: cfg.AuditorKey} {
		add(secrets, guard.Key{Role: role, Credential: role.String()})
	}
	for name, person := range cfg.People {
		add(person.APIKey, guard.Key{Role: personRole(person.BridgeRole()), Credential: name, Person: name})
	}
	for name, agent := range cfg.Agents {
		if agent.Owner == "" || cfg.MayAnswer(agent.Owner) {
			add(agent.Key, guard.Key{Role: rest.Agent, Credential: configs.AgentCredential(name), Owner: agent.Owner})
		}
	}
	return rules
}

// withoutDropped gives a random secret to each key that the edit no longer has.
// Removing the last key would turn the check of keys off.
func withoutDropped(keys []guard.Key, edit *configs.Config) []guard.Key {
	kept := guardRules(edit).Keys
	for i, key := range keys {
		if !slices.Contains(kept, key) {
			keys[i].Secret = rand.Text()
		}
	}
	return keys
}
