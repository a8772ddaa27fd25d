package server

import (
	"cmp"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/compat/aiia"
	"github.com/askbridge/askbridge/compat/interactive"
	"github.com/askbridge/askbridge/compat/turn"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/mcp"
	"github.com/askbridge/askbridge/web/rest"
	"github.com/askbridge/askbridge/web/transfer"
)

// This file plugs the replaced tools into the config, MCP and the web routes.

// Inherit is the [configs.Sources.Inherit] that reads the replaced tools' settings. Where the
// two disagree, the one whose name was run wins, and else turn-mcp-web.
func Inherit(in *configs.Inherited) error {
	if in.Command == aiia.Command {
		return cmp.Or(turn.ReadSettings(in), aiia.ReadSettings(in))
	}
	return cmp.Or(aiia.ReadSettings(in), turn.ReadSettings(in))
}

// ToolSets returns every set of MCP tools, for the server or for a stdio process. url gives the server's address.
func ToolSets(config func() *configs.Config, version string, url func() string) []mcp.Set {
	turnSet, dotted := turn.Tools(config)
	return []mcp.Set{mcp.AskTools(), turnSet, aiia.Tools(config, version, url), interactive.Tools(), dotted}
}

// compatRoutes returns the replaced tools' own routes, and the stream that shares GET /api/events with ours.
func (s *server) compatRoutes() (routes []rest.Route, events rest.Handler) {
	c := s.core
	tasks := &aiia.API{
		Files: c.Files, Events: c.Events, Policy: c.Policy, Presence: c.Presence, Calls: c.Calls, Waits: c.Waits, Delivery: c.Delivery, Archive: c.Archive,
		Config: s.config, Version: s.about.Version, StartedAt: time.UnixMilli(s.about.StartedAt),
	}
	waits := &turn.API{Waits: c.Waits, Calls: c.Calls, Presence: c.Presence, Config: s.config, Stored: func() settings.Values { return *s.general.Load() }}
	return append(tasks.Routes(), waits.Routes()...), tasks.Stream
}

// foreignFormats lists what an import takes besides our own exports.
func foreignFormats() []transfer.Foreign {
	return []transfer.Foreign{{Name: turn.Command + "'s history file", Matches: turn.IsHistory, Read: turn.HistoryWait}}
}

func configuredWebhook(cfg *configs.Config) settings.Webhook {
	return settings.Webhook{URL: cfg.ChannelText(turn.WebhookChannel, "url"), Events: cfg.ChannelText(turn.WebhookChannel, "events")}
}

// withWebhook returns the config with the webhook that POST /api/settings has set.
// That is the channel of turn-mcp-web's variables, whose secret and format it keeps.
func withWebhook(cfg *configs.Config, hook settings.Webhook) *configs.Config {
	if hook == configuredWebhook(cfg) {
		return cfg
	}
	known, unknown := turn.WebhookEvents(hook.Events)
	return cfg.WithChannel(turn.WebhookChannel, map[string]any{"type": "webhook", "format": "json"},
		map[string]any{"url": hook.URL, "events": known, "enabled": hook.URL != "" && (len(known) > 0 || len(unknown) == 0)})
}

// CheckWebhook implements api.Admin.
func (s *server) CheckWebhook(url string) error {
	set, _ := OpenChannels(withWebhook(s.config(), settings.Webhook{URL: url}), nil) // The rest of the file has been checked.
	if err := set.LeftOut[turn.WebhookChannel]; err != nil {
		_, reason, _ := strings.Cut(err.Error(), turn.WebhookChannel)
		return &bridge.InvalidError{Field: settings.WebhookURL, Rule: strings.TrimSpace(reason)}
	}
	return nil
}
