package redis

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	goredis "github.com/redis/go-redis/v9"

	"github.com/askbridge/askbridge/queue"
)

// checkRole refuses one server of a Sentinel or Cluster set-up that is given as if it
// stood alone. Some would seem to work, until the first write.
func (r *store) checkRole(ctx context.Context, protocol int) error {
	// HELLO says what INFO would, and no ACL can deny it.
	pipe := r.client.Pipeline()
	hello := pipe.Hello(ctx, protocol, "", "", "")
	_, err := pipe.Exec(ctx)
	if _, refused := errors.AsType[goredis.Error](err); err != nil && !refused {
		return redisFailure(err)
	}
	// A proxy that lacks HELLO is taken on trust.
	switch server := hello.Val(); {
	case server["mode"] == "sentinel":
		return errors.New("redis_url names a sentinel; " + useSentinel)
	case server["mode"] == "cluster":
		// The node that has our slot does work, and some hosted clusters give only one address.
		if r.inCluster = r.client.Exists(ctx, keyFormat).Err() == nil; !r.inCluster {
			return errors.New("redis_url names a node of a cluster; " + useCluster)
		}
	case server["role"] == "replica":
		return errors.New("redis_url names a replica, which takes no writes; name the primary, or " + useSentinel)
	}
	return nil
}

// checkStreams refuses a Redis that would store a wait and then fail to log it.
func (r *store) checkStreams(ctx context.Context) error {
	err := r.client.XLen(ctx, keyLog).Err()
	if goredis.HasErrorPrefix(err, "unknown command") {
		return errors.New("the Redis that redis_url names has no streams; upgrade it to 6.0 or later")
	}
	return redisFailure(err)
}

// checkFormat refuses newer data, and marks a Redis that has none or older, so that an earlier askbridge refuses it.
func (r *store) checkFormat(ctx context.Context) error {
	found, err := r.client.Get(ctx, keyFormat).Result()
	switch number, _ := strconv.Atoi(found); {
	case errors.Is(err, goredis.Nil):
		return redisFailure(r.client.SetNX(ctx, keyFormat, queue.Format, 0).Err())
	case goredis.HasErrorPrefix(err, "WRONGTYPE"), err == nil && number < 1:
		return fmt.Errorf("the key %s in Redis is damaged or another program's; restore Redis from a backup, or give redis_url another database", keyFormat)
	case err != nil:
		return redisFailure(err)
	case number < queue.Format:
		return redisFailure(r.client.Set(ctx, keyFormat, queue.Format, 0).Err())
	case number > queue.Format:
		return fmt.Errorf("the data in Redis %w", queue.NewerFormat(found))
	}
	return nil
}

// Warnings names each setting that can lose waits, of the server that holds them. It has
// none when the server hides its settings, as some hosted ones do.
func (r *store) Warnings(ctx context.Context) []string {
	holder := r.client
	if nodes, ok := r.client.(*goredis.ClusterClient); ok {
		primary, err := nodes.MasterForKey(ctx, keyFormat)
		if err != nil {
			return nil
		}
		holder = primary
	}
	setting := func(name string) string { return holder.ConfigGet(ctx, name).Val()[name] }
	var warnings []string
	if r.inCluster {
		warnings = append(warnings, "redis_url names one node of a cluster, so a failover will not be followed; "+useCluster)
	}
	if policy := setting("maxmemory-policy"); policy != "" && policy != "noeviction" && setting("maxmemory") != "0" {
		warnings = append(warnings, "Redis evicts keys when it is full, which can lose waits; set maxmemory-policy to noeviction")
	}
	if setting("appendonly") == "no" {
		loses := "the waits since its last snapshot"
		if strings.TrimSpace(setting("save")) == "" {
			loses = "every wait"
		}
		warnings = append(warnings, "if Redis itself crashes, it loses "+loses+"; set appendonly to yes")
	}
	return warnings
}
