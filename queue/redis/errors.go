package redis

import (
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/askbridge/askbridge/queue"
)

const (
	useSentinel = "write redis_url as " + sentinelForm
	useCluster  = "write redis_url as " + clusterForm
)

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
	return queue.Unavailable(fmt.Errorf("redis: %w", err), redisFix(err.Error()))
}

// redisFix returns the fix for a failure. It matches the text, since few of these errors have a type.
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
