// Package server is all the wiring: it opens the store and the channels, starts a node, and serves MCP and the
// web routes. It also puts edits of the config and of the stored settings in force. [Kinds] lists the types of channel.
package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/images"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/i18n"
	"github.com/askbridge/askbridge/internal/people"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/mcp"
	"github.com/askbridge/askbridge/queue"
	"github.com/askbridge/askbridge/queue/bolt"
	"github.com/askbridge/askbridge/queue/redis"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/console"
	"github.com/askbridge/askbridge/web/guard"
	"github.com/askbridge/askbridge/web/metrics"
)

const shutdownTimeout = 3 * time.Second

// ErrRunning means that another askbridge has this one's store or port.
var ErrRunning = errors.New("askbridge is already running")

// server holds the parts of a running server, and the settings in force.
type server struct {
	cfg atomic.Pointer[configs.Config]
	// team is cfg with the stored people.
	team     atomic.Pointer[configs.Config]
	general  atomic.Pointer[settings.Values]
	channels atomic.Pointer[ChannelSet]
	// rejected is nil unless the latest edit of the config is not in force.
	rejected atomic.Pointer[rejectedEdit]

	log   *slog.Logger
	level slog.LevelVar
	about client.Server
	url   string
	stop  context.CancelFunc

	core    *node.Node
	people  *people.People
	guard   *guard.Guard
	mcp     *mcp.HTTP
	metrics *metrics.Metrics

	// reloading guards announcer, storedKeys, logged, and applied, which is what the running channels were made from.
	reloading  sync.Mutex
	applied    channelSources
	announcer  announcer
	storedKeys []keys.Key
	// logged is the last config whose changes are in the event log.
	logged *configs.Config
}

// config returns the settings in force, which an edit of the file replaces.
func (s *server) config() *configs.Config { return s.cfg.Load() }

// Run serves until ctx ends or an operator stops the server. Open waits stay open.
func Run(ctx context.Context, from configs.Sources, version string, logTo io.Writer) error {
	return new(server).run(ctx, from, version, logTo)
}

func (s *server) run(ctx context.Context, from configs.Sources, version string, logTo io.Writer) (err error) {
	s.about = client.Server{Version: version, PID: os.Getpid(), StartedAt: time.Now().UnixMilli()}
	s.log = slog.New(slog.NewTextHandler(logTo, &slog.HandlerOptions{Level: &s.level}))
	cfg, _, err := Load(from)
	if err != nil {
		return err
	}
	s.cfg.Store(cfg)
	s.level.Set(cfg.Level())
	s.warn(cfg.Warnings)
	ctx, s.stop = context.WithCancel(ctx)
	defer s.stop()

	store, err := OpenStore(ctx, cfg, s.log)
	if errors.Is(err, bolt.ErrLocked) {
		return fmt.Errorf("%w: %w", ErrRunning, err)
	} else if err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, store.Close())
		daemon.Withdraw(cfg.DataDir, s.url)
	}()
	s.warn(store.Warnings(ctx))
	if s.about.Store = "embedded"; cfg.RedisURL != "" {
		s.about.Store = "redis"
	}
	listener, err := listen(ctx, cfg.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	var links net.Listener
	if cfg.ReplyListen != "" {
		if links, err = net.Listen("tcp", cfg.ReplyListen); err != nil {
			return fmt.Errorf("%w; stop the program that has the port, or choose another with reply_listen in the config", err)
		}
		defer links.Close()
	}
	s.url = daemon.LocalURL(listener.Addr().String())
	s.announcer = announcer{bound: listener.Addr().(*net.TCPAddr), log: s.log}
	defer s.announcer.stop()

	s.metrics = metrics.New(version)
	s.core = node.New(s.metrics.Store(store), node.Options{PrepareImage: images.Prepare, Translate: i18n.Translate, Logger: s.log})
	s.core.Events.Describers = s.describers()
	s.guard = guard.New(guardRules(cfg), s.core.Events.RecordRefusal)
	s.guard.NotOwnerPage, s.guard.AskedKeyless = console.NotOwnerPage, s.core.Waits.AskedKeyless
	s.guard.Stored, s.guard.IdentifyStored = s.core.Keys, s.identifyStored
	if s.guard.Token, err = daemon.EnsureToken(cfg.DataDir); err != nil && len(cfg.APIKey) == 0 {
		s.log.Warn("cannot write into data_dir, so `askbridge sign-in` will not work", "error", err)
	}
	s.mcp, s.people = s.newMCP(), s.newPeople()
	if err := s.Reload(ctx); err != nil {
		return err
	}

	// The node stops after the requests do, so that it can deliver their last writes.
	background, stopBackground := context.WithCancel(context.WithoutCancel(ctx))
	var wg sync.WaitGroup
	defer wg.Wait()
	defer stopBackground()
	wg.Go(func() { s.core.Run(background) })
	wg.Go(func() { s.watchSettings(background) })
	wg.Go(func() { s.watchConfig(background) })
	wg.Go(func() { paceCollector(background) })
	select {
	case <-s.core.Ready():
		return s.serve(ctx, listener, links)
	case <-ctx.Done():
		return nil
	}
}

// serve serves every route on listener, and reply links alone on links, unless that is nil.
func (s *server) serve(ctx context.Context, listener, links net.Listener) error {
	if err := daemon.Announce(s.config(), s.url); err != nil {
		s.log.Warn("cannot write the address into data_dir; local clients will go by listen", "error", err)
	}
	s.keepConfig()
	defer daemon.DropConfig(s.config())
	web := newWebServer(s.guard.Handler(s.routes()), s.log)
	served := make(chan error, 2)
	go func() { served <- web.Serve(listener) }()
	linkWeb := newWebServer(s.guard.LinkHandler(s.replyRoutes()), s.log)
	if links != nil {
		go func() { served <- linkWeb.Serve(links) }()
		s.log.Info("reply links have their own address", "reply_listen", links.Addr().String())
	}
	s.log.Info("askbridge is ready", "console", s.url, "mcp", s.url+s.config().MCPPath, "store", s.about.Store, "version", s.about.Version)

	select {
	case err := <-served:
		return fmt.Errorf("serve on %s: %w", s.url, err)
	case <-ctx.Done():
	}
	s.log.Info("stopping; open waits are kept")
	s.core.Presence.Drain()
	s.core.Events.Record(ctx, bridge.LogEntry{Type: "server_stopping"})
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	_ = s.mcp.Close(limited) // It fails only by running out of time, which stop then finds too.
	return errors.Join(web.stop(limited), linkWeb.stop(limited))
}

// keepConfig lets clients reach this server after a bad edit of the config that is now in force.
func (s *server) keepConfig() {
	if err := daemon.KeepConfig(s.config()); err != nil {
		s.log.Debug("cannot keep a copy of the config; clients will need the file to stay valid", "error", err)
	}
}

// OpenStore opens Redis if the config has a redis_url, and otherwise the embedded store.
// It never falls back from one to the other, which would split the waits between them.
func OpenStore(ctx context.Context, cfg *configs.Config, log *slog.Logger) (queue.Store, error) {
	if cfg.RedisURL != "" {
		redis.SetLogger(log)
		return redis.Open(ctx, cfg.RedisURL)
	}
	store, err := bolt.Open(cfg.DataDir)
	if err != nil {
		return nil, err
	}
	return store, nil
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if err == nil {
		return listener, nil
	}
	if server, probeErr := daemon.Probe(ctx, daemon.LocalURL(address)); probeErr == nil {
		return nil, fmt.Errorf("%w at %s; run `askbridge stop`, or give this one another listen address", ErrRunning, server.URL)
	}
	return nil, fmt.Errorf("%w; stop the program that has the port, or choose another with listen in the config or ASKBRIDGE_LISTEN", err)
}
