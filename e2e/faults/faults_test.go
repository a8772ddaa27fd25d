package faults

import (
	"context"
	"math/rand/v2"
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

const (
	// round is the time from one kill to the next.
	round = 2500 * time.Millisecond
	// A long outage of the store outlasts a command's time-out and a lease; one of a chat, a send's time-out.
	longStoreOutage, longChatOutage = 14 * time.Second, 36 * time.Second
)

// killNode kills a node and starts it again. It aims at the moment that a write goes in
// or its confirmation comes out, which a kill at a random time would seldom hit.
func (p *play) killNode(r *rand.Rand) {
	ctx, n := p.t.Context(), pick(r, p.cluster.nodes...)
	aim, down := between(r, 0, 2*time.Millisecond), between(r, 0, round/5)
	sleep(ctx, between(r, round/5, round/2))
	select {
	case <-n.busy:
		sleep(ctx, aim)
	case <-time.After(round / 5):
	}
	n.process.Kill()
	p.ledger.fault(nodeKilled)
	sleep(ctx, down)
	harness.Eventually(p.t, "the node to start again", func() bool { return n.start() || !sleep(ctx, round/10) })
}

// target is something that fails in several ways, one at a time.
type target struct {
	name   string
	faults []fault
	// longest is its longest outage.
	longest time.Duration
	cause   func(*rand.Rand, fault) (mend func())
}

func (p *play) targets() (all []target) {
	if p.cluster.redis != nil {
		all = append(all, target{"store", storeFaults(), longStoreOutage, p.breakStore})
	}
	for s, front := range p.chats.fronts {
		faults := []fault{chatThrottles, chatFails, chatSilent, chatLosesReplies}
		if s == slack {
			faults = append(faults, socketDrops)
		}
		all = append(all, target{string(s), faults, longChatOutage, func(_ *rand.Rand, f fault) func() {
			if f == socketDrops {
				p.chats.slack.Drop()
				return func() {} // That is up to the node.
			}
			return front.fail(f)
		}})
	}
	return all
}

// breakStore kills Redis, or cuts it off from one node or from all.
func (p *play) breakStore(r *rand.Rand, f fault) (mend func()) {
	nodes, redis := p.cluster.nodes, p.cluster.redis
	if f == redisKilled {
		redis.process.Kill()
		return func() {
			if !redis.start() {
				p.t.Errorf("redis-server did not start again:\n%s", redis.process.Stdout)
			}
		}
	}
	var mends []func()
	for _, n := range pick(r, nodes, []*node{pick(r, nodes...)}) {
		mends = append(mends, n.link.sever(f))
	}
	return func() {
		for _, mend := range mends {
			mend()
		}
	}
}

// inflict causes a target's faults one after another, in a new order each time, until ctx ends.
// The first pass is brisk and always finishes, so that the shortest run meets every kind.
// After it they come further apart, and one in ten is long.
func (p *play) inflict(ctx context.Context, t target) {
	r := random(t.name)
	for first := true; ctx.Err() == nil; first = false {
		for _, i := range r.Perm(len(t.faults)) {
			pass, rest, length := ctx, between(r, round, 3*round), between(r, round/10, round/2)
			if first {
				pass, rest = context.WithoutCancel(ctx), between(r, round/5, round/2)
			} else if r.IntN(10) == 0 {
				length = between(r, t.longest/2, t.longest)
			}
			if !sleep(pass, rest) || !p.awaitRoom(pass) {
				return
			}
			mend := t.cause(r, t.faults[i])
			p.ledger.fault(t.faults[i])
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
