// Package channeltest holds what the tests of every channel share: settings from a
// map, a running service, loopback proxies, and the test that no secret leaks.
package channeltest

import (
	"bytes"
	"log/slog"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/internal/i18n"
)

// Settings are the keys of a channel's table in the config.
type Settings = map[string]any

// Spec returns the spec of an English channel with no public address and no proxy.
func Spec(name string, settings Settings) channels.Spec {
	return channels.Spec{
		Name:     name,
		Language: i18n.English,
		Logger:   slog.New(slog.DiscardHandler),
		Decode: func(into any) error {
			table, err := toml.Marshal(settings)
			if err != nil {
				return err
			}
			return toml.NewDecoder(bytes.NewReader(table)).DisallowUnknownFields().Decode(into)
		},
	}
}

// Open opens a channel as the server does, and fails the test if that is refused.
func Open(t testing.TB, open channels.Opener, spec channels.Spec) bridge.Route {
	t.Helper()
	route, err := open(spec)
	if err != nil {
		t.Fatalf("open channel %s: %v", spec.Name, err)
	}
	route.Name = spec.Name
	return route
}
