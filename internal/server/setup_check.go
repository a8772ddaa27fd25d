package server

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/jsonarg"
)

const checkPatience = 15 * time.Second

// CheckRoute tries a channel's settings on its service, if that can be done unseen, and says what it confirmed.
func CheckRoute(ctx context.Context, route bridge.Route) (string, error) {
	checker, ok := route.Channel.(channels.Checker)
	if !ok {
		return "its settings are valid; only a message can try them", nil
	}
	ctx, cancel := context.WithTimeout(ctx, checkPatience)
	defer cancel()
	return checker.Check(ctx)
}

// OpenRoutes returns the routes that a server would run from a config that Load has
// passed and these stored channels, and why it would leave any of those out.
func OpenRoutes(cfg *configs.Config, stored map[string]string) (routes []bridge.Route, leftOut map[string]error) {
	set := newChannelSet(cfg, daemon.LocalURL(cfg.Listen), slog.New(slog.DiscardHandler))
	_ = set.addFile() // Load has reported its mistakes.
	leftOut = map[string]error{}
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		if err := set.addJSON(name, []byte(stored[name]), sourceStore); err != nil {
			leftOut[name] = err
		}
	}
	return set.routes, leftOut
}

func (n *server) checkChannel(ctx context.Context, name string, keys []byte) (string, error) {
	routes := n.core.Policy.Routes()
	if object, err := jsonarg.Object(keys); err != nil {
		return "", err
	} else if len(object) > 0 {
		var leftOut map[string]error
		if routes, leftOut = OpenRoutes(n.config(), map[string]string{name: string(keys)}); leftOut[name] != nil {
			return "", leftOut[name]
		}
	}
	for _, route := range routes {
		if route.Name == name {
			confirmed, err := CheckRoute(ctx, route)
			if err == nil {
				err = n.checkRival(ctx, route)
			}
			return confirmed, err
		}
	}
	return "", errors.New("this server has no such channel")
}

// checkRival refuses a new channel whose account another program listens to. It passes over one
// that this server may be listening to itself, if under an older token.
func (n *server) checkRival(ctx context.Context, route bridge.Route) error {
	checker, ok := route.Listener.(channels.RivalChecker)
	if !ok || slices.ContainsFunc(n.core.Policy.Routes(), func(running bridge.Route) bool {
		return running.Listener != nil && (running.Listener.Name() == route.Listener.Name() || running.Name == route.Name && running.Type == route.Type)
	}) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, checkPatience)
	defer cancel()
	return checker.CheckRival(ctx)
}
