package faults

import (
	"context"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const (
	// maxAgents bounds how many ask at once. A round, and so the next kill, waits for its agents
	// to get in: on a slow machine, a node would otherwise spend each life on their retries.
	maxAgents = 250
	// stall is how long the end of a run may go without progress. It covers a lease and the longest back-off.
	stall = harness.Patience + 30*time.Second
)

// run plays the script that the flags give, under faults, and returns what each side saw.
// The seed fixes what is asked, answered and broken; the scheduler still decides how they meet.
func run(t *testing.T, s setUp, binary string) history {
	var streams uint64
	random := func() *rand.Rand { streams++; return rand.New(rand.NewPCG(*seed, streams)) }
	script := newScript(random(), *waits)
	ledger := newLedger(script.questions)
	chats := startChats(t, ledger)
	cluster := startCluster(t, s, binary, chats.open(script.desks))

	// Faults end with the last kill. Agents and people go on until nothing is left to do.
	var faults, asking, cast sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	storm, calm := context.WithCancel(ctx)
	finish := func() { calm(); stop(); faults.Wait(); asking.Wait(); cast.Wait() }
	defer finish()
	cast.Go(func() { (&people{script: script, cluster: cluster, chats: chats, ledger: ledger}).run(ctx) })
	for _, service := range []service{telegram, slack, bark, webhook} {
		r, kinds := random(), chatFaults()
		if service == slack {
			kinds = append(kinds, socketDrops)
		}
		faults.Go(func() { inflict(storm, r, ledger, kinds, longChatOutage, chats.breaker(service)) })
	}
	killer := random()
	if r := random(); s.redis {
		faults.Go(func() {
			inflict(storm, r, ledger, storeFaults(), longStoreOutage, func(f fault) func() { return breakStore(t, r, cluster, f) })
		})
	}

	busy, rounds := make(chan struct{}, maxAgents), max(*kills, 1)
	for i := range rounds {
		share, started := script.questions[i**waits/rounds:(i+1)**waits/rounds], make(chan struct{})
		asking.Go(func() {
			defer close(started)
			for _, q := range share {
				busy <- struct{}{}
				asking.Go(func() {
					saw := (&agent{question: q, cluster: cluster}).run(ctx)
					ledger.write(func(h *history) { h.agents[q.tag] = saw })
					<-busy
				})
				sleep(ctx, round/time.Duration(len(share)))
			}
		})
		if i < *kills {
			killNode(t, killer, cluster, ledger)
		}
		harness.Await(t, "room for more agents", started)
	}
	calm()
	faults.Wait()

	api := cluster.nodes[0].api()
	drain(t, api, func() int { return len(busy) })
	finish()
	export, err := api.Export(t.Context(), client.ExportOptions{})
	harness.Must(t, err)
	defer export.Close()
	// With -artifacts, the export is kept for whoever has to explain a violation.
	kept, err := os.Create(filepath.Join(t.ArtifactDir(), "export.jsonl"))
	harness.Must(t, err)
	defer kept.Close()
	harness.Must(t, ledger.readExport(io.TeeReader(export, kept)))
	return ledger.history
}

// drain returns when no agent is waiting, no wait is open and no channel is behind, or when
// that has come no nearer for a long time. Then the checker says what is wrong.
func drain(t *testing.T, api *client.Client, agents func() int) {
	var lefts []int
	for progress := time.Now(); time.Since(progress) < stall; sleep(t.Context(), glanceEvery) {
		left := agents()
		health, err := api.Health(t.Context())
		if err != nil || !health.OK {
			continue
		}
		channels, err := api.Channels(t.Context())
		if err != nil {
			continue
		}
		left += health.PendingWaits
		for _, c := range channels {
			left += c.Queued
		}
		if left == 0 {
			return
		}
		if !slices.Contains(lefts, left) {
			lefts, progress = append(lefts, left), time.Now()
		}
	}
	t.Logf("gave up after %s without progress", stall)
}
