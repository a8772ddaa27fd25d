package redis

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/askbridge/askbridge/queue"
)

// These keep the refusal quick when Redis is down or frozen. commandTimeout includes the library's retries.
const dialTimeout, commandTimeout = 2 * time.Second, 8 * time.Second

var errUnknownPrimary = errors.New("the sentinels know no primary of that name")

// Open connects to the Redis at url: one server, one that sentinels name, or a
// cluster. It fails when Redis cannot be reached. No error has a password in it.
// Like [SetLogger], it is not inlined.
//
//go:noinline
func Open(ctx context.Context, url string) (queue.Store, error) {
	u, err := parseRedisURL(url)
	if err != nil {
		return nil, fmt.Errorf("redis_url is not valid: %w", err)
	}
	client, db, err := u.connect()
	if err != nil {
		return nil, fmt.Errorf("redis_url is not valid: %w", err)
	}
	client.AddHook(failureHook{})
	r := &store{
		client: client, topic: fmt.Sprintf("{askbridge}:notices:%d", db),
		put: goredis.NewScript(putSource), swap: goredis.NewScript(swapSource), lease: goredis.NewScript(leaseSource),
	}
	if one, ok := client.(*goredis.Client); ok && u.topology == single {
		err = r.checkRole(ctx, one.Options().Protocol)
	}
	if err == nil {
		err = r.checkFormat(ctx)
	}
	if err == nil {
		err = r.checkStreams(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, client.Close())
	}
	r.Reader, r.puts = r.eachRecord, queue.StartBatcher(r.sendPuts)
	return r, nil
}

// failureHook limits every command to commandTimeout. It also replaces the goredis.Nil of a sentinel
// that knows no such primary, which callers would take to mean that a key is absent.
type failureHook struct{}

func (failureHook) DialHook(next goredis.DialHook) goredis.DialHook {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := next(ctx, network, address)
		if errors.Is(err, goredis.Nil) {
			err = errUnknownPrimary
		}
		return conn, err
	}
}

func (failureHook) ProcessHook(next goredis.ProcessHook) goredis.ProcessHook {
	return withDeadline(next)
}

func (failureHook) ProcessPipelineHook(next goredis.ProcessPipelineHook) goredis.ProcessPipelineHook {
	return withDeadline(next)
}

func withDeadline[T any](next func(context.Context, T) error) func(context.Context, T) error {
	return func(ctx context.Context, command T) error {
		ctx, cancel := context.WithTimeout(ctx, commandTimeout)
		defer cancel()
		return next(ctx, command)
	}
}

// SetLogger sends go-redis's own messages to log, at the debug level. It applies to the whole process.
// It is not inlined, which would expose go-redis's types to the caller; see [store].
//
//go:noinline
func SetLogger(log *slog.Logger) { goredis.SetLogger(libraryLog{log}) }

type libraryLog struct{ log *slog.Logger }

func (l libraryLog) Printf(ctx context.Context, format string, args ...any) {
	l.log.DebugContext(ctx, fmt.Sprintf(format, args...))
}
