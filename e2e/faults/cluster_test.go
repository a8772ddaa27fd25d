package faults

import (
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
)

const (
	operatorKey = "fault-test-operator-key-0123456789"
	// publicURL is never dialed: people take a reply link's path to a node.
	publicURL = "http://ask.example.com"
)

// cluster is the nodes of one set-up, and their Redis if they have one.
type cluster struct {
	nodes []*node
	redis *redisServer
	// machines holds the desks' own stdio agents.
	machines map[int]*harness.Agent
}

func startCluster(t *testing.T, s setUp, binary, channels string) *cluster {
	c := &cluster{}
	if s.redis {
		c.redis = startRedis(t)
	}
	for range s.nodes {
		n := &node{Home: harness.NewHome(t), busy: make(chan struct{}), transport: &http.Transport{MaxIdleConnsPerHost: 64}}
		t.Cleanup(n.transport.CloseIdleConnections)
		// With ASKBRIDGE_URL set, a stdio agent leaves the starting of servers to the test.
		n.Binary, n.Key, n.Env = binary, operatorKey, []string{"ASKBRIDGE_URL=" + n.URL}
		if s.redis {
			n.link = startLink(t, c.redis.address)
			n.Env = append(n.Env, "ASKBRIDGE_REDIS_URL=redis://"+n.link.address)
		}
		n.Configure("api_key = '"+operatorKey+"'", "public_url = '"+publicURL+"'", "[waits]", "call_limit = '5s'", channels)
		n.process = n.Serve()
		n.stdio = n.Agent(harness.Stdio)
		c.nodes = append(c.nodes, n)
	}
	return c
}

// any is a load balancer that knows nothing of health.
func (c *cluster) any() *node { return c.nodes[rand.IntN(len(c.nodes))] }

// node is one server, across its restarts.
type node struct {
	*harness.Home
	link    *link
	process *harness.Process
	// stdio is an `askbridge mcp` that talks to this node alone.
	stdio *harness.Agent
	// busy offers a signal as each POST to the node starts and ends.
	busy      chan struct{}
	transport *http.Transport
}

// start reports whether the node came up, which it does not while its Redis is away.
func (n *node) start() bool {
	if n.process = n.Start("serve"); n.process.Stderr.Find("askbridge is ready") != "" {
		return true
	}
	n.process.Kill()
	return false
}

// api is the operator's client.
func (n *node) api() *client.Client { return n.as(n.Key) }

func (n *node) as(key string) *client.Client {
	return &client.Client{URL: n.URL, Key: key, Via: "console", HTTP: &http.Client{Transport: n}}
}

// RoundTrip sends a request, and follows no redirect.
func (n *node) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method == http.MethodPost {
		n.signal()
		defer n.signal()
	}
	return n.transport.RoundTrip(r)
}

func (n *node) signal() {
	select {
	case n.busy <- struct{}{}:
	default:
	}
}

// redisServer syncs each write before it replies, which is what the promises need of Redis.
type redisServer struct {
	t            *testing.T
	address, dir string
	process      *harness.Process
}

func startRedis(t *testing.T) *redisServer {
	if _, err := exec.LookPath("redis-server"); err != nil && os.Getenv("CI") == "true" {
		t.Fatal("redis-server is not installed, and CI must test against the real one")
	} else if err != nil {
		t.Skip("redis-server is not installed")
	}
	r := &redisServer{t: t, address: queuetest.FreeAddress(t), dir: t.TempDir()}
	if !r.start() {
		t.Fatalf("redis-server did not start:\n%s", r.process.Stdout)
	}
	return r
}

func (r *redisServer) start() bool {
	host, port, _ := net.SplitHostPort(r.address)
	r.process = harness.Launch(r.t, exec.Command("redis-server", "--bind", host, "--port", port, "--dir", r.dir,
		"--save", "", "--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-min-size", "8mb"))
	if r.process.Stdout.Find("Ready to accept connections") != "" {
		return true
	}
	r.process.Kill()
	return false
}
