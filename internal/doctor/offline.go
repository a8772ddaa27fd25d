package doctor

import (
	"context"
	"maps"
	"net"
	"slices"
	"sync"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/people"
	"github.com/askbridge/askbridge/internal/server"
	"github.com/askbridge/askbridge/internal/setup"
)

// offline tries what a server would do as it starts.
func offline(ctx context.Context, cfg *configs.Config) []Finding {
	stored, storedPeople, store := checkStore(ctx, cfg)
	findings := append([]Finding{finding("server", OK, "not running; the next question starts it"), checkPort(cfg)}, withRisks(ctx, cfg, store)...)

	team, leftOut := people.Merge(cfg, storedPeople)
	set, _ := server.OpenChannels(team, stored) // checkConfig has reported the file's mistakes.
	checked := make([]Finding, len(set.Routes))
	var wg sync.WaitGroup
	for i, route := range set.Routes {
		// With Redis, another node may be the listener. So may whoever holds the store. An account is listened to once.
		listen := cfg.RedisURL == "" && store.Status != Fail &&
			!slices.ContainsFunc(set.Routes[:i], func(earlier bridge.Route) bool { return setup.ShareAccount(earlier, route) })
		wg.Go(func() {
			confirmed, err := setup.CheckRoute(ctx, route, listen)
			checked[i] = channelFinding(route.Name, confirmed, route.Hint, err)
		})
	}
	wg.Wait()
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		if err := set.LeftOut[name]; err != nil {
			checked = append(checked, channelFinding(name, "", "", err))
		}
	}
	if len(checked) == 0 && len(cfg.Channels) == 0 && store.Status != Fail {
		checked = append(checked, noChannel())
	}
	if store.Status == Fail {
		return append(findings, checked...) // Without the stored people, no name can be judged.
	}
	policy := bridge.Policy{People: set.People(), Accounts: team.Accounts()}
	return slices.Concat(findings, checked, checkTeam(team, leftOut), peopleFindings(people.List(team, policy, set.Routes)))
}

func checkPort(cfg *configs.Config) Finding {
	listener, err := net.Listen("tcp", cfg.Listen)
	if err != nil {
		return finding("port", Fail, "%v; stop the program that has the port, or choose another with listen in the config", err)
	}
	defer listener.Close()
	return finding("port", OK, "%s is free", cfg.Listen)
}
