// Package remote owns a local command's connection to the server. It makes the node's
// calls over REST, starts the server when none is running, and retries across a restart.
package remote

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

const (
	retryPause = 250 * time.Millisecond
	// restartDelay is how long a call waits before it starts a server that has gone.
	// Whoever stopped it may be about to start it again.
	restartDelay = 3 * time.Second
	// startPause is the pause between attempts to start a server that fails to start.
	startPause = 5 * time.Second
	// retryTimeout is how long a request that cannot block goes on trying.
	retryTimeout = 10 * time.Second
)

// Backend implements mcp.Backend. Close it to end its sessions.
type Backend struct {
	cfg          *configs.Config
	version, via string
	log          *slog.Logger

	mu      sync.Mutex
	current *client.Client
	lostAt  time.Time
	// foreign is set when the last server had another store than one started from here would.
	foreign bool
	// startErr is from the last start that failed, at failedAt.
	startErr error
	failedAt time.Time
	sessions map[string]*presence
	// asker is the latest to ask, in whose folder files are saved.
	asker bridge.Asker

	lifetime context.Context
	close    context.CancelFunc
	holders  sync.WaitGroup
}

// New returns a backend that has not connected yet. via names the command to those who see what it does.
func New(cfg *configs.Config, version, via string, log *slog.Logger) *Backend {
	b := &Backend{cfg: cfg, version: version, via: via, log: log, sessions: map[string]*presence{}}
	b.lifetime, b.close = context.WithCancel(context.Background())
	return b
}

// Close ends the sessions, whose cards then say that the agent has gone.
func (b *Backend) Close() {
	b.close()
	b.holders.Wait()
}

// Connect returns a client of the server, with the key for asking. It starts the server if need be.
func (b *Backend) Connect(ctx context.Context) (*client.Client, error) { return b.connect(ctx, true) }

func (b *Backend) connect(ctx context.Context, mayStart bool) (*client.Client, error) {
	b.mu.Lock()
	current, mayStart := b.current, mayStart && !b.foreign && time.Since(b.lostAt) > restartDelay
	startErr, failedAt := b.startErr, b.failedAt
	b.mu.Unlock()
	if current != nil {
		return current, nil
	}
	server, err := daemon.Find(ctx, b.cfg)
	if mayStart && errors.Is(err, daemon.ErrNotRunning) {
		if err = startErr; time.Since(failedAt) > startPause {
			server, err = b.start(ctx)
		}
	}
	if err != nil {
		return nil, err
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current == nil {
		b.current = server.Asker(b.cfg, b.via)
		b.foreign = server.StoreID != daemon.StoreID(b.cfg)
		if !b.lostAt.IsZero() {
			b.log.Info("the server is back")
		}
		if server.Version != b.version {
			b.log.Warn("the running server is another version; restart it with `askbridge stop`", "server", server.Version, "client", b.version)
		}
	}
	return b.current, nil
}

func (b *Backend) start(ctx context.Context) (daemon.Server, error) {
	server, err := daemon.Ensure(ctx, b.cfg)
	b.mu.Lock()
	defer b.mu.Unlock()
	if err != nil && ctx.Err() == nil {
		if !b.lostAt.IsZero() && b.failedAt.Before(b.lostAt) {
			b.log.Warn("cannot start the server again yet", "error", err)
		}
		b.startErr, b.failedAt = err, time.Now()
	}
	return server, err
}

// try makes one request, and forgets the server if it has gone.
func (b *Backend) try(ctx context.Context, mayStart bool, request func(*client.Client) error) error {
	c, err := b.connect(ctx, mayStart)
	if err != nil {
		return err
	}
	err = request(c)
	b.mu.Lock()
	defer b.mu.Unlock()
	if errors.Is(err, client.ErrUnreachable) && b.current == c {
		b.current, b.lostAt = nil, time.Now()
		b.log.Info("lost the server; open questions are kept, and this keeps trying")
	}
	return err
}

// retry makes a request that is safe to repeat, and waits a little for a server that has gone.
func (b *Backend) retry(ctx context.Context, request func(*client.Client) error) error {
	for giveUp := time.Now().Add(retryTimeout); ; {
		err := b.try(ctx, true, request)
		if !absent(err) || time.Now().After(giveUp) || !pause(ctx, retryPause) {
			return translate(err)
		}
	}
}

// absent reports whether err says that no server answered.
func absent(err error) bool {
	return errors.Is(err, client.ErrUnreachable) || errors.Is(err, daemon.ErrNotRunning)
}

func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// URL returns the server's address, or nothing while there is no server.
func (b *Backend) URL() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current == nil {
		return ""
	}
	return b.current.URL
}

// translate turns a request's error into the one that the node itself would have given.
func translate(err error) error {
	refusal, ok := errors.AsType[*client.Error](err)
	switch {
	case absent(err), ok && refusal.HTTPStatus == http.StatusServiceUnavailable:
		return unavailableError{err}
	case ok:
		return rest.Cause(refusal)
	default:
		return err
	}
}

// unavailableError matches bridge.ErrUnavailable, and keeps the words of its cause.
type unavailableError struct{ error }

func (unavailableError) Is(target error) bool { return target == bridge.ErrUnavailable }
