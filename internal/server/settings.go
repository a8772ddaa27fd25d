package server

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/settings"
)

// settingsSweepEvery bounds how long a node can miss another's change.
const settingsSweepEvery = 30 * time.Second

// channelSources is all that a node's channels are made from.
type channelSources struct {
	cfg     *configs.Config
	stored  map[string]string
	webhook settings.Webhook
}

// Reload implements api.Admin: it puts the stored settings in force.
func (n *server) Reload(ctx context.Context) error {
	n.reloading.Lock()
	defer n.reloading.Unlock()
	return n.apply(ctx, n.config())
}

// apply puts a config and the stored settings in force, or changes nothing. The caller holds n.reloading.
func (n *server) apply(ctx context.Context, cfg *configs.Config) error {
	general, err := n.core.Policy.Settings(ctx, settings.General)
	if err != nil {
		return err
	}
	stored, err := n.core.Policy.Settings(ctx, settings.Channels)
	if err != nil {
		return err
	}
	from, set := channelSources{cfg, stored, settings.Values(general).Webhook(configuredWebhook(cfg))}, n.channels.Load()
	if n.applied.cfg != cfg || n.applied.webhook != from.webhook || !maps.Equal(n.applied.stored, stored) {
		// The file has been checked, and what else fails is in LeftOut.
		set, _ = openChannels(withWebhook(cfg, from.webhook), stored, n.url, n.log)
		set.addDefaults()
	}
	if n.applied.cfg != cfg {
		if err := cfg.CheckRules(set.Routes); err != nil {
			return err
		}
	}

	// Nothing fails from here on.
	if n.cfg.Swap(cfg) != cfg {
		n.warn(cfg)
		n.rejected.Store(nil)
	}
	n.general.Store(new(settings.Values(general)))
	n.level.Set(cfg.Level())
	n.announcer.follow(cfg)
	if n.applied = from; n.channels.Swap(set) != set {
		n.startChannels(set)
	}
	n.setAccess()
	return nil
}

// startChannels puts a set's routes in force, with their deliveries counted.
func (n *server) startChannels(set *ChannelSet) {
	for _, c := range set.read {
		if c.Inherited() {
			delete(set.LeftOut, c.Name) // It is among the config's warnings.
		}
	}
	for _, err := range set.LeftOut {
		n.log.Error("a channel is left out", "error", err)
	}
	routes := slices.Clone(set.Routes)
	for i, route := range routes {
		routes[i].Channel = n.metrics.Channel(route.Name, route.Channel)
	}
	n.core.Policy.SetRoutes(routes)
}

// SaveChannel implements api.Admin.
func (n *server) SaveChannel(ctx context.Context, name string, keys []byte, by bridge.Actor) error {
	if keys != nil {
		if _, err := n.Draft(name, keys); err != nil {
			return &bridge.InvalidError{Field: "channel", Rule: fmt.Sprint("was not saved: ", err)}
		}
	} else if stored, err := n.core.Policy.Settings(ctx, settings.Channels); err != nil {
		return err
	} else if stored[name] == "" {
		return &bridge.InvalidError{Field: "name", Rule: "is not a channel that was added here; one in the config file is removed there"}
	}
	if err := n.core.Policy.SaveSetting(ctx, settings.Channels, name, string(keys), by); err != nil {
		return err
	}
	return n.Reload(ctx)
}

// watchSettings reloads whenever any node changes the stored settings.
func (n *server) watchSettings(ctx context.Context) {
	sweep := time.NewTicker(settingsSweepEvery)
	defer sweep.Stop()
	entries, cancel := n.core.Events.Subscribe()
	defer func() { cancel() }()
	for {
		select {
		case <-ctx.Done():
			return
		case <-sweep.C:
		case entry, ok := <-entries:
			if !ok {
				entries, cancel = n.core.Events.Subscribe()
			} else if entry.Type != bridge.EventSettings {
				continue
			}
		}
		if err := n.Reload(ctx); err != nil && ctx.Err() == nil {
			n.log.Warn("read the stored settings", "error", err)
		}
	}
}
