package queue

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

const (
	useSentinel = "write redis_url as " + sentinelForm
	useCluster  = "write redis_url as " + clusterForm
)

// checkRole refuses one server of a Sentinel or Cluster set-up that is given as if it
// stood alone. Some would seem to work, until the first write or the first failover.
func (r *Redis) checkRole(ctx context.Context) error {
	info, err := r.client.Info(ctx).Result()
	if _, refused := errors.AsType[redis.Error](err); err != nil && !refused {
		return redisFailure(err)
	}
	// A server that refuses INFO is taken on trust.
	switch {
	case strings.Contains(info, "\nsentinel_masters:"):
		return errors.New("redis_url names a sentinel; " + useSentinel)
	case strings.Contains(info, "\ncluster_enabled:1"):
		return errors.New("redis_url names a node of a cluster; " + useCluster)
	case strings.Contains(info, "\nrole:slave"):
		return errors.New("redis_url names a replica, which takes no writes; name the primary, or " + useSentinel)
	}
	return nil
}

// checkFormat refuses newer data, and marks a Redis that has none.
func (r *Redis) checkFormat(ctx context.Context) error {
	found, err := r.client.Get(ctx, keyFormat).Result()
	switch number, _ := strconv.Atoi(found); {
	case errors.Is(err, redis.Nil):
		return redisFailure(r.client.SetNX(ctx, keyFormat, format, 0).Err())
	case redis.HasErrorPrefix(err, "WRONGTYPE"), err == nil && number < 1:
		return fmt.Errorf("the key %s in Redis is damaged or another program's; restore Redis from a backup, or give redis_url another database", keyFormat)
	case err != nil:
		return redisFailure(err)
	case number != format:
		return fmt.Errorf("the data in Redis %w", newerFormat(found))
	}
	return nil
}

// redisError is redisFailure for a running server. Its errors reach agents, who need not learn where Redis is.
func redisError(err error) error {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		err = errors.New(lookup.Err)
	} else if op, ok := errors.AsType[*net.OpError](err); ok && op.Addr != nil {
		err = op.Err
	}
	return redisFailure(err)
}

// redisFailure marks err as a failure of the store, with the fix for its cause.
func redisFailure(err error) error {
	if err == nil {
		return nil
	}
	return unavailable(fmt.Errorf("redis: %w", err), redisFix(err.Error()))
}

// redisFix goes by the words of a failure, since few have a type.
func redisFix(failure string) string {
	for _, known := range []struct{ sign, fix string }{
		{"OOM ", "raise its maxmemory, or shorten waits.retention"},
		{"MISCONF ", "free some space on Redis's disk"},
		{"NOREPLICAS ", "bring back a replica, or lower min-replicas-to-write"},
		{"READONLY ", "try again once the failover is over, or point redis_url at the primary"},
		{"CLUSTERDOWN ", "try again once the failover is over, or mend the cluster"},
		{"LOADING ", "try again once Redis has started"},
		{"WRONGPASS ", "check the user and password in redis_url"},
		{"NOAUTH ", "put the password in redis_url"},
		{"NOPERM ", "let its Redis user run every command on the keys and channels {askbridge}:*"},
		{"unknown authority", "add ?tls_ca_file=PATH to redis_url, with the certificate of the CA that signed Redis's"},
		{"x509: certificate has expired", "renew Redis's certificate, or check this machine's clock"},
		{"x509: ", "use a host that Redis's certificate names, or add ?tls_server_name=NAME to redis_url"},
		{"remote error: tls: ", "add tls_cert_file and tls_key_file to redis_url, with a certificate that Redis trusts"},
		{"SELECT is not allowed in cluster mode", useCluster},
		{"unknown command 'select'", useSentinel},
		{"unknown command 'sentinel'", "give redis_url the sentinels' addresses, or write it as " + singleForm},
		{"cluster support disabled", "write redis_url as " + singleForm},
		{errUnknownPrimary.Error(), "check ?master= in redis_url"},
	} {
		if strings.Contains(failure, known.sign) {
			return known.fix
		}
	}
	return "check that Redis is running and that redis_url is right, with rediss only if Redis uses TLS"
}

// Warnings names each setting that can lose waits, of the server that holds them. It has
// none when the server hides its settings, as some hosted ones do.
func (r *Redis) Warnings(ctx context.Context) []string {
	holder := r.client
	if nodes, ok := r.client.(*redis.ClusterClient); ok {
		primary, err := nodes.MasterForKey(ctx, keyFormat)
		if err != nil {
			return nil
		}
		holder = primary
	}
	setting := func(name string) string { return holder.ConfigGet(ctx, name).Val()[name] }
	var warnings []string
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
