package queuetest

import (
	"fmt"
	"strconv"
	"testing"
)

// downAfter is how many milliseconds of silence start a failover.
const downAfter = "2000"

// Pair is the primary that holds askbridge's keys, and its replica.
type Pair struct{ Primary, Replica *Server }

// StartPair starts a primary and a replica that has caught up with it.
func StartPair(t testing.TB, access Access, config ...string) Pair {
	t.Helper()
	config = append(config, fmt.Sprintf("masterauth %q", access.Password))
	p := Pair{Primary: StartServer(t, access, config...)}
	p.Replica = StartServer(t, access, append(config, "replicaof 127.0.0.1 "+p.Primary.port())...)
	p.Primary.Await("state=online", "INFO", "replication")
	p.CatchUp()
	return p
}

// CatchUp returns once the replica has all that the primary has now.
func (p Pair) CatchUp() {
	p.Primary.Await("", "INCR", "{askbridge}:test-mark")
	p.Primary.Await("1", "WAIT", 1, 1000)
}

// Cut stops replication. Both servers stay up.
func (p Pair) Cut() {
	p.Replica.Do("CONFIG", "SET", "masteruser", "nobody", "masterauth", "wrong")
	p.Replica.Do("CLIENT", "KILL", "TYPE", "master")
}

// StartSentinel starts a sentinel that watches a pair under the name "main", and fails it over by itself.
func StartSentinel(t testing.TB, access Access, p Pair) *Server {
	t.Helper()
	config := []string{"sentinel monitor main 127.0.0.1 " + p.Primary.port() + " 1", "sentinel down-after-milliseconds main " + downAfter}
	if password := p.Primary.client.Options().Password; password != "" {
		config = append(config, fmt.Sprintf("sentinel auth-pass main %q", password))
	}
	s := start(t, access, []string{"--sentinel"}, config)
	s.Await("master-link-status:ok", "SENTINEL", "REPLICAS", "main")
	return s
}

// StartCluster starts three primaries. The one with askbridge's slot has a replica;
// the others are returned apart.
func StartCluster(t testing.TB, access Access) (p Pair, others []*Server) {
	t.Helper()
	nodes := make([]*Server, 4)
	for i := range nodes {
		bus := portOf(FreeAddress(t))
		nodes[i] = StartServer(t, access, "cluster-enabled yes", "cluster-port "+bus, "cluster-node-timeout "+downAfter,
			"cluster-replica-validity-factor 0", fmt.Sprintf("masterauth %q", access.Password))
		nodes[i].Do("CLUSTER", "SET-CONFIG-EPOCH", i+1)
		for _, earlier := range nodes[:i] {
			earlier.Do("CLUSTER", "MEET", "127.0.0.1", nodes[i].port(), bus)
		}
	}
	p, others = Pair{nodes[0], nodes[1]}, nodes[2:]
	slot, _ := strconv.Atoi(p.Primary.Do("CLUSTER", "KEYSLOT", "{askbridge}"))
	p.Primary.Do("CLUSTER", "ADDSLOTS", slot)
	others[0].Do("CLUSTER", "ADDSLOTSRANGE", 0, slot-1)
	others[1].Do("CLUSTER", "ADDSLOTSRANGE", slot+1, 16383)
	primary := p.Primary.Do("CLUSTER", "MYID")
	p.Replica.Await("OK", "CLUSTER", "REPLICATE", primary)
	for _, node := range nodes {
		node.Await("slave "+primary, "CLUSTER", "NODES")
		node.Await("cluster_state:ok", "CLUSTER", "INFO")
	}
	p.CatchUp()
	return p, others
}
