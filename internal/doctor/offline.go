package doctor

import (
	"context"
	"maps"
	"net"
	"slices"
	"sync"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/server"
)

// offline tries what a server would do as it starts.
func offline(ctx context.Context, cfg *configs.Config) []Finding {
	stored, store := checkStore(ctx, cfg)
	findings := append([]Finding{finding("server", OK, "not running; the next question starts it"), checkPort(cfg)}, withRisks(ctx, cfg, store)...)

	routes, leftOut := server.OpenRoutes(cfg, stored)
	checked := make([]Finding, len(routes))
	// With Redis, another node may be the listener. So may whoever holds the store.
	mayListen, listened := cfg.RedisURL == "" && store.Status != Fail, map[string]bool{}
	var wg sync.WaitGroup
	for i, route := range routes {
		rival, _ := route.Listener.(channels.RivalChecker)
		listen := rival != nil && mayListen && !listened[route.Listener.Name()]
		if listen {
			listened[route.Listener.Name()] = true
		}
		wg.Go(func() {
			confirmed, err := server.CheckRoute(ctx, route)
			if err == nil && listen {
				limited, cancel := context.WithTimeout(ctx, serverPatience)
				defer cancel()
				err = rival.CheckRival(limited)
			}
			checked[i] = channelFinding(route.Name, confirmed, route.Hint, err)
		})
	}
	wg.Wait()
	for _, name := range slices.Sorted(maps.Keys(leftOut)) {
		checked = append(checked, channelFinding(name, "", "", leftOut[name]))
	}
	if len(checked) == 0 && len(cfg.Channels) == 0 && store.Status != Fail {
		checked = append(checked, noChannel())
	}
	return append(findings, checked...)
}

func checkPort(cfg *configs.Config) Finding {
	listener, err := net.Listen("tcp", cfg.Listen)
	if err != nil {
		return finding("port", Fail, "%v; stop the program that has the port, or choose another with listen in the config", err)
	}
	defer listener.Close()
	return finding("port", OK, "%s is free", cfg.Listen)
}
