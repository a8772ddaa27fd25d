package server

import (
	"context"
	"net/http"
	"slices"

	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/bridge/delivery"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/internal/setup"
	"github.com/askbridge/askbridge/web/api"
	"github.com/askbridge/askbridge/web/console"
	"github.com/askbridge/askbridge/web/openapi"
	"github.com/askbridge/askbridge/web/reply"
	"github.com/askbridge/askbridge/web/rest"
	"github.com/askbridge/askbridge/web/transfer"
)

// handler returns every route behind the guard.
func (n *server) handler() http.Handler {
	g := n.guard
	compatRoutes, taskStream := n.compatRoutes()
	restAPI := &api.API{
		Records: n.core.Records, Events: n.core.Events, Policy: n.core.Policy, Presence: n.core.Presence,
		Calls: n.core.Calls, Waits: n.core.Waits, Delivery: n.core.Delivery, Archive: n.core.Archive,
		Guard: g, Admin: n, Server: n.about, MCPPath: n.config().MCPPath, Stop: n.stop,
		StoreID:    daemon.StoreID(n.config()),
		Configured: n.configured, EventStream: taskStream,
	}
	return g.Handler(slices.Concat(
		restAPI.Routes(),
		reply.Routes(n.core.Waits, n.core.Events),
		console.Routes(n.core.Waits, n.core.Archive, n.core.Policy, g),
		n.logSessions(n.mcpRoutes()),
		compatRoutes,
		n.setupRoutes(),
		n.transferRoutes(),
		openapi.Routes(n.about.Version),
		n.metrics.Routes(struct {
			*archive.Archive
			*delivery.Dispatcher
			*policy.Holder
		}{n.core.Archive, n.core.Delivery, n.core.Policy}),
	))
}

// configured returns what the routes need of the config in force.
func (n *server) configured() api.Configured {
	cfg := n.config()
	return api.Configured{
		AnswerChars: cfg.Limits.AnswerChars, Countdown: cfg.Feedback.Countdown,
		Webhook: configuredWebhook(cfg),
	}
}

func (n *server) setupRoutes() []rest.Route {
	return (&setup.Setup{
		Kinds: Kinds(), Channels: n, Config: n.config, MCPURL: n.url + n.config().MCPPath,
		HasWait: func(ctx context.Context, id string) bool {
			_, err := n.core.Waits.Get(ctx, id)
			return err == nil
		},
	}).Routes()
}

func (n *server) transferRoutes() []rest.Route {
	// The store cannot list its groups, so one that is missing here is missing from backups.
	transfers := &transfer.Transfer{Events: n.core.Events, Policy: n.core.Policy, Archive: n.core.Archive, Version: n.about.Version, Dir: n.config().DataDir, Foreign: foreignFormats(), Groups: []transfer.Group{
		{Name: settings.General, Secret: secretSetting},
		{Name: settings.Channels, Secret: func(string) bool { return true }, Save: n.SaveChannel},
		{Name: settings.SessionNames},
		{Name: settings.Tasks},
		{Name: policy.AwaySettings},
	}}
	return transfers.Routes()
}

// secretSetting takes a general setting for a secret unless it is known not to be. A webhook's URL is often its credential.
func secretSetting(name string) bool {
	return !slices.Contains([]string{settings.TimeoutEnabled, settings.TimeoutSeconds, settings.ResubmitSeconds, settings.WebhookEvents}, name)
}
