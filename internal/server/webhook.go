package server

import (
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/compat/turn"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/settings"
)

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
func (n *server) CheckWebhook(url string) error {
	set, _ := OpenChannels(withWebhook(n.config(), settings.Webhook{URL: url}), nil) // The rest of the file has been checked.
	if err := set.LeftOut[turn.WebhookChannel]; err != nil {
		_, reason, _ := strings.Cut(err.Error(), turn.WebhookChannel)
		return &bridge.InvalidError{Field: settings.WebhookURL, Rule: strings.TrimSpace(reason)}
	}
	return nil
}
