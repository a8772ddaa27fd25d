package redis

import (
	"fmt"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/queue/storetest"
)

func TestEachFormOfURLNamesItsServers(t *testing.T) {
	t.Parallel()
	for url, want := range map[string]string{
		"redis://one:1/2":        " one:1 []",
		"unix:///run/redis.sock": "  []",
		"redis-sentinel://one:1,two,[::1]:3,[::2]?master=m":   "sentinel one:1 [two:26379 [::1]:3 [::2]:26379]",
		"rediss+sentinel://u:p%2C,@one,two:2/4?master_name=m": "sentinel one:26379 [two:2]",
		"redis://one:1?master_name=m&addr=two:2":              "sentinel one:1 [two:2]",
		"REDIS-CLUSTER://one,two:2":                           "cluster one:6379 [two:2]",
		"rediss://one:1?addr=two:2&addr=three:3":              "cluster one:1 [two:2 three:3]",
	} {
		u := storetest.Must(parseRedisURL(url))
		storetest.Equal(t, fmt.Sprintf("%s %s %v", u.topology, u.Host, u.options["addr"]), want)
	}
}

func TestMistakeInTheURLIsNamedWithoutThePassword(t *testing.T) {
	t.Parallel()
	tls, nobody := queuetest.NewCertificates(t), queuetest.FreeAddress(t)
	for url, want := range map[string]string{
		"redis://:hunter2/x@HOST":                                       "percent-encode",
		"redis://:2?hunter2@HOST":                                       "percent-encode",
		"redis://:2#hunter2@HOST":                                       "percent-encode",
		"redis-sentinel://HOST?master=m&password=hunter2%zz":            "percent-encode",
		"redis-sentinel://HOST?master=m&password=x&hunter2":             "unknown option",
		"redis-cluster://HOST?password=hunter2":                         "unknown option",
		"redis://:hunter2@HOST,HOST":                                    "several hosts",
		"redis-sentinel://:hunter2@HOST":                                "add ?master=NAME",
		"redis-sentinel://:hunter2@HOST?master=m&route_randomly=true":   "replicas",
		"redis-cluster://:hunter2@HOST?read_only=true":                  "replicas",
		"redis-cluster://:hunter2@HOST/1":                               "only database 0",
		"redis://:hunter2@HOST?" + tls.Options():                        "start it with rediss",
		"rediss://:hunter2@HOST?tls_ca_file=ca.pem":                     "whole path",
		"rediss://:hunter2@HOST?tls_ca_file=" + tls.Key:                 "holds no certificate",
		"rediss://:hunter2@HOST?tls_cert_file=" + tls.Cert:              "a certificate and its key",
		"redis-sentinel://:hunter2@HOST,HOST?master=m&password=hunter2": "check that Redis is running",
		"redis-cluster://:hunter2@HOST,HOST":                            "check that Redis is running",
	} {
		refused(t, strings.ReplaceAll(url, "HOST", nobody), want)
	}
}

func refused(t *testing.T, url, want string) {
	t.Helper()
	if _, err := Open(t.Context(), url); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("%s: want %q and no password in: %v", url, want, err)
	}
}

func accepted(t *testing.T, url string) {
	t.Helper()
	r, err := Open(t.Context(), url)
	storetest.Check(t, err)
	w := storetest.OpenWait(1)
	w.ID = bridge.NewID("wait")
	storetest.Create(t, r, w)
	storetest.Check(t, r.Close())
}

func TestServerOfAnotherKindIsRefusedWithTheRightForm(t *testing.T) {
	t.Parallel()
	pair := queuetest.StartPair(t, queuetest.Access{})
	sentinel := queuetest.StartSentinel(t, queuetest.Access{}, pair).Address
	node := queuetest.StartServer(t, queuetest.Access{}, "cluster-enabled yes", "cluster-port "+strings.Split(queuetest.FreeAddress(t), ":")[1]).Address
	for url, want := range map[string]string{
		"redis://" + pair.Replica.Address:                           "names a replica",
		"redis://" + sentinel:                                       sentinelForm,
		"redis://" + sentinel + "/1":                                sentinelForm,
		"redis://" + node:                                           clusterForm,
		"redis://" + node + "/1":                                    clusterForm,
		"redis-cluster://" + pair.Primary.Address:                   singleForm,
		"redis-sentinel://" + pair.Primary.Address + "?master=main": "the sentinels' addresses",
		"redis-sentinel://" + sentinel + "?master=other":            "check ?master=",
		"rediss://" + pair.Primary.Address + "?dial_timeout=100ms":  "rediss only if",
	} {
		refused(t, url, want)
	}
	accepted(t, "redis://"+sentinel+"?master_name=main")
}

func TestClusterNodeThatHasOurSlotServesAloneWithAWarning(t *testing.T) {
	t.Parallel()
	pair, others := queuetest.StartCluster(t, queuetest.Access{})
	refused(t, "redis://"+others[0].Address, clusterForm)
	r := storetest.Must(Open(t.Context(), "redis://"+pair.Primary.Address)).(*store)
	defer r.Close()
	storetest.Create(t, r, storetest.OpenWait(1))
	storetest.Equal(t, strings.Contains(r.Warnings(t.Context())[0], clusterForm), true)
}

func TestPasswordBeforeTheHostsServesWhicheverNeedsIt(t *testing.T) {
	t.Parallel()
	open, locked := queuetest.Access{}, queuetest.Access{Password: "hunter2"}
	for _, needs := range [][2]queuetest.Access{{locked, open}, {open, locked}} {
		sentinel := queuetest.StartSentinel(t, needs[0], queuetest.StartPair(t, needs[1])).Address
		accepted(t, "redis-sentinel://:hunter2@"+sentinel+"?master=main")
		refused(t, "redis-sentinel://:hunter22@"+sentinel+"?master=main", "check the user and password")
		refused(t, "redis-sentinel://"+sentinel+"?master=main", "put the password")
	}
}

func TestUserNeedsOnlyOurKeysAndChannels(t *testing.T) {
	t.Parallel()
	server := queuetest.StartServer(t, queuetest.Access{Password: "admin"},
		"user ours on >hunter2 ~{askbridge}:* &{askbridge}:* +@all -@dangerous", "user theirs on >hunter2 ~other:* +@all")
	accepted(t, "redis://ours:hunter2@"+server.Address)
	refused(t, "redis://theirs:hunter2@"+server.Address, "{askbridge}:*")
}

func TestCertificateIsCheckedAgainstTheHostOrTheNameGiven(t *testing.T) {
	t.Parallel()
	tls := queuetest.NewCertificates(t)
	url := "rediss://" + queuetest.StartServer(t, queuetest.Access{TLS: tls}).Address + "?" + tls.Options()
	accepted(t, url)
	accepted(t, url+"&tls_server_name=redis.test")
	refused(t, url+"&tls_server_name=other.test", "a host that Redis's certificate names")
}

func TestFormatKeyOfAnotherProgramIsLeftAlone(t *testing.T) {
	r, server := startRedis(t)
	storetest.Check(t, r.client.Set(t.Context(), keyFormat, "json", 0).Err())
	refused(t, server.URL, "another database")
	storetest.Equal(t, r.client.Get(t.Context(), keyFormat).Val(), "json")
}
