package server

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/people"
	"github.com/askbridge/askbridge/internal/settings"
)

// settingsSweepEvery bounds how long a node can miss another's change.
const settingsSweepEvery = 30 * time.Second

// channelSources is all that a node's channels are made from.
type channelSources struct {
	cfg     *configs.Config
	stored  map[string]string
	people  map[string]string
	webhook settings.Webhook
}

func (a channelSources) equal(b channelSources) bool {
	return a.cfg == b.cfg && a.webhook == b.webhook && maps.Equal(a.stored, b.stored) && maps.Equal(a.people, b.people)
}

// Reload implements api.Admin: it puts the stored settings in force.
func (s *server) Reload(ctx context.Context) error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	return s.apply(ctx, s.config())
}

// apply puts a config and the stored settings in force, or changes nothing. The caller holds s.reloading.
func (s *server) apply(ctx context.Context, cfg *configs.Config) error {
	general, err := s.core.Policy.Settings(ctx, settings.General)
	if err != nil {
		return err
	}
	stored, err := s.core.Policy.Settings(ctx, settings.Channels)
	if err != nil {
		return err
	}
	storedPeople, err := s.core.Policy.Settings(ctx, settings.People)
	if err != nil {
		return err
	}
	storedKeys, err := s.core.Keys.All(ctx)
	if err != nil {
		return err
	}
	from, set := channelSources{cfg, stored, storedPeople, settings.Values(general).Webhook(configuredWebhook(cfg))}, s.channels.Load()
	team, leftOut := people.Merge(cfg, storedPeople)
	if !s.applied.equal(from) {
		// The file has been checked, and what else fails is in LeftOut.
		set, _ = openChannels(withWebhook(team, from.webhook), stored, s.url, s.log, s.people.Pair)
		set.addDefaults()
	}
	if s.applied.cfg != cfg {
		if err := team.CheckAtStart(set.Routes, keyHolders(storedKeys)); err != nil {
			return err
		}
	}

	// Nothing fails from here on.
	if s.cfg.Swap(cfg) != cfg {
		s.warn(cfg.Warnings)
		s.rejected.Store(nil)
	}
	s.general.Store(new(settings.Values(general)))
	s.level.Set(cfg.Level())
	s.announcer.follow(cfg)
	s.team.Store(team)
	setPolicy := s.core.Policy.SetPolicy
	if s.applied = from; s.channels.Swap(set) != set {
		s.warn(team.Leftovers())
		for name, err := range leftOut {
			s.log.Error("a person is left out", "name", name, "error", err)
		}
		routes := s.routesOf(set)
		setPolicy = func(p bridge.Policy) { s.core.Policy.SetBoth(p, routes) }
	}
	s.storedKeys = storedKeys
	s.setAccess(setPolicy)
	s.logConfig(ctx, cfg)
	return nil
}

// routesOf returns a set's routes with their deliveries counted, and logs the channels that are left out.
func (s *server) routesOf(set *ChannelSet) []bridge.Route {
	for _, c := range set.read {
		if c.Inherited() {
			delete(set.LeftOut, c.Name) // It is among the config's warnings.
		}
	}
	for _, err := range set.LeftOut {
		s.log.Error("a channel is left out", "error", err)
	}
	routes := slices.Clone(set.Routes)
	for i, route := range routes {
		routes[i].Channel = s.metrics.Channel(route.Name, route.Channel)
	}
	return routes
}

// SaveChannel implements api.Admin.
func (s *server) SaveChannel(ctx context.Context, name string, keys []byte, by bridge.Actor) error {
	if keys != nil {
		if _, err := s.Draft(name, keys); err != nil {
			return &bridge.InvalidError{Field: "channel", Rule: fmt.Sprint("was not saved: ", err)}
		}
	} else if stored, err := s.core.Policy.Settings(ctx, settings.Channels); err != nil {
		return err
	} else if stored[name] == "" {
		return &bridge.InvalidError{Field: "name", Rule: "is not a channel that was added here; one in the config file is removed there"}
	}
	if err := s.core.Policy.SaveSetting(ctx, settings.Channels, name, string(keys), by); err != nil {
		return err
	}
	return s.Reload(ctx)
}

// StoredChannel implements setup.Channels.
func (s *server) StoredChannel(ctx context.Context, name string) ([]byte, error) {
	stored, err := s.core.Policy.Settings(ctx, settings.Channels)
	if stored[name] == "" {
		return nil, err
	}
	return []byte(stored[name]), nil
}

// ReplaceChannel implements setup.Channels.
func (s *server) ReplaceChannel(ctx context.Context, name string, old, keys []byte, by bridge.Actor) error {
	if _, err := s.Draft(name, keys); err != nil {
		return &bridge.InvalidError{Field: "channel", Rule: fmt.Sprint("was not saved: ", err)}
	}
	if err := s.core.Policy.ReplaceSetting(ctx, settings.Channels, name, string(old), string(keys), by); err != nil {
		return err
	}
	return s.Reload(ctx)
}

// watchSettings reloads whenever any node changes the stored settings.
func (s *server) watchSettings(ctx context.Context) {
	sweep := time.NewTicker(settingsSweepEvery)
	defer sweep.Stop()
	entries, cancel := s.core.Events.Subscribe()
	defer func() { cancel() }()
	for {
		select {
		case <-ctx.Done():
			return
		case <-sweep.C:
		case entry, ok := <-entries:
			if !ok {
				entries, cancel = s.core.Events.Subscribe()
			} else if entry.Type != bridge.EventSettings {
				continue
			}
		}
		if err := s.Reload(ctx); err != nil && ctx.Err() == nil {
			s.log.Warn("read the stored settings", "error", err)
		}
	}
}
