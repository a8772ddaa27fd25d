package doctor

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/setup"
	"github.com/askbridge/askbridge/web/client"
)

const (
	serverTimeout = 30 * time.Second
	// conflictWindow is how long a 409 Conflict counts. Two programs that poll one account take turns, so the channel often looks well.
	conflictWindow = 5 * time.Minute
)

// online asks a running server, which holds the store and has its own view of the network.
// configFailed says that the config's mistakes have been reported.
func online(ctx context.Context, cfg *configs.Config, running daemon.Server, version string, configFailed bool) []Finding {
	ctx, cancel := context.WithTimeout(ctx, serverTimeout)
	defer cancel()
	c := running.Operator(cfg)
	about, err := c.Server(ctx)
	if err != nil {
		return []Finding{finding("server", Fail, "at %s: %v", running.URL, err)}
	}

	findings := []Finding{finding("server", OK, "version %s, pid %d", about.Version, about.PID), finding("port", OK, "askbridge answers at %s", running.URL)}
	if about.Version != version && cfg.URL != "" {
		findings[0] = finding("server", Warn, "it is version %s, and this is %s; upgrade the older one", about.Version, version)
	} else if about.Version != version {
		findings[0] = finding("server", Warn, "it is version %s, and this is %s; restart it with `askbridge stop`", about.Version, version)
	}
	if cfg.UsesJoined() {
		// The server's config, store and reply links are for its own machine to check.
		findings[1] = finding("port", OK, "joined %s as %s", running.URL, cfg.Joined.Name)
		channels := runningChannels(ctx, c)
		if channels[0] == noChannel() {
			channels[0].Fix += " on the server's machine"
		}
		return append(findings, channels...)
	}
	if want := daemon.LocalURL(cfg.Listen); cfg.URL == "" && portOf(want) != "0" && portOf(want) != portOf(running.URL) {
		findings[1] = finding("port", Warn, "the server is at %s, but listen is %s; restart it with `askbridge stop`", running.URL, cfg.Listen)
	}
	if about.ConfigError != "" && configFailed {
		findings = append(findings, finding("config", Warn, "the server goes on with the config that it had; mend the file, and it takes the edit"))
	} else if about.ConfigError != "" {
		findings = append(findings, finding("config", Fail, "the server has not put the latest edit in force: %s", strings.ReplaceAll(about.ConfigError, "\n", " / ")))
	}
	if cfg.URL == "" && cfg.ReplyListen != "" {
		about.PublicURL = cfg.PublicURL // The server names only an address that leads to its console.
	}
	link := checkLink(ctx, cfg, about.PublicURL, true)
	if health, err := c.Health(ctx); err != nil || !health.OK {
		return append(findings, finding("store", Fail, "the server cannot use its %s store; check redis_url or data_dir, and see the server's log", about.Store), link)
	}
	if store := finding("store", OK, "%s, in use by the server", about.Store); running.StoreID == daemon.StoreID(cfg) && cfg.URL == "" {
		findings = append(findings, withRisks(ctx, cfg, store)...)
	} else {
		findings = append(findings, store)
	}
	return slices.Concat(findings, runningChannels(ctx, c), runningPeople(ctx, c), []Finding{link})
}

func portOf(address string) string { return address[strings.LastIndex(address, ":")+1:] }

func runningChannels(ctx context.Context, c *client.Client) []Finding {
	all, err := c.Channels(ctx)
	if err != nil {
		return []Finding{finding("channels", Fail, "%v", err)}
	}
	if len(all) == 0 {
		return []Finding{noChannel()}
	}
	findings := make([]Finding, len(all))
	var wg sync.WaitGroup
	for i, channel := range all {
		wg.Go(func() { findings[i] = runningChannel(ctx, c, channel) })
	}
	wg.Wait()
	return findings
}

func runningChannel(ctx context.Context, c *client.Client, channel client.Channel) Finding {
	var check setup.Check
	err := c.Do(ctx, http.MethodPost, "/api/channels/"+url.PathEscape(channel.Name)+"/check", nil, &check)
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.HTTPStatus == http.StatusUnauthorized {
		check, err = setup.Check{OK: true, Message: "no failure is on record; a live check needs api_key"}, nil
	}
	conflict := strings.Contains(channel.LastError, "(409)") && time.Since(client.Time(channel.LastErrorAt)) < conflictWindow
	switch {
	case err != nil:
	case !check.OK:
		err = errors.New(check.Message)
	case channel.State == client.ChannelFailing, conflict:
		err = errors.New(channel.LastError)
	}
	return channelFinding(channel.Name, check.Message, channel.Hint, err)
}
