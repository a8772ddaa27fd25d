package server

import (
	"net/http"
	"slices"

	"github.com/askbridge/askbridge/cmd/askbridge/daemon"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/api"
	"github.com/askbridge/askbridge/web/console"
	"github.com/askbridge/askbridge/web/guard"
	"github.com/askbridge/askbridge/web/reply"
	"github.com/askbridge/askbridge/web/rest"
)

// handler returns every route behind the guard.
func (n *node) handler() http.Handler {
	g := n.guard
	restAPI := &api.API{
		Service: n.service, Guard: g, Lot: &n.lot, Admin: n, Server: n.about, MCPPath: n.config().MCPPath, Stop: n.stop,
		StoreID:    daemon.StoreID(n.config()),
		Configured: n.configured, EventStream: n.tasks().Events,
	}
	return g.Handler(slices.Concat(
		restAPI.Routes(),
		reply.Routes(n.service),
		console.Routes(n.service, g),
		n.logSessions(n.mcpRoutes()),
		n.taskRoutes(),
		n.setupRoutes(),
		n.operationsRoutes(),
		n.metrics.Routes(n.service),
	))
}

func guardRules(cfg *configs.Config) guard.Rules {
	rules := guard.Rules{
		Loopback: cfg.Loopback(), PublicURL: cfg.PublicURL, MCPPath: cfg.MCPPath,
		RequestsPerMinute: cfg.Limits.RequestsPerMinute, BodyBytes: cfg.Limits.BodyBytes,
		Allowed: cfg.Network.AllowedNetworks.Prefixes(), Blocked: cfg.Network.BlockedNetworks.Prefixes(),
		TrustedHosts: cfg.Network.TrustedHosts, TrustedProxies: cfg.Network.TrustedProxies.Prefixes(),
	}
	if cfg.Announced() {
		rules.AnnouncedHost = cfg.Network.MDNSHostname
	}
	for role, secret := range map[rest.Role]string{rest.Operator: cfg.APIKey, rest.Viewer: cfg.ViewerKey, rest.Agent: cfg.AgentKey} {
		if secret != "" {
			rules.Keys = append(rules.Keys, guard.Key{Secret: secret, Role: role, Credential: role.String()})
		}
	}
	for name, person := range cfg.People {
		if person.APIKey != "" {
			rules.Keys = append(rules.Keys, guard.Key{Secret: person.APIKey, Role: rest.Operator, Credential: name, Person: name})
		}
	}
	for name, agent := range cfg.Agents {
		rules.Keys = append(rules.Keys, guard.Key{Secret: agent.Key, Role: rest.Agent, Credential: configs.AgentCredential(name)})
	}
	return rules
}
