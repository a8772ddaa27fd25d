package stores

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
)

// The passwords need percent-encoding.
const password, sentinelPassword = "hunter2 @/?#,+", "hunter2-of:the&sentinels"

// team is two nodes on a Redis that can fail over, with TLS and passwords throughout.
type team struct {
	queuetest.Pair
	url, topic string
	sentinel   *queuetest.Server
	a, b       *harness.Home
}

func onSentinel(t *testing.T) *team {
	tls := queuetest.NewCertificates(t)
	m := &team{topic: "{askbridge}:notices:3", Pair: queuetest.StartPair(t, queuetest.Access{Password: password, TLS: tls})}
	m.sentinel = queuetest.StartSentinel(t, queuetest.Access{Password: sentinelPassword, TLS: tls}, m.Pair)
	// The first sentinel of the list is down.
	m.url = fmt.Sprintf("rediss-sentinel://%s@%s,%s/3?master=main&password=%s&%s",
		url.UserPassword("", sentinelPassword), queuetest.FreeAddress(t), m.sentinel.Address, url.QueryEscape(password), tls.Options())
	m.a, m.b = nodeOn(t, m.url), nodeOn(t, m.url)
	return m
}

func onCluster(t *testing.T) *team {
	tls := queuetest.NewCertificates(t)
	pair, others := queuetest.StartCluster(t, queuetest.Access{Password: password, TLS: tls})
	m := &team{topic: "{askbridge}:notices:0", Pair: pair}
	m.url = fmt.Sprintf("rediss-cluster://%s@%s,%s?%s", url.UserPassword("", password), others[0].Address, others[1].Address, tls.Options())
	m.a, m.b = nodeOn(t, m.url), nodeOn(t, m.url)
	return m
}

// serve starts both nodes, and checks that they warn of the settings of the server that holds the waits.
func (m *team) serve() {
	m.Primary.Do("CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru", "appendonly", "no")
	for _, h := range []*harness.Home{m.a, m.b} {
		harness.Contains(h.T, h.Serve().Stderr.String(), "Redis evicts keys", "it loses every wait")
	}
}

// ridesOut checks that a failover with nothing in flight loses nothing, and ends no call.
func (m *team) ridesOut(t *testing.T, failOver func()) {
	m.serve()
	agent := m.a.Agent(harness.Stdio)
	call := agent.Ask(harness.Args{"question": "Before?"})
	m.b.Respond(m.b.AwaitOpen(1)[0].ID, "Across nodes")
	call.Answered("Across nodes")

	script := m.a.Start("ask", "Blocked?")
	blocked := m.b.AwaitOpen(1)[0]
	script.Stderr.Await("Ctrl-C cancels")
	open := m.a.Create(client.Prompt{Question: "Open?"})
	m.CatchUp()
	failOver()
	m.awaitNewPrimary()

	m.b.Respond(blocked.ID, "Go on")
	equal(t, script.Exits(0).Stdout.String(), "Go on\n")
	// Only Pub/Sub brings one node's event to the other's stream.
	stream := m.b.Stream()
	m.a.Respond(open.ID, "Still here")
	stream.Await(`wait_responded.*\n.*` + open.ID)
	equal(t, result(m.b, open.ID).Answer, "Still here")
}

// awaitNewPrimary returns once both nodes listen to the replica that took over, and write to it.
func (m *team) awaitNewPrimary() {
	m.Replica.Await("role:master", "INFO", "replication")
	m.Replica.Await(m.topic+" 2", "PUBSUB", "NUMSUB", m.topic)
	for _, h := range []*harness.Home{m.a, m.b} {
		harness.Eventually(h.T, "writes to work", func() bool { return h.Request("POST /api/away", `{"away": false}`).Status == 200 })
	}
}

func TestSentinelReplacesAKilledPrimary(t *testing.T) {
	t.Parallel()
	m := onSentinel(t)
	m.ridesOut(t, m.Primary.Stop)
}

func TestPlannedFailoverLeavesTheOldPrimaryBehind(t *testing.T) {
	t.Parallel()
	m := onSentinel(t)
	m.ridesOut(t, func() { m.sentinel.Do("SENTINEL", "FAILOVER", "main") })
}

func TestClusterReplacesAKilledPrimary(t *testing.T) {
	t.Parallel()
	m := onCluster(t)
	m.ridesOut(t, m.Primary.Stop)
}

// TestFailoverLosesWhatTheReplicaNeverGot shows what docs/stores.md says of that.
func TestFailoverLosesWhatTheReplicaNeverGot(t *testing.T) {
	t.Parallel()
	m, tg := onSentinel(t), telegramtest.Start(t)
	for _, h := range []*harness.Home{m.a, m.b} {
		h.Configure(telegramTable(tg))
	}
	m.serve()
	script := m.a.Start("ask", "Collected?", "--yes-no")
	collected := m.b.AwaitOpen(1)[0]
	saved := m.a.Create(client.Prompt{Question: "Saved?", YesNo: true})
	cards := []telegramtest.Message{tg.WaitText("Collected?"), tg.WaitText("Saved?")}
	const repeated = `{"question": "Delete the next one?", "yesNo": true, "key": "delete"}`
	used := m.a.Expect(201, "POST /api/waits", repeated).JSON["wait"].(harness.Args)["id"].(string)
	tg.WaitText("Delete the next one?")
	m.a.Respond(used, "yes")
	awaitDelivered(m.a)
	agent := m.a.Agent(harness.Stdio)
	m.CatchUp()

	m.Cut()
	equal(t, result(m.a, used).Answer, "yes")
	for _, card := range cards {
		tg.Tap(telegramtest.Ada, card, "Yes").Answer()
	}
	script.Exits(0)
	tg.WaitText("Saved?", "Ada")
	call := agent.Ask(harness.Args{"question": "Forgotten?", "yes_no": true})
	forgotten := tg.WaitText("Forgotten?")
	m.Primary.Stop()
	m.awaitNewPrimary()

	// A lost question ends its call with an error, and its card takes no answer.
	r := call.Result()
	equal(t, r.Raw.IsError, true)
	harness.Contains(t, r.Text, "no such wait")
	harness.Contains(t, tg.Tap(telegramtest.Ada, forgotten, "Yes").Answer(), "not known here")

	// A lost answer leaves its wait open, and people are told once.
	for _, id := range []string{collected.ID, saved.ID} {
		equal(t, result(m.b, id).Status, "pending")
	}
	tg.WaitMessages(2, func(m telegramtest.Message) bool { return strings.Contains(m.Text, "is open again") })
	again := tg.WaitMessage(func(m telegramtest.Message) bool { return m.ID == cards[1].ID && len(m.Buttons()) > 0 })
	tg.Tap(telegramtest.Ada, again, "No").Answer()
	equal(t, result(m.a, saved.ID).Answer, "no")
	awaitDelivered(m.a)
	// The log is counted, since the failover may give a channel two senders for a moment, and so a card a twin.
	equal(t, len(m.a.Expect(200, "GET /api/events?type=notification", "").JSON["events"].([]any)), 2)

	// A yes that was used is marked so again, and approves nothing more.
	harness.Eventually(t, "the mark", func() bool {
		return strings.Contains(m.a.Expect(200, "GET /api/events?waitId="+used, "").Body, "wait_collected")
	})
	m.b.Expect(201, "POST /api/waits", repeated)
}

func TestPrimaryThatNeedsAReplicaRefusesWhatItCouldLose(t *testing.T) {
	t.Parallel()
	pair := queuetest.StartPair(t, queuetest.Access{})
	pair.Primary.Do("CONFIG", "SET", "min-replicas-to-write", 1)
	h := nodeOn(t, "redis://"+pair.Primary.Address)
	h.Serve()
	w := h.Create(client.Prompt{Question: "Ship?"})
	// This is the first step of a planned failover.
	pair.Replica.Do("REPLICAOF", "NO", "ONE")
	pair.Primary.Await("connected_slaves:0", "INFO", "replication")
	harness.Contains(t, h.Expect(503, "POST /api/waits/"+w.ID+"/respond", `{"message": "Go"}`).Body, "NOREPLICAS", "bring back a replica")
}
