package server

import (
	"slices"

	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/rest"
	"github.com/askbridge/askbridge/web/transfer"
)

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
