package server

import (
	"context"
	"slices"

	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/bridge/delivery"
	"github.com/askbridge/askbridge/bridge/keys"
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

// routes lists every route. Each needs a row in the test that walks them with every role.
func (s *server) routes() []rest.Route {
	g := s.guard
	compatRoutes, taskStream := s.compatRoutes()
	restAPI := &api.API{
		Records: s.core.Records, Files: s.core.Files, Events: s.core.Events, Policy: s.core.Policy, Presence: s.core.Presence, Roster: s.core.Roster,
		Calls: s.core.Calls, Waits: s.core.Waits, Delivery: s.core.Delivery, Archive: s.core.Archive,
		Guard: g, Admin: s, Server: s.about, MCPPath: s.config().MCPPath, Stop: s.stop,
		StoreID:    daemon.StoreID(s.config()),
		Configured: s.configured, EventStream: taskStream,
	}
	return slices.Concat(
		restAPI.Routes(),
		s.keyAPI().Routes(),
		s.replyRoutes(),
		console.Routes(s.core.Waits, s.core.Archive, s.core.Policy, g),
		s.mcpRoutes(),
		compatRoutes,
		s.setupRoutes(),
		s.people.Routes(),
		s.transferRoutes(),
		openapi.Routes(s.about.Version),
		s.metrics.Routes(struct {
			*archive.Archive
			*delivery.Dispatcher
			*policy.Holder
		}{s.core.Archive, s.core.Delivery, s.core.Policy}),
	)
}

func (s *server) replyRoutes() []rest.Route {
	return reply.Routes(s.core.Waits, s.core.Files, s.core.Events, s.core.Policy)
}

// configured returns what the routes need of the config in force.
func (s *server) configured() api.Configured {
	cfg := s.config()
	return api.Configured{
		AnswerChars: cfg.Limits.AnswerChars, Countdown: cfg.Feedback.Countdown,
		Webhook: configuredWebhook(cfg),
	}
}

func (s *server) setupRoutes() []rest.Route {
	return (&setup.Setup{
		Kinds: Kinds(), Channels: s, Config: s.config, MCPURL: s.url + s.config().MCPPath,
		HasWait: func(ctx context.Context, id string) bool {
			_, err := s.core.Waits.Get(ctx, id)
			return err == nil
		},
	}).Routes()
}

func (s *server) transferRoutes() []rest.Route {
	// The store cannot list its groups, so one that is missing here is missing from backups.
	transfers := &transfer.Transfer{Files: s.core.Files, Events: s.core.Events, Policy: s.core.Policy, Archive: s.core.Archive, Roster: s.core.Roster, Version: s.about.Version, Dir: s.config().DataDir, Foreign: foreignFormats(), Groups: []transfer.Group{
		{Name: settings.General, Secret: secretSetting},
		{Name: settings.People, Save: s.people.Import}, // before the channels, which may name them
		{Name: settings.Channels, Secret: func(string) bool { return true }, Save: s.SaveChannel},
		{Name: keys.Group, Secret: func(string) bool { return true }, Save: s.core.Keys.Import, Replaces: keys.RevokedSince},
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
