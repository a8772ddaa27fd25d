package server

import (
	"net/http"
	"slices"
	"time"

	"github.com/askbridge/askbridge/cmd/askbridge/daemon"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/api"
	"github.com/askbridge/askbridge/web/console"
	"github.com/askbridge/askbridge/web/openapi"
	"github.com/askbridge/askbridge/web/reply"
	"github.com/askbridge/askbridge/web/rest"
	"github.com/askbridge/askbridge/web/setup"
	"github.com/askbridge/askbridge/web/tasks"
)

// handler returns every route behind the guard.
func (n *node) handler() http.Handler {
	g, taskAPI := n.guard, n.taskAPI()
	restAPI := &api.API{
		Service: n.service, Guard: g, Lot: &n.lot, Admin: n, Server: n.about, MCPPath: n.config().MCPPath, Stop: n.stop,
		StoreID:    daemon.StoreID(n.config()),
		Configured: n.configured, EventStream: taskAPI.Events,
	}
	return g.Handler(slices.Concat(
		restAPI.Routes(),
		reply.Routes(n.service),
		console.Routes(n.service, g),
		n.logSessions(n.mcpRoutes()),
		taskAPI.Routes(),
		n.setupRoutes(),
		n.transferRoutes(),
		openapi.Routes(n.about.Version),
		n.metrics.Routes(n.service),
	))
}

// configured returns what the routes need of the config in force.
func (n *node) configured() api.Configured {
	cfg := n.config()
	return api.Configured{
		AnswerChars: cfg.Limits.AnswerChars, Countdown: cfg.Feedback.Countdown,
		Webhook: configuredWebhook(cfg), Turn: turnConfig(cfg), Stored: *n.general.Load(),
	}
}

func (n *node) taskAPI() *tasks.API {
	return &tasks.API{
		Service: n.service, Version: n.about.Version, StartedAt: time.UnixMilli(n.about.StartedAt),
		Configured: func() tasks.Configured {
			cfg := n.config()
			return tasks.Configured{Countdown: cfg.Feedback.Countdown, ResubmitPrompt: cfg.Feedback.ResubmitPrompt}
		},
	}
}

func (n *node) setupRoutes() []rest.Route {
	return (&setup.Setup{
		Pairings: &setup.Pairings{Invite: n.invite}, Agents: &localAgents{node: n}, Check: n.checkChannel,
		SlackManifest: configs.SlackManifest, SlackLink: configs.SlackManifestLink(),
	}).Routes()
}
