package redis

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

// topology is how a Redis is laid out.
type topology string

const (
	single   topology = ""
	sentinel topology = "sentinel"
	cluster  topology = "cluster"
)

// The forms of redis_url, as errors give them.
const (
	singleForm   = "redis://[user:password@]host:port[/db]"
	sentinelForm = "redis-sentinel://[user:password@]host:port,host:port[/db]?master=NAME"
	clusterForm  = "redis-cluster://[user:password@]host:port,host:port"
)

// clusterRefresh bounds how long a node goes on calling a cluster's primary that has fallen silent.
const clusterRefresh = 5 * time.Second

// errBadURL stands in for the parsers' own errors, which quote the URL and so its password.
var errBadURL = errors.New("it is malformed, or has an unknown option; write it as " + singleForm + ", " + sentinelForm + " or " + clusterForm +
	", with rediss in place of redis for TLS, and percent-encode any special character in a password")

// redisURL is redis_url as go-redis reads it: one host, and any others in the option addr.
type redisURL struct {
	url.URL
	topology topology
	options  url.Values
}

// parseRedisURL takes go-redis's forms of URL, and those with the topology in the scheme and a list of hosts.
func parseRedisURL(text string) (*redisURL, error) {
	// url.Parse refuses some lists of hosts, so it is given none.
	parts := regexp.MustCompile(`(?i)^(rediss?|unix)(?:[-+](sentinel|cluster))?://([^/?#]*@)?([^/?#]*)([^#]*)$`).FindStringSubmatch(text)
	if parts == nil {
		return nil, errBadURL
	}
	hosts := strings.Split(parts[4], ",")
	parsed, err := url.Parse(parts[1] + "://" + parts[3] + hosts[0] + parts[5])
	if err != nil {
		return nil, errBadURL
	}
	u := &redisURL{URL: *parsed, topology: topology(strings.ToLower(parts[2]))}
	if u.options, err = url.ParseQuery(u.RawQuery); err != nil {
		return nil, errBadURL
	}
	if master := u.take("master"); master != "" {
		u.options.Set("master_name", master)
	}
	switch {
	case u.topology != single:
	case u.options.Has("master_name"):
		u.topology = sentinel
	case u.options.Has("addr"):
		u.topology = cluster
	case len(hosts) > 1:
		return nil, errors.New("it has several hosts; write it as " + sentinelForm + " or " + clusterForm)
	default:
		return u, nil
	}
	for i, host := range hosts {
		if _, _, err := net.SplitHostPort(host); err != nil {
			host += map[topology]string{sentinel: ":26379", cluster: ":6379"}[u.topology]
		}
		if i == 0 {
			u.Host = host
		} else {
			u.options.Add("addr", host)
		}
	}
	return u, nil
}

// take removes an option that go-redis does not know, and returns it.
func (u *redisURL) take(name string) string {
	defer u.options.Del(name)
	return u.options.Get(name)
}

// connect returns a client, which has yet to dial, and the number of its database.
func (u *redisURL) connect() (client goredis.UniversalClient, db int, err error) {
	secure, err := u.takeTLS()
	if err != nil {
		return nil, 0, err
	}
	u.RawQuery = u.options.Encode()
	switch u.topology {
	case sentinel:
		return u.connectSentinel(secure)
	case cluster:
		return u.connectCluster(secure)
	default:
		o, err := goredis.ParseURL(u.String())
		if err != nil {
			return nil, 0, errBadURL
		}
		o.DialTimeout, o.DialerRetries, o.ContextTimeoutEnabled = cmp.Or(o.DialTimeout, dialTimeout), 1, true
		secure(o.TLSConfig)
		return goredis.NewClient(o), o.DB, nil
	}
}

// errReadsReplicas refuses the options that would show an answered wait as open.
var errReadsReplicas = errors.New("it would read from replicas, which lag; remove read_only, replica_only, route_by_latency and route_randomly")

func (u *redisURL) connectSentinel(secure func(*tls.Config)) (goredis.UniversalClient, int, error) {
	o, err := goredis.ParseFailoverURL(u.String())
	switch {
	case err != nil:
		return nil, 0, errBadURL
	case o.MasterName == "":
		return nil, 0, errors.New("it does not say which primary to ask the sentinels for; add ?master=NAME")
	case o.ReplicaOnly || o.RouteByLatency || o.RouteRandomly:
		return nil, 0, errReadsReplicas
	}
	// Tools differ on whose password comes before the hosts, so it serves for both.
	if !u.options.Has("username") && !u.options.Has("password") {
		o.Username, o.Password = o.SentinelUsername, o.SentinelPassword
	}
	o.DialTimeout, o.DialerRetries, o.ContextTimeoutEnabled = cmp.Or(o.DialTimeout, dialTimeout), 1, true
	secure(o.TLSConfig)
	return goredis.NewFailoverClient(o), o.DB, nil
}

func (u *redisURL) connectCluster(secure func(*tls.Config)) (goredis.UniversalClient, int, error) {
	o, err := goredis.ParseClusterURL(u.String())
	switch db := strings.Trim(u.Path, "/"); {
	case err != nil:
		return nil, 0, errBadURL
	case db != "" && db != "0":
		return nil, 0, errors.New("a cluster has only database 0; remove what follows the hosts")
	case o.ReadOnly || o.RouteByLatency || o.RouteRandomly:
		return nil, 0, errReadsReplicas
	}
	o.DialTimeout, o.DialerRetries, o.ContextTimeoutEnabled = cmp.Or(o.DialTimeout, dialTimeout), 1, true
	o.ClusterStateReloadInterval = clusterRefresh
	secure(o.TLSConfig)
	return goredis.NewClusterClient(o), 0, nil
}

// takeTLS reads the tls_ options, and returns a function that adds them to go-redis's settings, if it has any.
func (u *redisURL) takeTLS() (secure func(*tls.Config), err error) {
	ca, cert, key, name := u.take("tls_ca_file"), u.take("tls_cert_file"), u.take("tls_key_file"), u.take("tls_server_name")
	if u.Scheme != "rediss" && ca+cert+key+name != "" {
		return nil, errors.New("it has tls_ options, and would not use TLS; start it with rediss")
	}
	for _, path := range []string{ca, cert, key} {
		// A server that starts in the background has a working directory of its own.
		if path != "" && !filepath.IsAbs(path) {
			return nil, errors.New("it has a relative path; give the whole path of each tls_ file")
		}
	}
	var roots *x509.CertPool
	if ca != "" {
		pem, err := os.ReadFile(ca)
		if roots = x509.NewCertPool(); !roots.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("tls_ca_file: %w; give the CA's certificate in PEM", cmp.Or(err, errors.New("it holds no certificate")))
		}
	}
	var own []tls.Certificate
	if cert+key != "" {
		pair, err := tls.LoadX509KeyPair(cert, cmp.Or(key, cert))
		if err != nil {
			return nil, fmt.Errorf("tls_cert_file and tls_key_file: %w; give a certificate and its key in PEM", err)
		}
		own = append(own, pair)
	}
	return func(c *tls.Config) {
		if c != nil {
			// With no name, each server is checked against the address that it is reached at.
			c.RootCAs, c.Certificates, c.ServerName = roots, own, name
		}
	}, nil
}
