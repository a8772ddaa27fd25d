package faults

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/askbridge/askbridge/internal/harness"
)

// fault is something that goes wrong.
type fault string

const (
	nodeKilled  fault = "node killed"
	redisKilled fault = "Redis killed"

	linkDrops  fault = "link drops"
	linkSilent fault = "link silent"
	// These two let a command into Redis, and keep its reply from the node.
	linkDropsReplies fault = "link drops replies"
	linkHoldsReplies fault = "link holds replies"

	chatThrottles    fault = "429"
	chatFails        fault = "500"
	chatSilent       fault = "silence"
	chatLosesReplies fault = "applied, reply lost"
	socketDrops      fault = "Slack socket drops"
)

func storeFaults() []fault {
	return []fault{redisKilled, linkDrops, linkSilent, linkDropsReplies, linkHoldsReplies}
}

func chatFaults() []fault { return []fault{chatThrottles, chatFails, chatSilent, chatLosesReplies} }

const (
	// round is the time from one kill to the next.
	round = 2500 * time.Millisecond
	// A long outage of the store outlasts a command's time-out and a lease; one of a chat, a send's time-out.
	longStoreOutage, longChatOutage = 14 * time.Second, 36 * time.Second
)

// killNode kills a node and starts it again. It aims at the moment that a write goes in
// or its confirmation comes out, which a kill at a random time would seldom hit.
func killNode(t *testing.T, r *rand.Rand, c *cluster, l *ledger) {
	n, aim, down := pick(r, c.nodes...), between(r, 0, 2*time.Millisecond), between(r, 0, round/5)
	sleep(t.Context(), between(r, round/5, round/2))
	select {
	case <-n.busy:
		sleep(t.Context(), aim)
	case <-time.After(round / 5):
	}
	n.process.Kill()
	l.fault(nodeKilled)
	sleep(t.Context(), down)
	harness.Eventually(t, "the node to start again", func() bool { return n.start() || !sleep(t.Context(), round/10) })
}

// breakStore kills Redis, or cuts it off from one node or from all.
func breakStore(t *testing.T, r *rand.Rand, c *cluster, f fault) (mend func()) {
	if f == redisKilled {
		c.redis.process.Kill()
		return func() {
			if !c.redis.start() {
				t.Errorf("redis-server did not start again:\n%s", c.redis.process.Stdout)
			}
		}
	}
	var mends []func()
	for _, n := range pick(r, c.nodes, []*node{pick(r, c.nodes...)}) {
		mends = append(mends, n.link.sever(f))
	}
	return func() {
		for _, mend := range mends {
			mend()
		}
	}
}

// breaker returns how to make one chat service fail.
func (c *chats) breaker(s service) func(fault) (mend func()) {
	return func(f fault) func() {
		if f != socketDrops {
			return c.fronts[s].fail(f)
		}
		c.slack.Drop()
		return func() {} // That is up to the node.
	}
}

// inflict causes the faults one after another, in a new order each time, until ctx ends.
// The first pass is brisk and always finishes, so that the shortest run meets every kind.
// After it they come further apart, and one in ten is long.
func inflict(ctx context.Context, r *rand.Rand, l *ledger, faults []fault, long time.Duration, cause func(fault) (mend func())) {
	faults = slices.Clone(faults)
	for first := true; ctx.Err() == nil; first = false {
		r.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		for _, f := range faults {
			pass, rest, length := ctx, between(r, round, 3*round), between(r, round/10, round/2)
			if first {
				pass, rest = context.WithoutCancel(ctx), between(r, round/5, round/2)
			} else if r.IntN(10) == 0 {
				length = between(r, long/2, long)
			}
			if !sleep(pass, rest) {
				return
			}
			mend := cause(f)
			l.fault(f)
			sleep(pass, length)
			mend()
		}
	}
}

// sleep reports whether d passed before ctx ended. It paces the run, and no check depends on it.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
