package queue

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"github.com/redis/go-redis/v9"
)

// These keep the refusal quick when Redis is down or frozen. commandTimeout includes the library's retries.
const dialTimeout, commandTimeout = 2 * time.Second, 8 * time.Second

var errUnknownPrimary = errors.New("the sentinels know no primary of that name")

// openRedis connects to the Redis at url: one server, one that sentinels name, or a
// cluster. It fails when Redis cannot be reached. No error has a password in it.
func openRedis(ctx context.Context, url string) (*Redis, error) {
	u, err := parseRedisURL(url)
	if err != nil {
		return nil, fmt.Errorf("redis_url is not valid: %w", err)
	}
	client, db, err := u.connect()
	if err != nil {
		return nil, fmt.Errorf("redis_url is not valid: %w", err)
	}
	client.AddHook(failureHook{})
	r := &Redis{
		client: client, topic: fmt.Sprintf("{askbridge}:notices:%d", db),
		put: redis.NewScript(putSource), lease: redis.NewScript(leaseSource),
	}
	if one, ok := client.(*redis.Client); ok && u.topology == single {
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
	r.puts = startBatcher(r.sendPuts)
	return r, nil
}

// failureHook makes failures plain. Every command has commandTimeout, and a sentinel's
// empty reply does not pass for that of a key which is absent.
type failureHook struct{}

func (failureHook) DialHook(next redis.DialHook) redis.DialHook {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := next(ctx, network, address)
		if errors.Is(err, redis.Nil) {
			err = errUnknownPrimary
		}
		return conn, err
	}
}

func (failureHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return withDeadline(next) }

func (failureHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return withDeadline(next)
}

func withDeadline[T any](next func(context.Context, T) error) func(context.Context, T) error {
	return func(ctx context.Context, command T) error {
		ctx, cancel := context.WithTimeout(ctx, commandTimeout)
		defer cancel()
		return next(ctx, command)
	}
}

type libraryLog struct{ log *slog.Logger }

func (l libraryLog) Printf(ctx context.Context, format string, args ...any) {
	l.log.DebugContext(ctx, fmt.Sprintf(format, args...))
}
